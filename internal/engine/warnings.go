package engine

import (
	"fmt"

	"tandem/render"
)

// PrintWarnings warns of what is allowed in the scene, and is seldom meant.
func (s *Session) PrintWarnings() {
	if warnings := s.Sim.Warnings(); warnings != nil {
		fmt.Fprintln(s.machine.Log, warnings)
	}
	if !s.job.Blind {
		if warnings := render.TextWarnings(s.Plan.Layers); warnings != nil {
			fmt.Fprintln(s.machine.Log, warnings)
		}
	}
	// A served run has OpenGL in case somebody looks, and a script may never do so.
	if s.gl != nil && s.job.Test == 0 && (s.job.Live || !s.job.Served) && len(s.Plan.Layers) == 0 {
		fmt.Fprintf(s.machine.Log, "%s: warning: the scene has no layers, so its picture is blank\n"+
			"  Add [[layers]], as with type = \"image\" and source = \"u\", or type = \"points\" and position = \"pos\".\n", s.Plan.File)
	}
}
