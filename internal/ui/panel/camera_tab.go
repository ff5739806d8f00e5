package panel

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/run"
	"tandem/internal/scene"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

// cameraState is what the Camera tab remembers.
type cameraState struct {
	// step is that of the next keyframe, if the user has typed one.
	step  int
	typed bool
}

func (p *Panel) aim(edits []tomldoc.Edit) { p.request(Aim{p.model.Active, edits}) }

func (p *Panel) cameraTab(page *ui.Rect) {
	c := p.view().Camera
	if views := len(p.model.Views); views > 1 {
		p.Prose(page, fmt.Sprintf("This is view %d of %d. Click in another to choose it.", p.model.Active+1, views), ui.DimTextColor)
		page.CutTop(6)
	}
	r := page.CutTop(rowHeight).Inset(0, 2)
	for i, name := range []string{"+x", "−x", "+y", "−y", "+z", "−z"} {
		var direction mgl64.Vec3
		direction[i/2] = float64(1 - i%2*2)
		if p.Button("From "+name, r.Column(i, 6), name, ui.Plain) {
			p.aim(c.From(direction).Place())
		}
		p.Help(r.Column(i, 6), "Look from "+name)
	}
	r = page.CutTop(rowHeight+2).Inset(0, 3)
	if p.Button("Fit", r.Column(0, 2), "Fit to the data", ui.Plain) {
		p.aim(c.Fit())
	}
	if p.Button("Pick a pivot", r.Column(1, 2), "Pick a pivot", ui.StyleIf(p.Tool == PivotTool, ui.Chosen)) {
		p.Tool = PivotTool
	}

	p.subheading(page, "Pose")
	for _, v := range []struct {
		name, help string
		numbers    []float64
	}{
		{"eye", "The camera's position.", c.Eye[:]},
		{"target", "The point that the camera looks at, and orbits.", c.Target[:]},
		{"up", "The up direction.", c.Up[:]},
	} {
		if p.vector(p.row(page, v.name, v.help), v.name, v.numbers, c.Half) {
			p.aim(c.Place())
		}
	}
	if fov := []float64{c.FOV}; p.vector(p.row(page, "fov", "The vertical field of view, in degrees."), "fov", fov, 100) {
		c.FOV = fov[0]
		p.aim(c.Place())
	}
	p.projection(page, c)
	p.subheading(page, "Animation")
	p.turntable(page, c)
	p.keyframes(page, c)
}

// vector lays out a field for each number, and reports whether one has been changed. Digits below a thousandth of a length are left out.
func (p *Panel) vector(r ui.Rect, name string, numbers []float64, length float64) (changed bool) {
	if name == "up" {
		length = 10
	}
	for i, v := range numbers {
		field := name
		if len(numbers) > 1 {
			field += " " + "xyz"[i:i+1]
		}
		exact := edits.Rounded(length, v)
		rounded, _ := strconv.ParseFloat(exact, 64) // It was written from a number.
		typed := p.Field(field, r.Column(i, len(numbers)), ui.Value{Shown: shortNumber(rounded, 4), Exact: exact})
		if typed.Changed && p.readNumber(typed.Text, &numbers[i]) {
			changed = true
		}
	}
	return changed
}

// readNumber reads what was typed in a field that takes a plain number, or warns the user.
func (p *Panel) readNumber(text string, into *float64) bool {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		p.request(run.Warning(fmt.Sprintf("%q is no number\n  Write one as in 12 or 0.5, with a point.", text)))
		return false
	}
	*into = v
	return true
}

func (p *Panel) projection(page *ui.Rect, c edits.Camera) {
	names := []string{"perspective", "orthographic"}
	present := names[0]
	if c.Orthographic {
		present = names[1]
	}
	r := p.row(page, "projection", "At the distance of the target, both show the same area.")
	if chosen := p.Choice("projection", r, ui.Value{Shown: present}, func() []ui.Item { return ui.Items(names...) }); chosen >= 0 {
		p.aim(c.Set("projection", []string{"", `"orthographic"`}[chosen]))
	}
}

func (p *Panel) turntable(page *ui.Rect, c edits.Camera) {
	value := ui.Value{Shown: "off", Dim: true}
	if steps := c.View.Camera.Turntable; steps != nil {
		value = ui.Value{Shown: shortNumber(steps.Value(p.model.Vars), 6), Exact: shortNumber(steps.Value(p.model.Vars), 6)}
	}
	if typed := p.Field("turntable", p.row(page, "turntable", "The number of steps for one turn round the target. Leave it empty for none."), value); typed.Changed {
		p.aim(c.Set("turntable", edits.Typed(typed.Text)))
	}
}

func (p *Panel) keyframes(page *ui.Rect, c edits.Camera) {
	frames := c.View.Camera.Keyframes
	for _, k := range frames {
		r, name := page.CutTop(26), fmt.Sprint("Keyframe at step ", k.Step)
		if p.IconButton(fmt.Sprint("Remove keyframe ", k.Step), r.CutRight(26), ui.CloseIcon, "Remove", ui.Plain) {
			p.aim(c.RemoveKeyframe(k.Step))
		}
		ink := ui.TextColor
		if k.Step == p.model.Step || p.Over(r) {
			ink = ui.AccentColor
		}
		p.Label(r, name, 0, ink)
		if p.Clicked(name, r, "") {
			p.request(ResetCamera)
			p.goTo(k.Step)
		}
	}
	if p.camera.typed {
		c.Step = p.camera.step
	} else if p.model.Paused && slices.ContainsFunc(frames, func(k scene.Keyframe) bool { return k.Step == c.Step }) && c.Adjustment == c.View.Camera.Adjust {
		c.Step = frames[len(frames)-1].Step + 100 // The one here would only be replaced by itself.
	}
	r := page.CutTop(rowHeight+2).Inset(0, 3)
	step := []float64{float64(c.Step)}
	if typed := p.Field("Keyframe step", r.CutRight(68), ui.Value{Shown: strconv.Itoa(c.Step), Exact: strconv.Itoa(c.Step)}); typed.Changed && p.readNumber(typed.Text, &step[0]) {
		p.camera = cameraState{int(max(0, min(step[0], math.MaxInt32))), true}
	}
	r.CutRight(6)
	if p.Button("Add keyframe", r, "Add keyframe at step", ui.Plain) {
		if p.model.Static { // It gets a timeline, and would start to play.
			p.request(run.Pause{})
		}
		p.aim(c.AddKeyframe())
		p.camera = cameraState{}
	}
	p.Help(r, "The camera will pass through its present pose at that step")
}
