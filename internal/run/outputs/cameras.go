package outputs

import (
	"maps"

	"tandem/internal/files/checkpoint"
	"tandem/internal/files/output"
)

// keepCamera has a video or a series that goes on keep the fit of its first picture. A camera that
// was fitted again would jump. A new one is fitted to what it shows.
func (s *Set) keepCamera(window int, t target) {
	if s.lastStop == nil {
		return
	}
	fit, kept := s.lastStop.Cameras[window]
	continuesVideo := t.video != nil && t.video.Continues()
	continuesSeries := t.pattern.Numbered() && output.IsFile(t.pattern.Path(s.lastStop.Number))
	if kept && (continuesVideo || continuesSeries) {
		t.view.KeepFit(fit)
	}
}

// cameras are the fits for a checkpoint. A window that this run does not draw keeps its fit only
// at the same stop, since after one more its pictures cannot go on.
func (s *Set) cameras() map[int]checkpoint.Fit {
	fits := map[int]checkpoint.Fit{}
	if s.lastStop != nil && s.lastStop.Step == s.session.Steps() {
		maps.Copy(fits, s.lastStop.Cameras)
	}
	for window, t := range s.pictures.targets {
		if fit, matters := t.view.Fit(); matters {
			fits[window] = fit
		}
	}
	return fits
}
