//go:build linux

// Package desktop does people's jobs in a real window, with the mouse and the keys alone. It finds each
// control by its name, and judges by the files and the state.
package desktop

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// user has a desktop, a folder with the files of testdata, and at most one Tandem at a time.
type user struct {
	*harness.Sandbox
	harness.Window
	t testing.TB
	x *harness.Display
	p *harness.Process
}

// settings keep a window small, since a CPU draws it.
const settings = "window.size = [860, 560]\nwindow.samples = 1\nwindow.sizes = 'cpu'\n"

func newUser(t *testing.T) *user {
	u := &user{Sandbox: harness.New(t), t: t}
	if os.Getenv("TANDEM_TEST_DISPLAY") == "" { // On a given display the tests take turns, and use its GPU.
		t.Parallel()
		u.Software()
	}
	u.Config(settings)
	u.x = u.Display()
	if err := os.CopyFS(u.Path("."), os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return u
}

// open runs a command line, and waits for the window with a title.
func (u *user) open(title string, args ...string) {
	u.t.Helper()
	u.p = u.Start(args...)
	u.find(title)
}

func (u *user) find(title string) {
	u.t.Helper()
	u.Window = u.x.Window(title)
	u.Control("Picture")
}

func (u *user) quit() {
	u.t.Helper()
	u.Close()
	u.p.Wait().Expect(u.t, 0)
}

func (u *user) await(what string, cond func() bool) {
	u.t.Helper()
	harness.Eventually(u.t, what, cond)
}

// awaitSaid waits until the terminal has had a text so many times.
func (u *user) awaitSaid(text string, times int) {
	u.t.Helper()
	u.await(fmt.Sprintf("%q, %d times", text, times), func() bool { return strings.Count(u.p.Stderr(), text) >= times })
}

func (u *user) awaitTitle(title string) {
	u.t.Helper()
	u.await(fmt.Sprintf("the title %q", title), func() bool { return u.Title() == title })
}

// rewind pauses a run that is playing, at step 0.
func (u *user) rewind() {
	u.t.Helper()
	u.Press("Play", "Restart")
	u.AwaitValue("Step number", "0")
}

func (u *user) goTo(step int) {
	u.t.Helper()
	u.Enter("Step number", strconv.Itoa(step))
	u.awaitStep(step)
}

func (u *user) awaitStep(step int) {
	u.t.Helper()
	u.await(fmt.Sprint("step ", step), func() bool { return strings.HasSuffix(u.Title(), fmt.Sprintf("(paused at step %d)", step)) })
}

// stroke drags across the picture in one jump, as a quick hand does. Its ends are shares of the picture.
func (u *user) stroke(button int, from, to [2]float64) {
	u.t.Helper()
	a, b := u.In("Picture", from[0], from[1]), u.In("Picture", to[0], to[1])
	u.Hover(a.X, a.Y)
	u.x.Xdotool("mousedown", strconv.Itoa(button))
	u.Hover(b.X, b.Y)
	u.x.Xdotool("mouseup", strconv.Itoa(button))
}

// useTool drags a tool across the picture, or clicks with it where both places are one.
func (u *user) useTool(tool string, from, to image.Point) {
	u.t.Helper()
	u.Press(tool + " tool")
	if from == to {
		u.Click(1, from.X, from.Y)
	} else {
		u.Drag(1, from.X, from.Y, to.X, to.Y)
	}
	u.AwaitValue("Move tool", "chosen")
}

// saveIn answers Tandem's own dialog, and waits for the file.
func (u *user) saveIn(name string) {
	u.t.Helper()
	before := strings.Count(u.p.Stderr(), "saved "+u.Path(name))
	u.Enter("File name", name)
	u.awaitSaid("saved "+u.Path(name), before+1)
}

// save presses Ctrl-S in a scene that has a file.
func (u *user) save() {
	u.t.Helper()
	before := strings.Count(u.p.Stderr(), "saved ")
	u.Key("ctrl+s")
	u.awaitSaid("saved ", before+1)
}

var wroteCheckpoint = regexp.MustCompile(`saved (\S+\.checkpoint) at step`)

// buffer is one of the running scene's, as a checkpoint has it now.
func (u *user) buffer(scene, name string) harness.Array {
	u.t.Helper()
	before := len(wroteCheckpoint.FindAllString(u.p.Stderr(), -1))
	u.Key("k")
	u.await("a checkpoint", func() bool { return len(wroteCheckpoint.FindAllString(u.p.Stderr(), -1)) > before })
	return u.stored(scene, wroteCheckpoint.FindAllStringSubmatch(u.p.Stderr(), -1)[before][1], name)
}

func (u *user) stored(scene, checkpoint, name string) harness.Array {
	u.t.Helper()
	file := filepath.Base(checkpoint) + "." + name + ".npy"
	u.MustRun("render", scene, "--resume", checkpoint, "--save", name+"="+file)
	return u.Array(file)
}

// sceneFile has the keys that the tests look at.
type sceneFile struct {
	Params, Buffers, Probes map[string]any
	Layers                  []map[string]any
	Camera                  struct {
		Eye, Target []float64
		Keyframes   []struct{ Step int }
	}
}

func (u *user) scene(name string) (s sceneFile) {
	u.t.Helper()
	if _, err := toml.Decode(string(u.Read(name)), &s); err != nil {
		u.t.Fatal(err)
	}
	return s
}

func (s sceneFile) types() (types []string) {
	for _, layer := range s.Layers {
		types = append(types, fmt.Sprint(layer["type"]))
	}
	return types
}

// layer is the last of a type.
func (s sceneFile) layer(kind string) (found map[string]any) {
	for _, layer := range s.Layers {
		if layer["type"] == kind {
			found = layer
		}
	}
	return found
}

func (u *user) edit(file, from, to string) {
	u.t.Helper()
	text := string(u.Read(file))
	if !strings.Contains(text, from) {
		u.t.Fatalf("%s lacks %q:\n%s", file, from, text)
	}
	u.Write(file, strings.Replace(text, from, to, 1))
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
