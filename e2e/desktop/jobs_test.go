//go:build linux

package desktop

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestPaintUndoRewindSaveAsAndReopen(t *testing.T) {
	u := newUser(t)
	u.open("Maxwell", "run", "maxwell", "--set=layout=0", "--set=n=90", "--set=wavelength=8")
	u.rewind()
	// glassIn counts the cells of a row that have glass, and the pieces that they make.
	const width = 160
	glassIn := func(material harness.Array, row int) (cells, pieces int) {
		for x := range width {
			if at := 2 * (row*width + x); material.Values[at] == 2.25 {
				cells++
				if material.Values[at-2] != 2.25 {
					pieces++
				}
			}
		}
		return cells, pieces
	}
	const middle, upper = 45, 72 // The picture is 560 x 480 pixels, and the field 560 x 315 in its middle.

	u.goTo(20)
	u.stroke(3, [2]float64{0.2, 0.5}, [2]float64{0.8, 0.5})
	u.awaitTitle("Maxwell* (paused at step 20)")
	u.goTo(40)
	atForty := u.buffer("maxwell", "E")
	u.goTo(60)
	u.stroke(3, [2]float64{0.3, 0.3}, [2]float64{0.6, 0.3})
	if cells, _ := glassIn(u.buffer("maxwell", "material"), upper); cells < 48 {
		t.Fatalf("the second stroke has %d cells", cells)
	}
	u.Key("ctrl+z")
	undone := u.buffer("maxwell", "material")
	if cells, pieces := glassIn(undone, middle); cells < 96 || cells > 104 || pieces != 1 {
		t.Errorf("the first stroke should be one piece of 96 cells and its ends, and has %d in %d", cells, pieces)
	}
	if cells, _ := glassIn(undone, upper); cells != 0 {
		t.Errorf("undoing has left %d cells of the second stroke", cells)
	}

	// The timeline leads to before the first stroke, and the keys from there to the very state of step 40.
	u.AwaitValue("Marks", "1")
	u.Pull(u.In("Timeline", 0.95, 0.5), u.In("Timeline", 0.1, 0.5))
	if cells, _ := glassIn(u.buffer("maxwell", "material"), middle); cells != 0 {
		t.Errorf("there are %d cells of glass at step %s", cells, u.Control("Step number").Value)
	}
	u.goTo(41)
	u.Key("Left")
	u.awaitStep(40)
	if !bytes.Equal(u.buffer("maxwell", "E").Raw, atForty.Raw) || sum(atForty.Values) == 0 {
		t.Error("step 40 is not as it was")
	}

	u.Press("Menu", "Save As…")
	u.saveIn("lens.toml")
	u.awaitTitle("Maxwell (paused at step 40)")
	u.quit()

	u.open("Maxwell", "run", "lens.toml")
	u.awaitTitle("Maxwell (paused at step 40)")
	if !bytes.Equal(u.buffer("lens.toml", "E").Raw, atForty.Raw) || !bytes.Equal(u.buffer("lens.toml", "material").Raw, undone.Raw) {
		t.Error("it has not opened as it was left")
	}
	if u.Has("Restore") {
		t.Error("it offers unsaved work, and all was saved")
	}
	u.quit()
}

// writeRamp makes a volume of 16 cells each way, whose value is the x of a cell's middle.
func (u *user) writeRamp() {
	var values []float64
	for i := range 16 * 16 * 16 {
		values = append(values, float64(i%16)+0.5)
	}
	u.WriteArray("ramp.npy", "16, 16, 16", values...)
}

