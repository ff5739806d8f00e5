//go:build linux

package drivers

import (
	"fmt"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
)

// These tests play the machines that people own, where their drivers differ from those that run the other tests.

func TestFillsAskForAnEvent(t *testing.T) {
	r := newRig(t)
	r.play(standin.FillsNeedEvent)
	r.MustRun("test", r.Write("fills.toml", `
[buffers]
u = { type = "float", size = 100, fill = 1.5 }
v = { type = "int", size = 100 }
[images]
picture = { format = "r32f", size = [8, 8], fill = 0.25 }
[[step]]
fill = { buffer = "v", value = 3 }
[probes]
sum_u = { of = "u", reduce = "sum" }
sum_v = { of = "v", reduce = "sum" }
sum_picture = { of = "picture", reduce = "sum" }
[[tests]]
steps = 1
expect = { sum_u = 150, sum_v = 300, sum_picture = 16 }
`))
}

func TestOpenGLOnAnotherGPUShowsAsAStatusToo(t *testing.T) {
	for _, status := range []int{-1000, -34} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			r := newRig(t)
			r.play(standin.GLOnOtherGPUWith(status))
			r.render("vbo").Expect(t, 0, `\Ainterop: copy \(OpenGL runs on llvmpipe.*, which is another device\)\n\z`)
			r.Run("doctor").Expect(t, 0, `^Run both on one GPU`)
		})
	}
}

func TestOneMakersTwoDriversMayBeOnOneGPU(t *testing.T) {
	r := newRig(t)
	r.play(standin.GLOnOtherGPUWith(-34), standin.NVIDIA)
	r.Setenv("force_gl_vendor", "NVIDIA Corporation")
	r.render("vbo").Expect(t, 0, `OpenGL runs on another GPU, or the driver is too old to share with it: .*CL_INVALID_CONTEXT`)
}

func TestWatchdogIsNamedAndNotProvokedAgain(t *testing.T) {
	for _, status := range []int{-5, -36} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			r := newRig(t)
			log := r.play(standin.GPU, standin.Watchdog("drift", status))
			r.render("vbo").Expect(t, 1, `^the display's watchdog has most likely reset .*, in step 1 \(cl\w+ failed with CL_\w+ after [\d.]+ s\)`,
				`in flight:\n(?s:.*)drift at .*vbo.toml:16\n +Make the scene smaller`)
			if resets := standin.ReadLog(t, log).Resets; resets != 1 {
				t.Errorf("the display was reset %d times", resets)
			}
		})
	}
}

func TestDeviceWithoutAWatchdogIsReplayed(t *testing.T) {
	r := newRig(t)
	r.play(standin.GPU, standin.NoWatchdog, standin.Watchdog("drift", -5))
	r.render("vbo").Expect(t, 1, `running it again with --check-bounds`, `the kernel drift crashed`, `too many registers`)
}

// Tandem's own kernel for the reduce is built while the faulty one would be in flight.
func TestTimeToCompileIsNotTakenForAWatchdog(t *testing.T) {
	r := newRig(t)
	r.play(standin.GPU, standin.SlowCompiler, standin.LostWith("second", -5))
	r.Run("render", r.Write("late.toml", `
[program]
code = """
kernel void first(global int *u) { u[get_global_id(0)] = 1; }
kernel void second(global int *u) { u[get_global_id(0)] = 2; }"""
[buffers]
u = { type = "int", size = 8 }
sum = { type = "int", size = 1 }
[[step]]
passes = [{ kernel = "first", over = "u" }, { kernel = "second", over = "u", when = "step == 50" }, { reduce = { of = "u", into = "sum", by = "sum" }, when = "step == 50" }]
`), "--steps=60").Expect(t, 1, `the kernel second crashed`)
}

// launchScene sums the ids of 1,024 work-items, in groups of 256. The kernel may be made to see its group.
const launchScene = `
[program]
code = "kernel void mark(global int *u) { u[get_global_id(0)] = get_global_id(0) %s; }"
[buffers]
u = { type = "int", size = 1024 }
[[step]]
kernel = "mark"
over = "u"
group = 256
[probes]
sum = { of = "u", reduce = "sum" }
[[tests]]
steps = 2
expect = { sum = 523776 }
`

