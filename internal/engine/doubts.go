package engine

import "fmt"

// SayDoubts warns of what is allowed in the scene, and is seldom meant.
func (s *Session) SayDoubts() {
	if doubts := s.sim.Doubts(); doubts != nil {
		fmt.Fprintln(s.machine.Log, doubts)
	}
	if s.gl != nil && s.job.Test == 0 && len(s.Scene.Layers) == 0 {
		fmt.Fprintf(s.machine.Log, "%s: warning: the scene has no layers, so its picture is blank\n"+
			"  Add [[layers]], as with type = \"image\" and source = \"u\", or type = \"points\" and position = \"pos\".\n", s.Scene.File)
	}
}
