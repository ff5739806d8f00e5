package engine

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene/camera"
)

// Sync catches up with the session's scene, in which views may have been added, removed or moved.
// A camera that the scene states as before stays where the user left it.
func (w *Window) Sync() error {
	if planned := w.spec().Plan; planned != w.Plan {
		return w.replan(planned)
	}
	return nil
}

// replan gives the window the views of a plan. It has them all even after an error.
func (w *Window) replan(planned *plan.Window) error {
	views, left := matchViews(w.Views, planned.Views)
	for _, v := range left {
		v.close()
	}
	var errs fault.List
	for i, view := range planned.Views {
		if views[i] == nil {
			views[i] = w.newView(view)
		}
		errs.Add(views[i].replan(view))
	}
	w.Plan = planned
	w.Views = views
	errs.Add(w.arrange()) // The views need their buffers even if a shader has failed.
	return errs.Err()
}

// matchViews finds the earlier view that each planned one carries on, or nil, and those that are left
// over. Views have no names, so each takes the one that is most like it.
func matchViews(earlier []*View, planned []*plan.View) (matched, left []*View) {
	matched, left = make([]*View, len(planned)), slices.Clone(earlier)
	for _, alike := range []func(a, b *plan.View) bool{
		func(a, b *plan.View) bool { return sameLayers(a, b) && sameCamera(a, b) },
		sameLayers,
		func(_, _ *plan.View) bool { return true },
	} {
		for i, view := range planned {
			found := slices.IndexFunc(left, func(v *View) bool { return alike(v.Plan, view) })
			if matched[i] == nil && found >= 0 {
				matched[i] = left[found]
				left = slices.Delete(left, found, found+1)
			}
		}
	}
	return matched, left
}

func sameLayers(a, b *plan.View) bool {
	return slices.EqualFunc(a.Listed, b.Listed, func(p, q *plan.Layer) bool { return p.Name == q.Name })
}

func sameCamera(a, b *plan.View) bool { return a.Camera.Source == b.Camera.Source }

// replan has the view show a version of itself from the session's present scene. It must be placed next.
func (v *View) replan(planned *plan.View) error {
	s := v.session
	if v.renderer != nil {
		v.renderer.Keep()
	}
	fresh := camera.New(planned)
	if sameCamera(planned, v.Plan) && !v.otherScene {
		fresh.Inherit(v.Camera)
	}
	v.fitted = v.fitted && sameCamera(planned, v.Plan) && sameLayers(planned, v.Plan) && fresh.WantsFit() == v.Camera.WantsFit()
	v.otherScene = false
	v.Camera = fresh
	v.Plan = planned
	v.state = s.Sim.InheritView(v.state, planned)
	v.findNeeds()
	if v.renderer == nil {
		return nil
	}
	return v.renderer.Replan(s.Plan, planned)
}
