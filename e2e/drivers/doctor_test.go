//go:build linux

package drivers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
)

func TestDoctorListsAndChecks(t *testing.T) {
	r := newRig(t)
	r.Display()
	r.Run("doctor").Expect(t, 0,
		`^Loader +/.*libOpenCL.so`, `^OpenGL +llvmpipe.*Mesa.*, on X11 \(GLX\)`,
		`^Platform Portable Computing Language`, `^  vendor +\w`, `^  profile +FULL_PROFILE`, `^  version +OpenCL \d`, `^  extensions +cl_khr_icd`,
		`^  Device 0: \w`, `type +CPU`, `hardware +OpenCL \d`, `driver +\d`, `OpenCL C +OpenCL C \d`, `compute units +[1-9]`,
		`memory +[\d.]+ [MG]iB`, `largest buffer +[\d.]+ [MG]iB`, `fp64 +yes`, `images +yes`,
		`vector add +works`, `fill and copy +works`, `frame +works`, `image write +works`, `buffer sharing +no: \w`, `texture sharing +no: \w`,
		`^Tandem can run on .*, and copies what it draws through the host: .*\nCopies cost little on a CPU`)
}

func TestDoctorJSON(t *testing.T) {
	r := newRig(t)
	r.play(standin.BuffersAbort, standin.EmptyPlatformFirst)
	r.Write("doctor.json", r.MustRun("doctor", "--json").Stdout)
	var got struct {
		Version, Loader, Device, Interop, Verdict, Fix string
		OK                                             bool
		GL                                             map[string]string
		Platforms                                      []struct{ Devices []map[string]any }
		Checks                                         []struct {
			Name, Detail string
			OK           bool
		}
	}
	r.JSON("doctor.json", &got)
	if !got.OK || got.Interop != "copy" || got.Loader != standin.Build(t) || slices.Contains([]string{got.Version, got.Verdict, got.Fix}, "") ||
		got.GL["window_system"] != "headless (EGL)" || len(got.Platforms) != 2 || got.Platforms[0].Devices == nil || got.Platforms[1].Devices[0]["name"] != got.Device {
		t.Errorf("got %+v", got)
	}
	const want = "[{vector add  true} {fill and copy  true} {image write  true} {buffer sharing the driver crashed in clCreateFromGLBuffer (abort) false} {texture sharing  true} {frame  true}]"
	if checks := fmt.Sprint(got.Checks); checks != want {
		t.Errorf("the checks are %s", checks)
	}
}

