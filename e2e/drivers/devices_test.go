//go:build linux

package drivers

import (
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/driver"
)

// twoDevices has PoCL offer its one-thread device as 0 and its usual one as 1.
func (r rig) twoDevices() { r.Setenv("POCL_DEVICES", "basic pthread") }

func TestDeviceChoice(t *testing.T) {
	r := newRig(t)
	r.twoDevices()
	r.Setenv("POCL_MAX_PTHREAD_COUNT", "2")
	expect := func(device, interop string, args ...string) {
		t.Helper()
		r.render("vbo", args...).Expect(t, 0, "^interop: "+interop)
		if got := r.reports()[0].Device; !strings.HasPrefix(got, device) {
			t.Errorf("%q chose %s, want %s", args, got, device)
		}
	}
	expect("pthread", "copy") // the better of the two
	expect("basic", "copy", "--device=0")
	expect("basic", "copy", "--device=BASIC")
	r.render("vbo", "--device=2").Expect(t, 2, `^--device 2: no such device`, `0: basic.*\n *1: pthread`)

	r.play() // which puts the first device behind OpenGL
	expect("basic", "shared")
	expect("pthread", `copy \(OpenGL runs on llvmpipe.* which is another device`, "--device=1")
}

func TestOneBrokenDriverDoesNotHideTheGoodOne(t *testing.T) {
	r := newRig(t)
	want := r.copied("vbo")
	r.Setenv("OCL_ICD_VENDORS", standin.BrokenICD(t))
	const broken = `broken.icd \(.*libbroken.so\): the driver crashed in clGetPlatformIDs`
	r.render("vbo").Expect(t, 0, `^leaving out the OpenCL driver .*`+broken)
	r.expectPicture(want)
	r.Run("doctor").Expect(t, 0, `^Broken driver .*`+broken, `vector add +works`, `^Tandem can run`)
}

func TestNoLoader(t *testing.T) {
	r := newRig(t)
	r.Setenv(cl.LibraryVariable, r.Path("absent.so"))
	r.render("vbo").Expect(t, 3, `cannot load the OpenCL library .*absent.so`, "apt install ocl-icd-libopencl1")
}

func TestBinaryOnAnAcceleratorWithoutArgumentNames(t *testing.T) {
	t.Setenv("OCL_ICD_VENDORS", "pocl.icd")
	r := rig{harness.New(t), t}
	r.Write("count.bin", string(compile(t, r.Read(r.Fixture("count.cl")))))
	positional := string(r.Read(r.scene("binary")))
	r.Write("positional.toml", positional)
	r.Write("named.toml", strings.Replace(positional, "args =", "# args =", 1))
	r.play(standin.Accelerator, standin.NoBinaryArgNames)

	r.MustRun("render", "positional.toml", "--steps=6", "--device=accelerator", "--report=report.json")
	if got := r.reports()[0].Probes["total"]; got != 42 {
		t.Errorf("six steps of 7 give %v", got)
	}
	r.Run("render", "named.toml").Expect(t, 2, `^named.toml:\d+: .*count`, `args = \[`)
}

// compile does what a vendor's offline compiler would.
func compile(t *testing.T, source []byte) []byte {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	library, err := cl.Load(cl.Options{})
	check(err)
	platforms, err := library.Platforms()
	check(err)
	devices, err := driver.Usable(platforms)
	check(err)
	context, err := devices[0].NewContext(cl.ContextOptions{})
	check(err)
	defer context.Release()
	program, err := context.Build("count", string(source), "")
	check(err)
	defer program.Release()
	binary, err := program.Binary()
	check(err)
	return binary
}
