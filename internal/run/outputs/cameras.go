package outputs

import (
	"fmt"
	"maps"

	"tandem/internal/files/checkpoint"
	"tandem/internal/files/output"
)

// keepCamera has a video or a series that goes on keep the fits of its first picture. A camera that
// was fitted again would jump. A new one is fitted to what it shows.
func (s *Set) keepCamera(window int, t target) {
	if s.lastStop == nil {
		return
	}
	continuesVideo := t.video != nil && t.video.Continues()
	continuesSeries := t.pattern.Numbered() && output.IsFile(t.pattern.Path(s.lastStop.Number))
	if !continuesVideo && !continuesSeries {
		return
	}
	for i, view := range t.window.Views {
		if fit, kept := s.lastStop.Cameras[t.cameraKey(window, i)]; kept {
			view.KeepFit(fit)
		}
	}
}

// cameras are the fits for a checkpoint. A window that this run does not draw keeps its fits only
// at the same stop, since after one more its pictures cannot go on.
func (s *Set) cameras() map[string]checkpoint.Fit {
	fits := map[string]checkpoint.Fit{}
	if s.lastStop != nil && s.lastStop.Step == s.session.Steps() {
		maps.Copy(fits, s.lastStop.Cameras)
	}
	for window, t := range s.pictures.targets {
		for i, view := range t.window.Views {
			if fit, matters := view.Fit(); matters {
				fits[t.cameraKey(window, i)] = fit
			}
		}
	}
	return fits
}

// cameraKey names a view's camera in a checkpoint; see checkpoint.Stop.
func (t target) cameraKey(window, view int) string {
	if len(t.window.Views) == 1 {
		return fmt.Sprint(window)
	}
	return fmt.Sprintf("%d.%d", window, view)
}
