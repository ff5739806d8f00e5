//go:build linux

// Package layers holds what the real binary draws to geometry that is known without it.
package layers

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// box is a sandbox that holds a copy of testdata.
type box struct {
	*harness.Sandbox
	t *testing.T
}

// newBox also makes the test a parallel one.
func newBox(t *testing.T) box {
	t.Helper()
	t.Parallel()
	b := box{harness.New(t), t}
	if os.Getenv("TANDEM_TEST_DISPLAY") != "" {
		b.Display()
	}
	b.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0") // or each size of range costs a compilation
	if err := os.CopyFS(b.Path("."), os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return b
}

// view is one window: a camera, and layers whose keys are separated by "; ".
type view struct {
	camera viewer
	layers []string
}

type viewer interface {
	size() (width, height int)
	toml() string
}

// fitted is a picture's size, with no camera given.
type fitted [2]int

func (f fitted) size() (int, int) { return f[0], f[1] }
func (f fitted) toml() string     { return "" }

func see(camera viewer, layers ...string) view { return view{camera, layers} }

// compose writes scene.toml with a window for each view, so that one process draws them all.
func (b box) compose(head string, views ...view) {
	var all []string
	text := head + "\n"
	for i, v := range views {
		var names []string
		for _, layer := range v.layers {
			if !slices.Contains(all, layer) {
				text += fmt.Sprintf("[[layers]]\nname = 'l%d'\n%s\n", len(all), strings.ReplaceAll(layer, "; ", "\n"))
				all = append(all, layer)
			}
			names = append(names, fmt.Sprintf("'l%d'", slices.Index(all, layer)))
		}
		w, h := v.camera.size()
		text += fmt.Sprintf("[[windows]]\ntitle = 'w%d'\nsize = [%d, %d]\nlayers = [%s]\ncamera = { %s }\n", i, w, h, strings.Join(names, ", "), v.camera.toml())
	}
	b.Write("scene.toml", text)
}

// draw gives a picture of each view. The flags are separated by blanks.
func (b box) draw(head, flags string, views ...view) (shots []shot) {
	b.t.Helper()
	b.compose(head, views...)
	b.must("render scene.toml -o {window}.png " + flags)
	for i, v := range views {
		shots = append(shots, b.shot(fmt.Sprintf("w%d.png", i), v))
	}
	return shots
}

// series gives pictures of one view at step 0 and after every few steps.
func (b box) series(head string, steps, every int, v view) (shots []shot) {
	b.t.Helper()
	b.compose(head, v)
	b.must(fmt.Sprintf("render scene.toml -o {window}-%%04d.png --steps %d --every %d", steps, every))
	for i := range steps/every + 1 {
		s := b.shot(fmt.Sprintf("w0-%04d.png", i), v)
		s.name = fmt.Sprint("step ", i*every, " of ", s.name)
		shots = append(shots, s)
	}
	return shots
}

func (b box) shot(file string, v view) shot {
	b.t.Helper()
	return shot{b.Picture(file), b.t, fmt.Sprintf("%s %q", file, v.layers)}
}

func (b box) must(command string) {
	b.t.Helper()
	b.MustRun(strings.Fields(command)...)
}

func (b box) near(what string, got, want, tolerance float64) {
	b.t.Helper()
	if !harness.Near(got, want, tolerance) {
		b.t.Errorf("%s is %.5g, want %.5g within %.3g", what, got, want, tolerance)
	}
}

// traffic is what report.json says of the scene's interop.
func (b box) traffic() (interop string, bytesPerFrame float64) {
	b.t.Helper()
	var file struct {
		Scenes []struct {
			Interop string
			Bytes   float64 `json:"host_bytes_per_frame"`
		}
	}
	b.JSON("report.json", &file)
	return file.Scenes[0].Interop, file.Scenes[0].Bytes
}