func TestLaunchThatNeedsTooManyRegisters(t *testing.T) {
	r := newRig(t)
	r.play(standin.GPU, standin.LaunchNeeds("mark", 64))
	r.MustRun("test", r.Write("blind.toml", fmt.Sprintf(launchScene, "")))
	r.Run("render", r.Write("sees.toml", fmt.Sprintf(launchScene, "+ get_local_id(0)")), "--steps=1").Expect(t, 3,
		`\A.*sees.toml:\d+: a group of the kernel mark needs more registers or local memory than .* has .*CL_OUT_OF_RESOURCES.*\n +Make group smaller`)
}

// blocksScene scans and sorts the numbers from 9,999 down to 0.
const blocksScene = `
[program]
code = """
kernel void start(global uint *keys) { keys[get_global_id(0)] = 9999 - get_global_id(0); }
kernel void judge(global const uint *keys, global const uint *sums, global int *wrong) {
    uint i = get_global_id(0);
    wrong[i] = keys[i] != i || sums[i] != i * (i - 1) / 2;
}"""
[buffers]
keys = { type = "uint", size = 10000 }
sums = { type = "uint", size = 10000 }
wrong = { type = "int", size = 10000, fill = 1 }
[[step]]
passes = [{ kernel = "start", over = "keys" }, { sort = { keys = "keys" } }, { scan = { of = "keys", into = "sums" } }, { kernel = "judge", over = "keys" }]
[probes]
mistakes = { of = "wrong", reduce = "sum" }
[[tests]]
steps = 1
expect = { mistakes = 0 }
`

// The stand-in fails the test at a launch in larger groups.
func TestDevicesWithSmallGroups(t *testing.T) {
	for _, fault := range []standin.Fault{standin.GroupsStop(128), standin.GroupsStop(64), standin.KernelGroupsStop(64)} {
		t.Run(fault, func(t *testing.T) {
			r := newRig(t)
			r.play(standin.GPU, fault)
			r.MustRun("test", r.Write("blocks.toml", blocksScene))
			r.MustRun("check", "nbody")
			r.MustRun("render", "nbody", "--set=n=32768", "--steps=0")
		})
	}
}

func TestRequiredGroupIsNamedAsSuch(t *testing.T) {
	r := newRig(t)
	r.play(standin.GPU, standin.GroupsStop(64))
	scene := strings.NewReplacer("group = 256\n", "", "kernel void", "kernel __attribute__((reqd_work_group_size(128, 1, 1))) void").Replace(fmt.Sprintf(launchScene, ""))
	r.Run("check", r.Write("fixed.toml", scene)).Expect(t, 3, `a group of \[128\] is too large for mark.*\n.*Make the kernel's reqd_work_group_size smaller`)
}

// A launch of all N² pairs takes seconds on a small GPU.
func TestGalaxiesAreMeasuredInSeveralLaunches(t *testing.T) {
	r := newRig(t)
	result := r.MustRun("render", "nbody", "--set=n=30000", "--set=plummer=true", "--set=softening=0.01", "--steps=0", "--report=report.json", "--trace")
	if launches := strings.Count(result.Stderr, "kernel=measure, work_dim"); launches < 2 {
		t.Errorf("900 million pairs took %d launch", launches)
	}
	if energy := r.reports()[0].Probe("energy").Float(); !harness.Near(energy, -0.25, 0.01) {
		t.Errorf("a Plummer sphere has the energy %v, and not -1/4", energy)
	}
}

func TestGlobalSizeKeepsAllItsBits(t *testing.T) {
	r := newRig(t)
	r.play(standin.NVIDIA)
	r.MustRun("test", r.Write("size.toml", `
[program]
code = "kernel void tell(global long *u) { if (get_global_id(0) == 0) u[0] = get_global_size(0); }"
[buffers]
u = { type = "long", size = 1 }
[[step]]
kernel = "tell"
over = 49152
[probes]
size = { of = "u", reduce = "max" }
[[tests]]
steps = 1
expect = { size = 49152 }
`))
}

func TestDoublesAreRefusedByNameWhereThereAreNone(t *testing.T) {
	r := newRig(t)
	r.play(standin.NoDoubles)
	scene := r.Write("doubles.toml", "[buffers]\nu = { type = 'double', size = [4, 4] }\n[[layers]]\ntype = 'image'\nsource = 'u'")
	r.Run("check", scene).Expect(t, 3, `\A.*doubles.toml:2: u is a buffer of double, and .* has no doubles\n +Use float.*\n\z`)
}

