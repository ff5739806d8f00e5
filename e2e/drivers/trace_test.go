//go:build linux

package drivers

import (
	"strings"
	"testing"

	"tandem/e2e/internal/standin"
)

func TestTrace(t *testing.T) {
	r := newRig(t)
	log := r.play()
	const call = `^cl context=0x[0-9a-f]{6,} thread=[1-9]\d* `
	result := r.render("vbo", "--trace")
	result.Expect(t, 0,
		`^cl context=0x0 thread=\d+ clGetGLContextInfoKHR\(.*\) = CL_SUCCESS$`, // only the trial calls it
		call+`clCreateKernel\(program=draw.cl, kernel_name="drift"\) = CL_SUCCESS$`,
		call+`clSetKernelArg\(kernel=drift, arg_index=1, arg_size=8, arg_value=next\) = CL_SUCCESS$`,
		call+`clEnqueueAcquireGLObjects\(queue=\w+, num_objects=2, mem_objects=\[pos next\]\) = CL_SUCCESS$`,
		call+`clEnqueueNDRangeKernel\(queue=\w+, kernel=drift, work_dim=1, offset=0, global_size=\[64\], local_size=0\) = CL_SUCCESS$`)
	l := standin.ReadLog(t, log)
	for text, want := range map[string]int{
		"kernel=drift, work_dim": 5, " clEnqueueAcquireGLObjects(": l.Acquires, " clCreateFromGLBuffer(": l.Buffers, " clReleaseContext(": l.Contexts,
	} {
		if got := strings.Count(result.Stderr, text); got != want {
			t.Errorf("the trace has %q %d times, want %d", text, got, want)
		}
	}

	r.play(standin.Fail("clCreateBuffer", -4))
	r.Run("doctor", "--trace").Expect(t, 3, call+`clCreateBuffer\(context=\w+, flags=1, size=4000\) = CL_MEM_OBJECT_ALLOCATION_FAILURE$`)
}
