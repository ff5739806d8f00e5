//go:build linux

package desktop

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestLayersAreAddedEditedMovedAndRemoved(t *testing.T) {
	u := newUser(t)
	original := string(u.Read("pad.toml"))
	u.open("Pad", "run", "pad.toml")
	u.Press("Layers tab", "Add layer", "contours")
	u.Enter("levels", "3")
	u.Press("Move up", "Add layer", "text")
	u.Enter("text", `"t" = {time}`)
	u.Press("at", "top right", "Add layer", "axes", "Remove layer")
	u.save()
	want := strings.Replace(original, "# The paper itself.", "[[layers]]\ntype = \"contours\"\nname = \"contours\"\nsource = \"paper\"\nlevels = 3\n\n# The paper itself.", 1)
	want = strings.Replace(want, "[probes]", "[[layers]]\ntype = \"text\"\nname = \"text\"\ntext = \"\\\"t\\\" = {time}\"\nat = \"top right\"\n\n[probes]", 1)
	if got := string(u.Read("pad.toml")); got != want {
		t.Errorf("the scene is:\n%s\nwant:\n%s", got, want)
	}
	for range 8 {
		u.Press("Undo")
	}
	u.AwaitValue("Undo", "disabled")
	u.save()
	u.quit()
	if got := string(u.Read("pad.toml")); got != original {
		t.Errorf("after undoing it all, the scene is:\n%s", got)
	}
}

const ball = `title = "Ball"
buffers.pos = { type = "float3", values = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]] }
layers = [{ type = "spheres", position = "pos", radius = 0.6, color = { component = "x" } }, { type = "colorbar" }]
`

// expectRendered wants the saved scene to give the window's picture, but for the edges of the spheres.
func (u *user) expectRendered(step int, seen *image.NRGBA) {
	u.t.Helper()
	u.MustRun("render", "ball.toml", fmt.Sprint("--steps=", step), "-o", "saved.png")
	saved, differing := u.Picture("saved.png"), 0
	for i := range saved.Pix {
		if math.Abs(float64(saved.Pix[i])-float64(seen.Pix[i])) > 40 {
			differing++
		}
	}
	if differing > 300 {
		u.t.Errorf("%d values differ from what was seen, in:\n%s", differing, u.Read("ball.toml"))
	}
}

func TestWhatIsSeenIsSaved(t *testing.T) {
	for name, camera := range map[string]string{
		"fitted":    "[[tests]]\nname = 'has a clock'\nprobes.now = 'step'\nexpect.now = 0\n[probes]\nnow = 'step'",
		"turntable": "camera.turntable = 100",
		"keyframes": "camera.keyframes = [{ step = 0, eye = [20, 5, 5], target = [2, 2, 2] }, { step = 40, eye = [5, 5, 20], target = [2, 2, 2] }]",
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.Write("ball.toml", ball+camera)
			u.open("Ball", "run", "ball.toml")
			u.rewind()
			u.goTo(20)
			u.Drag(1, 500, 300, 560, 330)
			u.Wheel(500, 300, -1)
			u.Key("s")
			u.awaitSaid("saved ball-001.png", 1)
			u.Key("Tab") // The controls would take some of the picture.
			u.await("the controls to go", func() bool { return !u.Has("Save") })
			u.save()
			u.quit()
			u.expectRendered(20, u.Picture("ball-001.png"))
			if s := u.scene("ball.toml"); name == "fitted" && !slices.Equal(s.Camera.Target, []float64{2, 2, 2}) || name == "keyframes" && len(s.Camera.Keyframes) != 2 {
				t.Errorf("the camera has lost its target or its keyframes:\n%s", u.Read("ball.toml"))
			}
		})
	}
}

func TestTheCameraByAxisNumbersPivotAndKeyframes(t *testing.T) {
	u := newUser(t)
	u.Write("ball.toml", strings.Replace(ball, `, { type = "colorbar" }`, "", 1))
	u.open("Ball", "run", "ball.toml")
	u.Press("Camera tab", "From +x")
	u.AwaitValue("eye y", "2")
	u.AwaitValue("eye z", "2")
	for _, field := range []string{"target y", "target z", "eye y", "eye z"} {
		u.Enter(field, "0")
	}
	middle := u.In("Picture", 0.5, 0.5)
	u.useTool("Pivot", middle, middle)
	u.AwaitValue("target x", "4") // Of the two spheres on the line of sight, that is the nearer.

	u.Press("Add keyframe", "Play", "Restart")
	u.Drag(1, 500, 300, 600, 300)
	u.Enter("Keyframe step", "50")
	u.Press("Add keyframe")
	u.Control("Keyframe at step 50")
	u.save()
	u.quit()
	if s := u.scene("ball.toml"); len(s.Camera.Keyframes) != 2 || s.Camera.Keyframes[1].Step != 50 {
		t.Fatalf("the scene is:\n%s", u.Read("ball.toml"))
	}
	u.MustRun("render", "ball.toml", "--steps=50", "--every=50", "-o", "frame%d.png")
	if harness.Same(u.Picture("frame0.png"), u.Picture("frame1.png")) {
		t.Error("the camera does not move")
	}
}

func TestADerivedValueLooksDerivedAndCanBeRestored(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	u.AwaitValue("double formula", "= 2 * rate")
	u.Enter("double", "5")
	u.Enter("rate", "4")
	u.AwaitValue("double formula", "set by hand, in place of 2 * rate")
	u.Press("Restore double")
	u.AwaitValue("double", "8")
	u.Press("Restore rate")
	u.awaitTitle("Pad")
	u.quit()
}
