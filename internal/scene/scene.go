// Package scene turns a TOML file into a checked plan: buffers, passes, layers and probes,
// each with its place in the file. It knows no GPU.
//
// What Tandem computes for itself (probes, colour ranges, heavy layers) is in the plan too,
// as private buffers and derive passes, so that one executor runs everything.
package scene

import (
	"io"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Scene is a plan. It does not change after Load; what changes in a run is in formula.Vars.
type Scene struct {
	File               File
	Title, Description string
	Program            Program
	Params             []*Param  // each after those that it depends on
	Buffers            []*Buffer // and images

	Init, Prepare, Step, Derive []*Pass

	Layers  []*Layer
	Light   Light
	Windows []*Window // at least one
	Probes  []*Probe  // each after those that it depends on
	Tests   []*Test

	Presets []Preset
	Alarms  *Buffer // see Buffer.Watch; nil if no buffer has one

	// For a reload: the files that it was read from, and its passes and probes in a form that compares.
	Files               []File
	StartText, StepText string
	ProbeText           string

	DT, StepsPerFrame *formula.Formula

	start   formula.Vars
	varying []*Param // the params that follow the clock, the mouse or the view
}

// The slots of the built-in values in formula.Vars.
const (
	StepSlot      = 0
	TimeSlot      = 1
	MouseSlot     = 2
	MouseMoveSlot = 5
	ButtonsSlot   = 8
	WindowSlot    = 9
	CameraSlot    = 11
	ScaleSlot     = 27 // the picture's pixels per pixel of the scene: 2 on a HiDPI screen
	PictureSlot   = 28 // the whole picture's size in the scene's pixels, of which the view may be one tile
	LensSlot      = 30 // see kernels/engine/view.h
	CursorSlot    = 46 // -1 to 1 each way, while picking
	builtinSlots  = 48

	ViewSlots = builtinSlots - WindowSlot // each view has its own of these
)

// NewVars gives the variables as they are when a run starts.
func (s *Scene) NewVars() formula.Vars { return slices.Clone(s.start) }

// VarsWith are NewVars as they would be if p had other values.
func (s *Scene) VarsWith(p *Param, values []float64) formula.Vars {
	vars := s.NewVars()
	copy(p.Slots(vars), values)
	for _, later := range s.Params[slices.Index(s.Params, p)+1:] { // a param follows those that it uses
		later.store(vars)
	}
	return vars
}

// Update recomputes the params that depend on built-in values, after one of those changed.
func (s *Scene) Update(vars formula.Vars) {
	for _, p := range s.varying {
		p.store(vars)
	}
}

// Drawn reports, by buffer, whether OpenGL reads it, or may after a swap.
func (s *Scene) Drawn() []bool {
	drawn := make([]bool, len(s.Buffers))
	for _, layer := range s.Layers {
		for _, b := range layer.Draws {
			drawn[b.Index] = true
		}
	}
	s.AddSwapped(drawn)
	return drawn
}

// AddSwapped adds, to a set of buffers by index, those that swaps may put in their places.
func (s *Scene) AddSwapped(set []bool) {
	for grew := true; grew; {
		grew = false
		walk(slices.Concat(s.Init, s.Prepare, s.Step, s.Derive), func(p *Pass) {
			if pair, ok := p.Action.(Swap); ok && set[pair[0].Index] != set[pair[1].Index] {
				set[pair[0].Index], set[pair[1].Index], grew = true, true, true
			}
		})
	}
}

// Setting is a NAME=VALUE from a flag or a test.
type Setting struct {
	Name, Value string
	Pos         fault.Pos
}

// Options are what a run adds to the file.
type Options struct {
	Set, Load, Columns, Read []Setting
	Test                     *Test // whose set and load apply, beneath the flags

	Edits []tomldoc.Edit // made to the file's text before it is read

	Log io.Writer // for warnings about data files, now and when they are read; nil for none

	Layers map[string]LayerType
	Live   bool // in a window
	CPU    bool // on a CPU device
	Blind  bool // nothing is drawn, so layers are checked but add no work
}
