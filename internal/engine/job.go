// Package engine joins a scene's two halves: the simulation in OpenCL and its views in OpenGL.
// Windows, pictures and tests all go through it.
package engine

import (
	"io"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/render"
)

// Job is a scene and all that a run adds to it. As JSON it is enough to run it again.
type Job struct {
	File               scene.File
	Set, Load, Columns []scene.Setting
	Reading            []scene.Setting // of --read
	Test               int             // the [[tests]] entry that it runs, from 1; 0 for none
	Size               [2]int          // of every view; zero for the scene's own
	Supersample        int             // 0 for a window, which is never cut into tiles
	Edits              []tomldoc.Edit  // the panel's, not yet saved
	Resume             string          // a checkpoint to start from; see Resuming
	Live               bool
	Blind              bool // nothing is drawn
	AllWindows         bool // else only the first, or the test's
}

// Read loads the scene as it is on a GPU. Like plan.Load, it may give a scene with its error.
func (j Job) Read() (*plan.Plan, error) { return j.read(false, nil) }

// Files are those that the scene is read from, as far as can be told without OpenCL.
func (j Job) Files() []scene.File {
	plan, _ := j.Read() // one with errors still names its files
	if plan == nil {
		return []scene.File{j.File}
	}
	return filesOf(plan)
}

func (j Job) read(cpu bool, log io.Writer) (*plan.Plan, error) {
	options := plan.Options{
		Options: scene.Options{Set: j.Set, Load: j.Load, Columns: j.Columns, Read: j.Reading, Edits: j.Edits, Log: log, Live: j.Live, CPU: cpu},
		Layers:  render.LayerTypes(),
		Blind:   j.Blind,
	}
	s, err := plan.Load(j.File, options)
	if err != nil || j.Test == 0 {
		return s, err
	}
	if j.Test > len(s.Tests) {
		return nil, fault.Inputf(fault.Pos{File: j.File.String()}, "there is no test %d", j.Test).Try("The file has changed during the run: run it again.")
	}
	options.Test = s.Tests[j.Test-1]
	return plan.Load(j.File, options)
}

// Viewports are the views that the job starts with.
func (j Job) Viewports(s *plan.Plan, fallback [2]int) []Viewport {
	windows, size := s.Windows, j.Size
	if j.Test > 0 {
		test := s.Tests[j.Test-1]
		windows, size = windows[test.Window:], test.Size
	}
	if !j.AllWindows {
		windows = windows[:1]
	}
	all := make([]Viewport, len(windows))
	for i, w := range windows {
		all[i].Window, all[i].Supersample = w, j.Supersample
		for _, choice := range [][2]int{fallback, w.Size, size} {
			if choice[0] != 0 {
				all[i].Size = choice
			}
		}
	}
	return all
}
