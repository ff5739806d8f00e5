package compute

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// FrameDrawn says that OpenGL has put a new frame of the view into the images of a post layer. What
// is derived from them is then out of date, even if nothing else has changed.
func (s *Simulation) FrameDrawn(view *View, post *plan.Post) {
	s.use(view)
	view.frames++
	for _, b := range post.Filled() {
		s.store(b).overwritten()
	}
}

// planPosts finds what is derived from drawn frames, and refuses whatever would need that before its frame is drawn.
func (s *Simulation) planPosts(errs *fault.List) {
	var filled []*scene.Buffer
	for _, post := range s.plan.Posts {
		filled = append(filled, post.Filled()...)
	}
	s.derived.afterFrame = s.following(filled...)
	if filled == nil {
		return
	}
	for _, post := range s.plan.Posts {
		s.checkPost(post, filled, errs)
	}
	s.checkDrawing(errs)
	for _, probe := range s.plan.Probes {
		needs := s.plan.BuffersRead(probe.Reads())
		if probe.Of.Buffer != nil {
			needs = append(needs, probe.Of.Whole())
		}
		errs.Add(s.CheckBeforeFrame("this probe", probe.Pos, needs...))
	}
	for _, param := range s.plan.Params {
		errs.Add(s.CheckBeforeFrame("this parameter", param.Pos, s.plan.BuffersRead(readsOf(param.Value))...))
	}
}

// following gives, by index, an entry for each of the sources and each buffer that is derived from one.
// The entry is the buffer itself or, for a private one, the scene's buffer through which it follows.
func (s *Simulation) following(sources ...*scene.Buffer) []*scene.Buffer {
	through := make([]*scene.Buffer, len(s.plan.Buffers))
	for _, b := range sources {
		through[b.Index] = b
	}
	for _, p := range s.derive {
		input := slices.IndexFunc(p.uses, func(b *scene.Buffer) bool { return through[b.Index] != nil })
		if input < 0 {
			continue
		}
		for _, b := range p.writes {
			if b.Private {
				through[b.Index] = through[p.uses[input].Index]
			} else {
				through[b.Index] = b
			}
		}
	}
	return through
}

// checkPost refuses a post layer whose images the derive passes use in the wrong way. Filled has those
// that OpenGL fills for any of the post layers.
func (s *Simulation) checkPost(post *plan.Post, filled []*scene.Buffer, errs *fault.List) {
	pos, own := post.Layer.Pos, post.Filled()
	for _, b := range own {
		if writer := s.firstWriter(b); writer >= 0 {
			at := s.derive[writer].Pos
			errs.Inputf(at, "this pass writes %s, which OpenGL fills for the post layer on %s", b.Name, pos.From(at)).
				Try("Only read it, through a read_only argument or a copy, and write to another image.")
		}
	}
	for _, b := range filled {
		if !slices.Contains(own, b) && s.following(b)[post.Picture.Index] != nil {
			errs.Inputf(pos, "%s depends on %s, which only another post layer has OpenGL fill", post.Picture.Name, b.Name).
				Try("Name %s in this layer too.", b.Name)
		}
	}
	// A pass with an error of its own may be the one that was meant to write it.
	isPartial := func(p *pass) bool { return p.partial }
	if !s.Derived(post.Picture) && !slices.ContainsFunc(s.derive[:len(s.plan.Scene.Derive)], isPartial) {
		errs.Inputf(pos, "no [[derive]] pass writes %s, the picture of this post layer", post.Picture.Name).
			Try("Add one whose kernel takes `write_only image2d_t %s`.", post.Picture.Name)
	}
}

// checkDrawing refuses a layer, a camera or a light that depends on the frame that it helps to draw.
func (s *Simulation) checkDrawing(errs *fault.List) {
	for _, layer := range s.plan.Layers {
		errs.Add(s.checkLayer(layer))
	}
	checkValues := func(what string, reads []formula.Read) {
		for i, read := range reads {
			errs.Add(s.CheckBeforeFrame(what, s.plan.DeviceValues[read.Source].Pos, s.plan.BuffersRead(reads[i:i+1])...))
		}
	}
	checkValues("the light", s.plan.Light.Reads)
	for _, w := range s.plan.Windows {
		for _, view := range w.Views {
			checkValues("the camera", view.Camera.Reads)
			for _, work := range view.Work {
				if !work.ServesAll { // What serves all layers reads only what they do, and they are told.
					errs.Add(s.checkLayer(work))
				}
			}
		}
	}
}

func (s *Simulation) checkLayer(layer *plan.Layer) error {
	needs := slices.Concat(layer.Draws, layer.Late, layer.Ranges, s.plan.BuffersRead(layer.Reads))
	for _, series := range layer.Series {
		if series.Picked != nil {
			needs = append(needs, series.Picked)
		}
	}
	return s.CheckBeforeFrame("this layer", layer.Pos, needs...)
}

// CheckBeforeFrame refuses something that needs buffers at a time when no frame has been drawn for them.
func (s *Simulation) CheckBeforeFrame(what string, pos fault.Pos, needs ...*scene.Buffer) error {
	for _, b := range needs {
		if through := s.derived.afterFrame[b.Index]; through != nil {
			return fault.Inputf(pos, "%s needs %s, which comes from the drawn frame of a post layer", what, through.Name).
				Try("That is known only after drawing, so only [[derive]] passes that lead to the post layer's picture may use it.")
		}
	}
	return nil
}