func TestOpenAVolumeAndACloudSliceMeasureAndExport(t *testing.T) {
	u := newUser(t)
	u.writeRamp()
	u.Write("stars.csv", "x,y,z,mass,age\n4,8,20,1,30\n12,8,20,2,20\n8,14,20,3,10\n8,2,20,4,0\n")
	u.open("Pad", "run", "pad.toml")
	u.Key("ctrl+o")
	u.Press("File ramp.npy")
	u.x.Xdotool("keydown", "ctrl")
	u.Press("File stars.csv")
	u.x.Xdotool("keyup", "ctrl")
	u.Press("Open")
	u.awaitTitle("ramp.npy*")
	u.Press("Layers tab")
	if u.Has("Timeline") || u.Has("Step number") {
		t.Error("static data has a step counter")
	}

	u.Pull(u.In("Opacity point 1", 0.5, 0.5), u.In("Opacity", 0.03, 0.5))
	u.Press("Show volume", "spheres layer", "Colour by", "column age", "Add layer", "slice")
	handle := u.In("Slice handle", 0.5, 0.5)
	u.Pull(handle, handle.Add(image.Pt(0, 40)))

	// From above and with no perspective, the picture is a map of x and y.
	u.Press("Camera tab", "From +z", "projection", "orthographic")
	for field, value := range map[string]string{"target x": "8", "target y": "8", "eye x": "8", "eye y": "8"} {
		u.Enter(field, value)
	}
	u.Press("Layers tab", "Show axes")
	from, to := u.In("Picture", 0.27, 0.53), u.In("Picture", 0.45, 0.53)
	u.useTool("Profile", from, to)
	u.Press("Show plot")
	u.useTool("Probe", to, to)
	u.Press("Save")
	u.saveIn("both.toml")

	s := u.scene("both.toml")
	if want := []string{"volume", "axes", "colorbar", "spheres", "colorbar", "slice", "ruler", "plot"}; !slices.Equal(s.types(), want) {
		t.Fatalf("the layers are %v, want %v", s.types(), want)
	}
	if bar := s.layer("colorbar"); bar["of"] != "spheres" || bar["label"] != "age" || !reflect.DeepEqual(s.layer("slice")["color"], s.layer("volume")["color"]) {
		t.Errorf("the spheres should have a colour bar, and the slice share the volume's:\n%s", u.Read("both.toml"))
	}
	at, _ := s.layer("slice")["at"].(float64)
	if !(at > 0 && at < 7.5) {
		t.Errorf("the slice was dragged down from 8, and is at %v", at)
	}
	if opacity := fmt.Sprint(s.layer("volume")["transfer"]); !regexp.MustCompile(`^\[\[0\.\d+ 0\.[45]\d*\]`).MatchString(opacity) {
		t.Errorf("the first point was dragged to the left and half way up, and the opacity is %s", opacity)
	}
	var ends [2][3]float64
	for i, key := range []string{"from", "to"} {
		if _, err := fmt.Sscanf(fmt.Sprint(s.layer("ruler")[key]), "[%v %v %v]", &ends[i][0], &ends[i][1], &ends[i][2]); err != nil {
			t.Fatal(err)
		}
	}
	if math.Abs(ends[0][2]-at) > 0.01 || math.Abs(ends[1][2]-at) > 0.01 || math.Abs(ends[0][1]-ends[1][1]) > 0.01 || ends[1][0]-ends[0][0] < 3 {
		t.Errorf("the ruler should lie on the slice at %v, along x, and goes through %v", at, ends)
	}
	// The probe is of the cell at the ruler's end, whose value is its x.
	u.MustRun("render", "both.toml", "--probes=probes.csv", "--save=age=age.npy")
	row := strings.Split(strings.TrimSpace(string(u.Read("probes.csv"))), ",")
	if value, _ := strconv.ParseFloat(row[len(row)-1], 64); value != math.Floor(ends[1][0])+0.5 {
		t.Errorf("the probe is %v, at x = %v", value, ends[1][0])
	}
	if ages := u.Array("age.npy").Values; !slices.Equal(ages, []float64{30, 20, 10, 0}) || !strings.Contains(fmt.Sprint(s.layer("spheres")["color"]), "by:age") {
		t.Errorf("the spheres have the colour %v, and the ages %v", s.layer("spheres")["color"], ages)
	}

	u.Press("Export", "Size", "4K")
	u.Enter("Scale", "4")
	u.Press("Export…")
	u.saveIn("both.png")
	u.quit()
	u.MustRun("render", "both.toml", "--size=3840x2160", "--scale=4", "-o", "rendered.png")
	if got := u.Picture("both.png"); got.Rect.Dx() != 3840 || !harness.Same(got, u.Picture("rendered.png")) {
		t.Errorf("the exported picture of %v is not what render draws from the saved scene", got.Rect)
	}
}

func TestCrashAKernelAndRecoverTheWork(t *testing.T) {
	u := newUser(t)
	u.Software() // No kernel is to crash a GPU.
	u.Write("other.toml", "title = 'Other'")
	u.open("Other", "run", "other.toml")
	u.Drop(u.Path("pad.toml"))
	u.awaitTitle("Pad")
	u.rewind()
	u.Enter("rate", "7")
	u.goTo(10)
	u.stroke(1, [2]float64{0.2, 0.47}, [2]float64{0.8, 0.47})
	painted := u.buffer("pad.toml", "paper")
	expectRecovered := func() {
		t.Helper()
		u.find("Pad*")
		u.AwaitValue("rate", "7")
		u.awaitStep(10)
		if got := u.buffer("pad.toml", "paper"); !bytes.Equal(got.Raw, painted.Raw) || sum(got.Values) < 10 {
			t.Errorf("%v cells were inked, and %v are", sum(painted.Values), sum(got.Values))
		}
		u.AwaitValue("counted probe", "70")
	}
	awaitCrash := func() {
		t.Helper()
		u.Window = u.x.Window("Tandem: The run has stopped")
		if message := u.Control("Message").Value; !strings.Contains(message, "tick") {
			t.Errorf("the window says %q", message)
		}
	}

	// The kernel is spoilt and mended in an editor.
	u.edit("pad.cl", "(long)wild", "(long)rate")
	u.awaitSaid("reloaded", 1)
	u.Key("n")
	awaitCrash()
	if u.Has("Undo the last edit") {
		t.Error("it offers to undo the rate, and the last edit was of the kernel")
	}
	u.Press("Start again") // It crashes again, on its way to the painted state.
	u.awaitSaid("waiting: ", 2)
	u.edit("pad.cl", "(long)rate", "(long)wild")
	expectRecovered()
	u.Press("Log tab")
	if log := u.Control("Log").Value; !strings.Contains(log, "crashed") {
		t.Errorf("the log has lost the crash: %q", log)
	}

	// Somebody with no editor crashes it from the panel.
	u.Press("Scene tab")
	u.Enter("wild", "1")
	u.Key("n")
	awaitCrash()
	u.Press("Undo the last edit")
	expectRecovered()
	u.AwaitValue("wild", "0")

	u.save()
	u.quit()
	if text := string(u.Read("pad.toml")); !strings.Contains(text, "rate = { value = 7, min = 1, max = 9 }   # This comment must stay.") {
		t.Errorf("the scene is now:\n%s", text)
	}
}
