package panel

import (
	"time"

	"tandem/compute"
	"tandem/internal/curve"
	"tandem/internal/engine"
	"tandem/internal/plan"
	"tandem/internal/run"
	"tandem/internal/run/drafts"
	"tandem/internal/run/history"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/schema"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

// Model is what the panel shows of a run at one moment. No other thread may change anything in it.
type Model struct {
	run.Status
	Scene  *plan.Plan
	Window *plan.Window
	Vars   formula.Vars
	Whole  map[string]bool // These params take only whole numbers.
	Stated *tomldoc.Node   // This is the scene as its files have it, without the edits.
	Folder string          // The scene's file lies here. It is empty for an untitled one.
	Static bool            // No step changes anything.
	Paints bool            // The mouse's buttons act on the simulation.

	First, Last int // The history reaches from one of these steps to the other.
	Marks       []history.Mark

	Views  []View
	Active int // The tabs are about this view, which the mouse was last pressed in.

	Plots  map[string][]curve.Point   // These are each probe's recent values, against the step.
	Ranges map[*plan.Layer][2]float64 // These are the automatic colour ranges.

	// These are what Wants has asked for.
	Histogram Histogram
	Table     Table

	Rate    float64 // This is in frames a second.
	Frame   time.Duration
	Interop string
	Timings []Row
	Memory  []Row

	Log     []string
	Note    string    // This short-lived message is shown at the bottom.
	Warning string    // This says why something was not done, until it is dismissed.
	Hover   []string  // These lines describe the data under the cursor.
	Band    *ui.Point // A line is being drawn from here to the cursor.

	Offer     *drafts.Draft // An earlier run has kept this work on the scene.
	Recording bool
	Exporting string // This file is being made.
	Progress  float64
}

// View is a view of the window, as it was last drawn.
type View struct {
	edits.Camera
	Pose camera.Pose
	Rect ui.Rect
}

// Row is a line of a table.
type Row struct{ Name, Value string }

// Histogram is that of one number of a buffer's elements.
type Histogram struct {
	Name      string
	Component scene.Component
	compute.Histogram
}

// Table is some elements of a buffer.
type Table struct {
	Name string
	Rows []engine.Row
}

// Wants says which parts of the model are on show, so that the window need gather only those.
type Wants struct {
	Scene *plan.Plan // The buffers are this plan's.

	Plots, Ranges, Figures, Log bool

	Histogram scene.Scalar // Its buffer is nil for none.
	// The table shows so many Rows of a buffer, from the First on.
	Table       *scene.Buffer
	First, Rows int
}

// Same compares histograms by name, since each painting makes the buffer of a struct's field anew.
func (w Wants) Same(other Wants) bool {
	if a, b := w.Histogram.Buffer, other.Histogram.Buffer; a != nil && b != nil && a.Name == b.Name {
		w.Histogram.Buffer = b
	}
	return w == other
}

// These are the actions that Paint returns, besides the run's own commands.
type (
	// Command is an action of the window that needs no more said.
	Command int
	// Aim edits the camera of a view, which then forgets how the user has moved it.
	Aim struct {
		View  int
		Edits []tomldoc.Edit
	}
	// AddLayer adds one of a type, with values that suit the data.
	AddLayer schema.Form
	// SaveAs saves the scene in a new file.
	SaveAs string
	// NewScene makes a folder with a scene to start from, and opens that.
	NewScene string
	// Export begins one.
	Export run.ExportSpec
	// Discard deletes unsaved work that an earlier run has kept.
	Discard drafts.Draft
)

// These are the commands.
const (
	TogglePlay Command = iota
	Save
	ResetCamera
	Screenshot
	ToggleRecording
	Fullscreen
	ToggleControls
	Enlarge
	Shrink
	DismissWarning
	DismissOffer
	CancelExport
	Close
)

// Tool is what the left button does in the picture.
type Tool int

// These are the tools.
const (
	MoveTool Tool = iota
	RulerTool
	ProfileTool
	ProbeTool
	PivotTool
)
