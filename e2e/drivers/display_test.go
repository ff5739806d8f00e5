//go:build linux

package drivers

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
)

// mortalDisplay gives the rig an X server of its own, which end ends.
func (r rig) mortalDisplay() (name string, end func()) {
	r.t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	if err != nil {
		r.t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		r.t.Fatal(err)
	}
	end = func() {
		_ = server.Process.Signal(syscall.SIGTERM) // Both calls fail if the server has been ended before.
		_ = server.Wait()
	}
	r.t.Cleanup(end)
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		r.t.Fatal("Xvfb did not start:", err)
	}
	name = ":" + strings.TrimSpace(number)
	r.Setenv("DISPLAY", name)
	return name, end
}

func (r rig) exists(name string) bool {
	_, err := os.Stat(r.Path(name))
	return err == nil
}

// expectCheckpointOfTheCount resumes a checkpoint of count.toml, and gives its step. The count must equal that step.
func (r rig) expectCheckpointOfTheCount(name string) (step int) {
	r.t.Helper()
	out := r.MustRun("render", r.scene("count"), "--resume", name, "--steps=0", "--probes=/dev/stdout").Stdout
	var time, count float64
	_, row, _ := strings.Cut(out, "\n")
	if _, err := fmt.Sscanf(row, "%d,%g,%g", &step, &time, &count); err != nil || step == 0 || count != float64(step) {
		r.t.Fatalf("the checkpoint resumes as\n%s", out)
	}
	return step
}

func TestLostDisplayIsNamedAndTheCheckpointWritten(t *testing.T) {
	for _, interop := range []string{"copy", "shared"} {
		t.Run(interop, func(t *testing.T) {
			r := newRig(t)
			r.play()
			name, end := r.mortalDisplay()
			p := r.Start("run", r.scene("count"), "--checkpoint=c", "--trace", "--interop", interop)
			harness.Eventually(t, "some steps", func() bool { return strings.Count(p.Stderr(), "kernel=add, work_dim") > 10 })
			end()
			p.Wait().Expect(t, 1, `^the connection to the display `+name+` was lost$`)
			r.expectCheckpointOfTheCount("c")
		})
	}
}

func TestCrashAfterALostDisplayBlamesTheDisplay(t *testing.T) {
	r := newRig(t)
	r.play(standin.Crash("clReleaseContext"))
	name, end := r.mortalDisplay()
	p := r.Start("run", r.scene("count"), unattended, "--trace", "--interop=copy")
	harness.Eventually(t, "some steps", func() bool { return strings.Count(p.Stderr(), "kernel=add, work_dim") > 10 })
	end()
	result := p.Wait()
	result.Expect(t, 1, `^the connection to the display `+name+` was lost$`)
	if strings.Contains(result.Stderr, "crashed") {
		t.Errorf("something else is blamed:\n%s", result.Stderr)
	}
}

// A picture is drawn in a hidden window's context, and needs nothing more of the display.
func TestRenderOutlivesItsDisplay(t *testing.T) {
	r := newRig(t)
	_, end := r.mortalDisplay()
	p := r.Start("render", r.scene("count"), "--steps=2000000000", "--every=1", "-o", "p%d.png")
	harness.Eventually(t, "a picture", func() bool { return r.exists("p0.png") })
	end()
	drawn, _ := filepath.Glob(r.Path("p*.png")) // The pattern is valid.
	later := len(drawn) + 20
	name := fmt.Sprintf("p%d.png", later)
	harness.Eventually(t, "more pictures", func() bool { return r.exists(name) || p.Exited() })
	p.Interrupt()
	p.Wait().Expect(t, 1, `^interrupted at step \d+$`)
	r.MustRun("render", r.scene("count"), fmt.Sprint("--steps=", later), "-o", "out.png")
	r.expectPicture(r.Picture(name))
}
