//go:build linux

package drivers

import (
	"strings"
	"syscall"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
)

const culprit = `crash.toml:20: the kernel culprit `

// unattended makes a crash end the run, which would otherwise wait for a save.
const unattended = "--frames=1000000000"

// meeting is a command that meets a faulty kernel, and the patterns that it must print.
type meeting struct{ args, said []string }

// meetings has each command meet a kernel that fails in step 30, among others that do not.
func (r rig) meetings(set, said string) []meeting {
	scene := r.scene("crash")
	return []meeting{
		{[]string{"render", scene, "--steps=40", "--set", set}, []string{said}},
		{[]string{"run", scene, unattended, "--interop=copy", "--set", set}, []string{said}},
		{[]string{"test", scene, "--interop=copy", "--set", set}, []string{`^FAIL .*goes far.*\n.*` + said, `^ok .*stops early`, "^1 passed, 1 failed"}},
	}
}

func TestWildWriteIsNamed(t *testing.T) {
	r := newRig(t)
	r.Display()
	for _, m := range r.meetings("wild=30", culprit+`crashed on \w+.*, in step 30 \(segmentation fault\)\n +Look for an index out of range`) {
		r.Run(m.args...).Expect(t, 1, m.said...)
	}
}

func TestEndlessLoopIsNamed(t *testing.T) {
	r := newRig(t)
	r.Display()
	// PoCL compiles a kernel at its first launch, which would count towards the limit.
	r.MustRun("run", r.scene("crash"), "--frames=2", "--interop=copy")
	r.MustRun("test", r.scene("crash"), "--interop=copy")
	for _, m := range r.meetings("endless=30", culprit+`hung on \w+.*, in step 30 \(no end after LIMIT\)\n +Look for a loop that never ends`) {
		r.expectHang("kernel", func() harness.Result { return r.Run(m.args...) }, 1, m.said...)
	}
}

func TestKernelAloneNeedsNoSearch(t *testing.T) {
	r := newRig(t)
	result := r.Run("render", r.scene("crash"), "--steps=30", "--set=wild=29", "--set=company=0")
	// Steps are queued ahead, so the message may name no one step but the right one.
	result.Expect(t, 1, `\A.*--check-bounds.*\n.*`+culprit+`crashed on .*, in (step 29|one of steps [12]?\d to (29|30)) `)
}

func TestCrashAmongScenesBlamesTheRightOne(t *testing.T) {
	r := newRig(t)
	r.Display()
	r.Write("crash.cl", string(r.Read(r.Fixture("crash.cl"))))
	r.Write("crash.toml", strings.Replace(string(r.Read(r.scene("crash"))), "wild = -1", "wild = 30", 1))
	r.Run("run", r.scene("vbo"), "crash.toml", r.scene("texture"), unattended, "--interop=copy").Expect(t, 1, culprit+`crashed on .*, in step 30 `)
}

// openCrash shows a scene whose picture turns white after some steps.
func (r rig) openCrash(scene string) (*harness.Process, harness.Window) {
	x := r.Display()
	p := r.Start("run", scene, unattended, "--interop=copy")
	w := x.Window("Crash")
	harness.Eventually(r.t, "some frames", func() bool { return w.Shot().NRGBAAt(48, 24).R == 255 })
	return p, w
}

func TestCrashUnderTheMouseIsNamed(t *testing.T) {
	r := newRig(t)
	p, w := r.openCrash(r.scene("crash"))
	w.Click(1, 10, 10)
	p.Wait().Expect(t, 1, culprit+`crashed on .*, in step \d+ \(segmentation fault\)`)
}

// The size of a window is no input of the steps, so the replay has the one that it opened with.
func TestCrashThatDoesNotRecurListsTheKernelsInFlight(t *testing.T) {
	r := newRig(t)
	r.Write("crash.cl", string(r.Read(r.Fixture("crash.cl")))+
		"kernel void show(global const int *data, global int *shown) { shown[1] = data[1]; }\n"+
		"kernel void spoil(global int *shown, float2 window) { shown[window.x > 100 ? 1L << 44 : 0] = 0; }")
	scene := strings.Replace(string(r.Read(r.scene("crash"))), `source = "data"`, `source = "shown"`, 1)
	p, w := r.openCrash(r.Write("crash.toml", scene+"[buffers.shown]\ntype = 'int'\nsize = [2, 1]\n[[derive]]\nkernel = 'show'\nover = 1"+
		"\n[[derive]]\nkernel = 'spoil'\nover = 1"))
	w.Resize(200, 48)
	p.Wait().Expect(t, 1, `running it again, one kernel at a time`, `^the run crashed on \w+.* by step \d+ \(segmentation fault\), and did not when run again`,
		`in flight:\n(.*\n)* +show at .*crash.toml:49\n +spoil at .*crash.toml:52\n`)
}

func TestFaultReportedOnlyAtFinish(t *testing.T) {
	r := newRig(t)
	r.play(standin.LostAfter("drift"))
	for _, interop := range []string{"shared", "copy"} {
		r.render("vbo", "--interop", interop).Expect(t, 1,
			`vbo.toml:16: the kernel drift crashed on \w+.*\(clFinish failed with an error that OpenCL does not define \(-9999\)\)`)
	}
}

func TestCtrlCEndsARender(t *testing.T) {
	r := newRig(t)
	log := r.play()
	p := r.Start("render", r.scene("vbo"), "--steps=2000000000", "-o", "out.png", "--trace")
	harness.Eventually(t, "some steps", func() bool { return strings.Count(p.Stderr(), "kernel=drift, work_dim") > 10 })
	p.Interrupt()
	p.Wait().Expect(t, 1, `^interrupted at step \d+$`)
	if l := standin.ReadLog(t, log); len(l.Open) > 0 {
		t.Errorf("the stand-in saw %+v", l)
	}
}

func TestErrorThatLooksLikeADumpIsShown(t *testing.T) {
	newRig(t).Run("render", "runtime").Expect(t, 2, "^runtime: no such scene")
}

func TestSecondCtrlCEndsAHungRun(t *testing.T) {
	r := newRig(t)
	p := r.Start("render", r.scene("crash"), "--steps=1", "--set=endless=1", "--trace")
	harness.Eventually(t, "the endless kernel", func() bool { return strings.Contains(p.Stderr(), "kernel=culprit, work_dim") })
	harness.Eventually(t, "the run to end", func() bool {
		_ = syscall.Kill(p.Pid(), syscall.SIGINT) // fails once it has ended
		return p.Exited()
	})
	p.Wait().Expect(t, 128+int(syscall.SIGINT))
}
