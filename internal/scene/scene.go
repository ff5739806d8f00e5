// Package scene turns a TOML file into a checked scene: params, buffers, passes, probes, layers,
// windows and tests as the file declares them, each with its place in the file.
//
// It knows no GPU, and nothing of how the work is done. That is for package plan.
package scene

import (
	"io"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Scene is what a scene file declares. Once it has been planned it does not change, so any thread
// may read it. What changes during a run is in a formula.Vars.
type Scene struct {
	File               File
	Title, Description string
	Program            Program
	Params             []*Param  // Each comes after those that it depends on.
	Buffers            []*Buffer // These are the entries of [buffers] and [images].

	// These are the four stages.
	Init, Prepare, Step, Derive []*Pass

	Migrations []*Migration

	Layers  []*Layer
	Light   Light
	Windows []*Window // There is at least one.
	Probes  []*Probe  // Each comes after those that it depends on.
	Tests   []*Test
	Presets []Preset
	Notes   []*Note

	// Requirements are those that use value() or a probe, which a run checks when it starts or resumes. The others have been met.
	Requirements []*Requirement

	// Mouse says what the left, the right and the middle button do, in the author's words.
	Mouse [3]string
	// NamesClock says that an expression of the scene names step or time.
	NamesClock bool
	// StatesDT says that the file, a setting or the times of a series give dt. Otherwise time only counts the steps.
	StatesDT bool

	// Text is the file as it was read, with what it inherits and without Options.Edits.
	Text string
	// Files are all the files that the scene was read from.
	Files []File
	// These are the texts of init and prepare, of step, and of the probes, in a normal form.
	// A reload compares them to learn what has changed.
	StartText, StepText, ProbeText string
	// DrawingText is the same for the layers, the views, their cameras and the notes.
	DrawingText string

	DT, StepsPerFrame *formula.Formula

	// End is the scene's own until, at which any run is complete. Goal is that of --until or of the
	// running test, which the run fails without. Each is nil if there is none.
	End, Goal *Condition

	// Playback is nil unless a buffer's frame is the step.
	Playback *Playback

	// DeviceValues are what the Reads of the scene's formulas refer to.
	DeviceValues []*DeviceValue

	start  formula.Vars // These are the variables as they are when a run starts.
	loader *loader      // It holds the scene's names and errors, for Reader.

	// Each definition comes after those that it depends on. The varying ones follow the clock, the mouse or the view.
	definitions, varying []definition
}

// These are the slots of the built-in values in formula.Vars.
const (
	StepSlot      = 0
	TimeSlot      = 1
	MouseSlot     = 2
	MouseMoveSlot = 5
	ButtonsSlot   = 8
	WindowSlot    = 9
	CameraSlot    = 11
	ScaleSlot     = 27 // It holds the device pixels in one of the scene's pixels: 2 on a HiDPI screen.
	PictureSlot   = 28 // It holds the whole picture's size in the scene's pixels.
	LensSlot      = 30 // Its layout is in kernels/engine/view.h.
	CursorSlot    = 46 // It holds the cursor while picking, from -1 to 1 along each axis.

	// A scene's own code sees the whole picture, through WindowSlot and CameraSlot. Tandem draws that
	// in one tile or in several, and its own kernels see only the tile, through these and LensSlot.
	TileSlot       = 48 // It holds the tile's size in device pixels.
	CornerSlot     = 50 // It holds the tile's bottom left corner in the picture.
	TileCameraSlot = 52

	WorldSlot = 68 // It holds the origin and the unit in which Tandem's own kernels draw; see plan.World.

	PictureLensSlot = 72 // It holds the built-in value lens, which starts with eye; see kernels/tandem/camera.h.

	DeepSlot = 88 // It holds 1, or 0 in a flat view.
	SunSlot  = 89 // It holds the direction towards the light, in the camera's space.
	UpSlot   = 92 // It holds the camera's up, in the world.
	// LowestSlot holds the height of the fitted data. The floor may lie there, and its shade must follow when it moves.
	LowestSlot = 95
	// Each shadow map has ShadowSlots from here on: the light's camera and lens, and its texels in a device pixel.
	ShadowSlot  = 96
	ShadowSlots = 33
	ShadowMaps  = 2

	PointerSlot = ShadowSlot + ShadowMaps*ShadowSlots // It holds Shadertoy's iMouse; see camera.Pointer.

	builtinSlots = PointerSlot + 4

	// ViewSlots is the number of slots, from WindowSlot on, of which each view has its own.
	ViewSlots = builtinSlots - WindowSlot
)

// NewVars returns the variables as they are when a run starts.
func (s *Scene) NewVars() formula.Vars { return slices.Clone(s.start) }

// VarsWith returns NewVars as they would be if p had other values, which are given as Param.Stored has them.
func (s *Scene) VarsWith(p *Param, values []float64) formula.Vars {
	vars := s.NewVars()
	copy(p.Stored(vars), values)
	for _, d := range s.definitions {
		if d.Slot > p.variable.Slot { // Only what is defined after p can depend on it.
			d.store(vars)
		}
	}
	return vars
}

// TypicalVars returns NewVars for a view of a usual size, so that window-sized buffers can be compared.
func (s *Scene) TypicalVars() formula.Vars {
	vars := s.NewVars()
	vars[WindowSlot], vars[WindowSlot+1] = 1920, 1080
	vars[TileSlot], vars[TileSlot+1] = 1920, 1080
	s.Update(vars)
	return vars
}

// TypicalLen returns the number of b's elements. It is exact unless b is window-sized.
func (s *Scene) TypicalLen(b *Buffer) float64 {
	if b.PerView() {
		return b.Len().Value(s.TypicalVars())
	}
	return b.Len().Value(s.start)
}

// Update recomputes the params and sizes that depend on built-in values. Call it after changing one of those.
func (s *Scene) Update(vars formula.Vars) {
	for _, d := range s.varying {
		d.store(vars)
	}
}

// Setting is a NAME=VALUE from a flag or a test.
type Setting struct {
	Name  string    `json:"name"`
	Value string    `json:"value"`
	Pos   fault.Pos `json:"-"`
}

// Options are what a run adds to the file.
type Options struct {
	// These are the flags --set, --load, --columns and --read.
	Set, Load, Columns, Read []Setting
	// Until is the flag --until. Its Name is empty without it.
	Until Setting
	// Test is the test that is being run, if any. Its set and load apply unless a flag overrides them.
	Test *Test
	// Edits are made to the file's text before it is read.
	Edits []tomldoc.Edit

	// Log, if set, gets the warnings about data files, both in Load and whenever the files are read.
	Log io.Writer

	// Files, if set, keeps the data files that have been opened from one reading of a scene to the next.
	Files *data.Cache

	// Digest, if set, sums up the contents of a data file. A file that is saved again unchanged is
	// then known to be the same.
	Digest func(path string) string

	// Measure, if set, gives the layout of a struct that the sources define, or Unmeasured if it has no device.
	// If they have none of that name, it gives the names of the others.
	Measure func(sources []*Source, name string) (layout *elem.Struct, others []string, err error)

	Live bool // The scene runs in a window.
	CPU  bool // The device is a CPU.

	// Sizes says which of their values the params take.
	Sizes Sizes

	// LargestGroup is the built-in value largest_group. Zero stands for a desktop GPU's.
	LargestGroup int
}
