package run

import (
	"context"
	"encoding/binary"
	"flag"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tandem/internal/config"
	"tandem/internal/engine"
	"tandem/internal/files/output"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/guard"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

var interop = flag.String("interop", "", "draw too, with OpenGL and this interop mode: copy or shared")

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line can still give others.
	_ = flag.Set("rapid.checks", "40")
	m.Run()
}

// failer is what a test and a case of a property test have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// lab is a machine on which a test opens runs, with no window.
type lab struct {
	machine *engine.Machine
	gl      *display.Info
	dir     string
}

// newLab also checks, when the test ends, that its runs have freed all their OpenCL objects.
func newLab(t testing.TB, interop string) *lab {
	settings := config.Config{Device: "auto", Interop: "copy", Samples: 1, Size: [2]int{32, 32}, Limits: config.Limits{History: 2048 << 20}}
	l := &lab{dir: t.TempDir()}
	if interop != "" {
		settings.Interop = interop
		runtime.LockOSThread()
		gl, release, err := display.Offscreen()
		must(t, err)
		l.gl = gl
		t.Cleanup(release)
	}
	settings.Screenshots = l.dir
	l.machine = engine.NewMachine(settings, guard.NewBoard(), io.Discard, false)
	t.Cleanup(func() {
		if left := l.machine.LiveObjects(); left != 0 {
			t.Errorf("%d OpenCL objects are left", left)
		}
	})
	return l
}

// client drives one run.
type client struct {
	*Driver
	t   failer
	dir string
}

// open starts a run of a fresh copy of mix.toml. The caller calls close.
func (l *lab) open(t failer, options Options) client {
	for _, name := range []string{"mix.toml", "mix.cl"} {
		text, err := os.ReadFile(filepath.Join("testdata", name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(l.dir, name), text, 0o644))
	}
	options.Job.File = scene.File{Path: filepath.Join(l.dir, "mix.toml")}
	options.Job.Blind = l.gl == nil
	options.Probes = true
	return l.openScene(t, options)
}

func (l *lab) openScene(t failer, options Options) client {
	options.Files = &output.Owner{}
	setup, err := Prepare(context.Background(), l.machine, options)
	must(t, err)
	r, err := setup.Open(context.Background(), l.gl)
	must(t, err)
	d, err := r.NewDriver(r.Session().WindowSpecs()[0])
	must(t, err)
	return client{d, t, l.dir}
}

func (c client) close() {
	c.Window.Close()
	c.run.Close()
	c.run.options.Files.Close()
}

func (c client) try(command Command) Reply { return c.Do(context.Background(), command) }

func (c client) do(command Command) Reply {
	c.t.Helper()
	reply := c.try(command)
	must(c.t, reply.Err)
	return reply
}

// refused wants an error that has the given text.
func (c client) refused(command Command, text string) {
	c.t.Helper()
	if err := c.try(command).Err; err == nil || !strings.Contains(err.Error(), text) {
		c.t.Fatalf("%+v gave %v, want %q", command, err, text)
	}
}

func set(param, value string) Edit {
	return Edit{Edits: []tomldoc.Edit{{Path: []string{"params", param}, Value: value}}}
}

// replace changes text in one of the scene's files.
func (c client) replace(name, old, with string) {
	path := filepath.Join(c.dir, name)
	text, err := os.ReadFile(path)
	must(c.t, err)
	if !strings.Contains(string(text), old) {
		c.t.Fatalf("%s has no %q", name, old)
	}
	must(c.t, os.WriteFile(path, []byte(strings.Replace(string(text), old, with, 1)), 0o644))
}

// state is what mix.toml holds at a step. Its methods are the scene in plain Go.
type state struct {
	step       int
	u          [4]uint32
	low, began float64
}

func startingState() state { return state{u: [4]uint32{1, 2, 3, 4}, low: 1, began: 1} }

// after is the state after one more step, in which the params and the mouse add so much.
func (s state) after(factor, added int) state {
	old := s.u
	for i := range s.u {
		s.u[i] = old[i]*uint32(factor) + old[(i+1)%4] + uint32(added+s.step)
	}
	s.step++
	s.low = min(s.low, float64(s.u[0]))
	return s
}

// plain is the state after so many more steps of the scene as its files have it.
func (s state) plain(steps int) state {
	for range steps {
		s = s.after(3, 1)
	}
	return s
}

func bytesOf(u [4]uint32) []byte {
	contents, _ := binary.Append(nil, binary.LittleEndian, u)
	return contents
}

func (c client) expect(want state) {
	c.t.Helper()
	reply := c.do(Read{Buffer: "u"})
	got := state{step: reply.Step}
	_, err := binary.Decode(reply.Contents, binary.LittleEndian, &got.u)
	must(c.t, err)
	probes := c.do(Sample{}).Probes
	got.low, got.began = probes["low"], probes["began"]
	// A sample counts the present value too, which a write may have changed since the last step.
	want.low = min(want.low, float64(want.u[0]))
	if got != want {
		c.t.Fatalf("the run has %+v, want %+v", got, want)
	}
}
