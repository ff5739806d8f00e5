package window

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/run"
	"tandem/internal/scene"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/schema"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui/panel"
)

// usesTool reports whether a click is for the tool that the user has chosen. It runs under the run's lock, as does all of this file.
func (w *window) usesTool(e clicked) bool {
	return w.overlay.panel.Tool != panel.MoveTool && e.button == glfw.MouseButtonLeft && e.mods&glfw.ModAlt == 0 && w.input.grab.buttons == 0
}

// useTool takes a click, or a line: a drag, or a click at each end. The tool has then done its work.
func (w *window) useTool(e clicked) error {
	in, p, m := &w.input, w.overlay.panel, &w.overlay.gauges.model
	at := w.surface.pixelAt(in.cursor)
	drawsLine := p.Tool == panel.RulerTool || p.Tool == panel.ProfileTool
	const leastLine = 5 // These are pixels.
	if in.line == nil && !e.down || in.line != nil && mgl64.Vec2(at).Sub(*m.Band).Len() < leastLine {
		return nil
	}
	hit, err := w.content.Inspect(in.cursor)
	if err != nil || hit.View == nil {
		return err
	}
	w.overlay.state = changed
	if drawsLine && in.line == nil {
		in.line, m.Band = &hit, &at
		return nil
	}
	tool, start := p.Tool, in.line
	p.Tool = panel.MoveTool
	in.line, m.Band = nil, nil
	switch {
	case tool == panel.PivotTool:
		return w.aim(hit.View, w.cameraOf(hit.View).Round(hit.Point).Place())
	case tool == panel.ProbeTool:
		return w.addProbe(hit)
	case start.View != hit.View:
		w.group.run.Warn(fault.Inputf(fault.Pos{}, "the line's ends lie in two views").Try("Draw it within one."))
		return nil
	case tool == panel.ProfileTool:
		return w.addProfile(*start, hit)
	}
	way := hit.Point.Sub(start.Point)
	w.group.run.Say(fmt.Sprintf("the distance is %.6g", math.Hypot(math.Hypot(way[0], way[1]), way[2])))
	return w.addLayers(hit.View, edits.Ruler(start.Point, hit.Point))
}

func (w *window) addLayers(view *engine.View, tables ...*tomldoc.Node) error {
	return w.command(run.Edit{Edits: edits.AddLayers(w.group.run.Session().Plan, view.Plan, tables...)})
}

func (w *window) addProbe(hit engine.Hit) error {
	r := w.group.run
	if hit.Layer == nil {
		r.Warn(fault.Inputf(fault.Pos{}, "there is no cell and no particle there").Try("Click on an image, a slice, a surface or a particle."))
		return nil
	}
	edit, name := edits.Probe(r.Session().Plan, hit.Layer, hit.Cell)
	if !r.IsFixed() { // A job refuses the edit.
		r.Say("added the probe " + name)
		w.overlay.panel.ShowProbes()
	}
	return w.command(run.Edit{Edits: []tomldoc.Edit{edit}})
}

// addProfile plots the field that the line starts or ends on, or else the view's last.
func (w *window) addProfile(from, to engine.Hit) error {
	layers := slices.Concat(to.View.Plan.Layers, []*plan.Layer{to.Layer, from.Layer})
	for _, layer := range slices.Backward(layers) {
		if layer != nil && layer.Extent.Field != nil && !layer.Extent.Field.PerView() {
			return w.addLayers(to.View, edits.Ruler(from.Point, to.Point), edits.Profile(w.group.run.Session().Plan, layer, from.Point, to.Point))
		}
	}
	w.group.run.Warn(fault.Inputf(fault.Pos{}, "this view has no field to take a profile of").Try("Add an image, a slice or a volume first."))
	return nil
}

// addLayer adds one to the view that the panel is about.
func (w *window) addLayer(form panel.AddLayer) (err error) {
	p, view := w.group.run.Session().Plan, w.content.Views[w.overlay.gauges.model.Active]
	if edits.Lacks(p, schema.Form(form)) != "" { // The scene has changed since the menu was opened.
		return nil
	}
	data := edits.Data{Box: view.Pose().Data, Range: func(b *scene.Buffer) (low, high float64) {
		h, failure := w.content.Histogram(scene.Scalar{Buffer: b, Component: scene.ReadComponent(nil, b)})
		err = failure
		if h.Low > h.High {
			return 0, 1
		}
		return h.Low, h.High
	}}
	if !view.Camera.WantsFit() { // It has not measured the data, but looks at it.
		pose := view.Pose()
		reach := mgl64.Vec3{1, 1, 1}.Mul(pose.Half / 2)
		data.Box.Low, data.Box.High = pose.Target.Sub(reach), pose.Target.Add(reach)
	}
	table := edits.NewLayer(p, schema.Form(form), data)
	if err != nil {
		return err
	}
	return w.addLayers(view, table)
}
