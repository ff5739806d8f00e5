//go:build linux

package drivers

import (
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
)

func TestDriversThatCannotShare(t *testing.T) {
	for fault, reason := range map[standin.Fault]string{
		standin.SharedContextCrashes: `the driver crashed in clCreateContext \(segmentation fault\)`,
		standin.GLOnOtherGPU:         `OpenGL runs on llvmpipe.* and OpenCL on .*, which is another device`,
		standin.UnknownError:         `clCreateFromGLBuffer failed with an error that OpenCL does not define \(-9999\)`,
		standin.BuffersAbort:         `the driver crashed in clCreateFromGLBuffer \(abort`,
		standin.TexturesReadZero:     `what a kernel wrote to a texture of the format rgba8 was not there afterwards`,
		standin.FloatsReadZero:       `what a kernel wrote to a texture of the format rgba16f was not there afterwards`,
		standin.GLWritesLost:         `what OpenGL wrote to a texture of the format rgba8 did not reach a kernel`,
		standin.StaleData:            `what a kernel wrote to a buffer was not there afterwards`,
		standin.WrapFailsAfter(0):    `clCreateFromGLBuffer failed with CL_OUT_OF_RESOURCES`,
	} {
		t.Run(fault, func(t *testing.T) {
			r := newRig(t)
			want := r.copied("vbo")
			r.play(fault)
			r.render("vbo").Expect(t, 0, `\Ainterop: copy \(.*`+reason+`.*\n\z`)
			r.expectPicture(want)
			r.render("vbo", "--interop=shared").Expect(t, 3, `^sharing was required, but .*`+reason)
		})
	}
}

// The stand-in fails the test if Tandem leaks an event, releases late or passes a float3 in 12 bytes.
func TestDriversThatShareAllTheSame(t *testing.T) {
	for _, fault := range []standin.Fault{
		standin.LateReleaseCrashes, standin.LeakedEventsSlow, standin.EmptyPlatformFirst, standin.BrokenPlatformFirst, standin.Accelerator,
		standin.CreateContextFails, standin.CreateContextCrashes, standin.CreateSharedContextFails, standin.CreateSharedContextCrashes,
	} {
		t.Run(fault, func(t *testing.T) {
			r := newRig(t)
			want := r.copied("vbo")
			log := r.play(fault)
			r.render("vbo").Expect(t, 0, `\Ainterop: shared .*\n\z`)
			r.expectPicture(want)
			if l := standin.ReadLog(t, log); l.SharedContexts != 2 || len(l.Open) > 0 {
				t.Errorf("the stand-in saw %+v", l)
			}
		})
	}
}

func TestPlainContextsFallBackToFromType(t *testing.T) {
	for fault, said := range map[standin.Fault]string{
		standin.CreateContextFails:   `\Ainterop: copy`,
		standin.CreateContextCrashes: `\Athe driver crashed in clCreateContext \(segmentation fault\); trying clCreateContextFromType\ninterop: copy`,
	} {
		t.Run(fault, func(t *testing.T) {
			r := newRig(t)
			want := r.copied("vbo")
			r.play(fault)
			r.render("vbo", "--interop=copy").Expect(t, 0, said)
			r.expectPicture(want)
		})
	}
}

func TestDriversThatCannotRun(t *testing.T) {
	for _, c := range []struct {
		fault standin.Fault
		code  int
		said  string
	}{
		{standin.OpenCL11, 3, `has OpenCL 1.1 stand-in on a platform of OpenCL 1.1 stand-in, and Tandem needs 1.2`},
		{standin.PlatformsCrash, 1, `\Athe driver crashed in clGetPlatformIDs \(segmentation fault\)\n  Run .tandem doctor`},
		{standin.Fail("clGetPlatformIDs", -6), 3, `cannot list the OpenCL platforms: clGetPlatformIDs failed with CL_OUT_OF_HOST_MEMORY`},
		{standin.Fail("clCreateCommandQueue", -6), 3, `cannot use .*: clCreateCommandQueue failed with CL_OUT_OF_HOST_MEMORY`},
		{standin.Fail("clCreateBuffer", -4), 3, `vbo.toml:\d+: clCreateBuffer failed with CL_MEM_OBJECT_ALLOCATION_FAILURE\n.*out of memory`},
		{standin.Fail("clEnqueueNDRangeKernel", -52), 1, `the kernel ring did not run: clEnqueueNDRangeKernel failed with CL_INVALID_KERNEL_ARGS`},
		{standin.Crash("clBuildProgram"), 1, `the driver crashed in clBuildProgram \(segmentation fault\), on \w+`},
	} {
		t.Run(c.fault, func(t *testing.T) {
			r := newRig(t)
			r.play(c.fault)
			r.render("vbo", "--interop=copy").Expect(t, c.code, c.said)
		})
	}
}

func TestHangInTheTrialMeansCopyingThisOnce(t *testing.T) {
	r := newRig(t)
	r.play(standin.GLInfoHangs)
	r.expectHang("trial", func() harness.Result { return r.render("vbo") }, 0, `^interop: copy \(.*the driver hung for LIMIT`)
	r.play()
	r.render("vbo").Expect(t, 0, "^interop: shared")
}

func TestHangInACallIsNamed(t *testing.T) {
	r := newRig(t)
	r.play(standin.Hang("clCreateCommandQueue"))
	render := func() harness.Result { return r.Run("render", r.scene("vbo")) }
	r.expectHang("driver", render, 1, `the driver hung for LIMIT in clCreateCommandQueue, on \w+`, `raise driver under \[limits\]`)
}

func TestSharingFailsAfterAGoodTrial(t *testing.T) {
	r := newRig(t)
	want := r.copied("vbo")
	r.play()
	r.render("vbo").Expect(t, 0, "^interop: shared")
	for fault, reason := range map[standin.Fault]string{
		standin.WrapFailsAfter(1):        "next could not be shared: clCreateFromGLBuffer failed with CL_OUT_OF_RESOURCES",
		standin.WrapsHalf:                "pos could not be shared: the driver takes its 66560 bytes for 33280",
		standin.CreateSharedContextFails: "a sharing context could not be made: clCreateContext failed with CL_INVALID_OPERATION",
	} {
		r.play(fault)
		r.render("vbo").Expect(t, 0, `^interop: copy \(`+reason)
		r.expectPicture(want)
		r.render("vbo", "--interop=shared").Expect(t, 3, "sharing was required, but "+reason)
	}
	r.play(standin.BuffersAbort)
	r.render("vbo").Expect(t, 1, `the driver crashed in clCreateFromGLBuffer \(abort`, "try --interop copy")
}