func TestDoctorVerdicts(t *testing.T) {
	fault := func(faults ...standin.Fault) func(rig) { return func(r rig) { r.play(faults...) } }
	const cannot, install = `^Tandem cannot run: `, `.*\nInstall your GPU's OpenCL driver`
	for name, c := range map[string]struct {
		machine func(rig)
		code    int
		said    string
	}{
		"shares": {fault(), 0, `texture sharing +works\n +frame +works\n\nTandem can run on .*, and shares memory with OpenGL.\n\z`},
		"no loader": {func(r rig) { r.Setenv("TANDEM_OPENCL_LIBRARY", "libabsent.so") }, 3,
			`^Loader +none(?s:.*)` + cannot + `cannot load the OpenCL library libabsent.so(?s:.*)apt install ocl-icd-libopencl1`},
		"no platform": {func(r rig) { r.Setenv("OCL_ICD_VENDORS", r.t.TempDir()) }, 3, cannot + `the OpenCL loader finds no platform` + install},
		"no device":   {fault(standin.Fail("clGetDeviceIDs", -1)), 3, cannot + `.*Portable Computing Language has no device` + install},
		"OpenCL 1.1":  {fault(standin.OpenCL11), 3, cannot + `.*on a platform of OpenCL 1.1 stand-in, and Tandem needs 1.2, whatever the loader offers` + install},
		"two GPUs":    {fault(standin.GLOnOtherGPU), 0, `OpenGL runs on llvmpipe.* which is another device.\nRun both on one GPU`},
		"listing crashes": {fault(standin.PlatformsCrash), 3,
			cannot + `the driver crashed in clGetPlatformIDs \(segmentation fault\).\nUpdate or remove that driver`},
		"the only driver crashes": {onlyBrokenDriver, 3, `^Broken driver .*broken.icd(?s:.*)` + cannot + `the driver crashed in clGetPlatformIDs`},
		"launching crashes": {fault(standin.Crash("clEnqueueNDRangeKernel")), 3,
			cannot + `.* cannot add two vectors: the driver crashed in clEnqueueNDRangeKernel \(segmentation fault\).\nUpdate its driver`},
		"filling fails": {fault(standin.Fail("clEnqueueFillBuffer", -30)), 3, cannot + `.* cannot fill and copy a buffer: clEnqueueFillBuffer failed`},
		"nothing compiles": {fault(standin.CompilerRefuses("kernel")), 3,
			`vector add +no: clBuildProgram failed.*\n +\| .*the stand-in refuses this source(?s:.*)` + cannot + `.* cannot add two vectors`},
		"a layer's kernel does not compile": {fault(standin.CompilerRefuses("splat")), 3,
			`vector add +works(?s:.*)\| .*the stand-in refuses this source(?s:.*)` + cannot + `.* cannot draw a frame: .* cannot compile Tandem's own splat.cl`},
		"a shader does not compile": {olderGLSL, 3,
			`frame +no: the OpenGL driver cannot compile Tandem's own.*\n +\| .*GLSL 4.10 is not supported`},
		"only from type":    {fault(standin.CreateContextCrashes), 0, `vector add +works: by clCreateContextFromType(?s:.*)shares memory`},
		"a broken platform": {fault(standin.BrokenPlatformFirst), 0, `problem +clGetDeviceIDs failed with CL_OUT_OF_HOST_MEMORY(?s:.*)shares memory`},
		"no OpenGL": {func(r rig) { r.Setenv("__EGL_VENDOR_LIBRARY_DIRS", r.t.TempDir()) }, 3,
			`^OpenGL +none(?s:.*)vector add +works(?s:.*)` + cannot + `there is no OpenGL.*\nTandem needs OpenGL 4.1`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			c.machine(r)
			r.Run("doctor").Expect(t, c.code, c.said)
		})
	}
}

// The sharing trial uploads to a texture, and only a frame draws into one.
func TestDoctorTurnsToCopyingWhereASharedFrameIsWrong(t *testing.T) {
	r := newRig(t)
	r.play(standin.GLDrawsLost)
	const reason = `does not share with .*: in a frame, the layer that should hide a point has the colour`
	r.Run("doctor").Expect(t, 0, `texture sharing +works\n +frame +works`, `^Tandem can run on .*, and copies .*`+reason)
	r.render("vbo").Expect(t, 0, `^interop: copy .*`+reason)
}

func olderGLSL(r rig) {
	r.Setenv("MESA_GL_VERSION_OVERRIDE", "4.1")
	r.Setenv("MESA_GLSL_VERSION_OVERRIDE", "400")
	r.Setenv("MESA_SHADER_CACHE_DISABLE", "true") // Mesa would not compile a shader that it has seen.
}

func onlyBrokenDriver(r rig) {
	vendors := standin.BrokenICD(r.t)
	if err := os.Remove(filepath.Join(vendors, "pocl.icd")); err != nil {
		r.t.Fatal(err)
	}
	r.Setenv("OCL_ICD_VENDORS", vendors)
}

func TestDoctorOutlivesAHang(t *testing.T) {
	r := newRig(t)
	r.play(standin.Hang("clGetPlatformIDs"))
	r.expectHang("trial", func() harness.Result { return r.Run("doctor") }, 3, `^Tandem cannot run: the driver hung for LIMIT`)
}