const sizesScene = `
[params]
both = { value = 1000, integrated = 100, cpu = 10 }
only_cpu = { value = 2000, cpu = 20 }
only_integrated = { value = 3000, integrated = 300 }
[buffers]
u = { type = "float", size = [4, 4] }
[[layers]]
type = "image"
source = "u"
[probes]
total = "both + only_cpu + only_integrated"
`

func TestWindowTakesTheSizesOfItsDevice(t *testing.T) {
	for name, c := range map[string]struct {
		fault, setting, command string
		total                   float64
	}{
		"a large card":          {standin.GPU, "auto", "run", 6000},
		"an integrated GPU":     {standin.IntegratedGPU, "auto", "run", 420},
		"a CPU":                 {"", "auto", "run", 3030},
		"full sizes by choice":  {standin.IntegratedGPU, "full", "run", 6000},
		"small sizes by choice": {standin.GPU, "integrated", "run", 420},
		"no window":             {standin.IntegratedGPU, "auto", "render", 6000},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Display()
			r.play(c.fault)
			r.Config(fmt.Sprintf("[window]\npanel = false\nsizes = %q", c.setting))
			end := map[string]string{"run": "--frames=1", "render": "--steps=1"}[c.command]
			said := r.MustRun(c.command, r.Write("sizes.toml", sizesScene), end, "--report=report.json").Stderr
			if got := r.reports()[0].Probe("total").Float(); got != c.total {
				t.Errorf("the params add up to %v, and not %v", got, c.total)
			}
			if told := strings.Contains(said, "sizes: for an integrated GPU, both = 100, only_cpu = 20, only_integrated = 300"); told != (c.total == 420) {
				t.Errorf("it said:\n%s", said)
			}
		})
	}
}

func TestCheckpointOfAnIntegratedGPUKeepsItsSizes(t *testing.T) {
	r := newRig(t)
	r.Display()
	scene := r.Write("sizes.toml", strings.Replace(sizesScene, "[4, 4]", `["both", 4]`, 1))
	r.play(standin.GPU)
	r.MustRun("run", scene, "--frames=1", "--checkpoint=large.ckpt")
	r.play(standin.IntegratedGPU)
	r.MustRun("run", scene, "--frames=1", "--resume=large.ckpt")
	r.MustRun("run", scene, "--frames=1", "--checkpoint=small.ckpt")
	r.MustRun("render", scene, "--steps=5", "--resume=small.ckpt", "--save", "u=u.npy")
	if values := len(r.Array("u.npy").Values); values != 400 {
		t.Errorf("u has %d elements", values)
	}
}

// The stand-in fails the test if the first window calls OpenGL while the second acquires. The renderer
// is renamed, since llvmpipe has a lock for a reason of its own.
func TestAcquireMayUseTheFirstWindowsContext(t *testing.T) {
	r := newRig(t)
	r.Display()
	r.Setenv("force_gl_renderer", "Mesa Intel(R) Graphics")
	log := r.play(standin.AcquireFlushes)
	r.Run("run", r.scene("count"), "--frames=60", "--interop=shared").Expect(t, 0, `with Mesa Intel`)
	if l := standin.ReadLog(t, log); l.Flushes < 30 || !l.WatchedGL {
		t.Errorf("the stand-in saw %+v", l)
	}
}

func TestLargePointsKeepTheirSizeWhereTheDriversStop(t *testing.T) {
	r := newRig(t)
	r.play(standin.PointsStop)
	r.MustRun("render", r.Write("point.toml", `
background = "#000000"
[buffers]
pos = { type = "float2", size = 1 }
[[layers]]
type = "points"
position = "pos"
size = 100
blend = "opaque"
`), "--interop=shared", "--size=128x128", "-o", "out.png")
	picture, width := r.Picture("out.png"), 0
	for x := range 128 {
		width += int(picture.NRGBAAt(x, 64).R) / 255
	}
	if width < 99 || width > 101 {
		t.Errorf("a point of 100 pixels is %d wide", width)
	}
}
