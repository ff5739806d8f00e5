// Package panel lays out a window's controls. It changes nothing itself: it shows a Model, and
// gives back what the user asked for as actions.
package panel

import (
	"fmt"
	"math"
	"time"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

// Width is the panel's, in the scene's pixels.
const Width = 272

// Model is a moment of the run. Nothing in it is shared with another thread that changes it.
type Model struct {
	Scene  *plan.Plan
	Window *plan.Window
	Vars   formula.Vars
	Whole  map[string]bool // the params that take only whole numbers

	Paused, Unsaved bool
	Settled         bool // every edit so far has taken effect, or been refused
	Speed           float64
	Plots           map[string][]float64       // by probe
	Ranges          map[*plan.Layer][2]float64 // the automatic ones

	Rate    float64 // frames a second
	Frame   time.Duration
	Interop string
	Timings []Row
	Memory  []Row

	Problem, Note string
	Hover         []string
}

// Row is a line of a table.
type Row struct{ Name, Value string }

// The actions.
type (
	// Edits change the scene's text.
	Edits []tomldoc.Edit
	// Speed multiplies the steps per frame.
	Speed float64
	// Open switches to a built-in scene.
	Open string
	// Command is one of those below.
	Command int
)

// The commands.
const (
	Play Command = iota // or pause
	Step
	Reset
	Save
)

// Panel is one window's. It is for that window's thread.
type Panel struct {
	ui.UI
	Visible, Keys bool

	m       *Model
	actions []any
	open    map[string]bool
	pending map[string][]float64 // values on their way to the model
	picking string               // the colour whose sliders are out
	hsv     [3]float64
	scroll  float64
	y       float64 // of the next row
}

const (
	margin       = 14
	performance  = "Performance"
	lineHeight   = 18
	headerHeight = 122
)

// New makes a panel.
func New(visible bool) *Panel {
	p := &Panel{Visible: visible, open: map[string]bool{"Parameters": true, "Layers": true, "Probes": true}, pending: map[string][]float64{}}
	p.X = math.Inf(-1)
	return p
}

// Shows reports whether the model needs its plots and ranges, and its performance figures.
func (p *Panel) Shows() (plots, ranges, figures bool) {
	return p.Visible && p.open["Probes"], p.Visible && p.open["Layers"], p.Visible && p.open[performance]
}

// Paint handles the queued input, draws, and gives the actions.
func (p *Panel) Paint(painter ui.Painter, m *Model) []any {
	if p.m, p.actions = m, nil; m.Settled && !p.Holding() {
		clear(p.pending)
	}
	p.Run(painter, func() {
		if p.Visible {
			p.side()
		}
		p.notices()
	})
	return p.actions
}

func (p *Panel) do(action any) { p.actions = append(p.actions, action) }

// row takes the next strip of the panel.
func (p *Panel) row(height float64) ui.Rect {
	p.y += height
	return ui.Rect{X: margin, Y: p.y - height, W: Width - 2*margin, H: height}
}

func (p *Panel) side() {
	_, height := p.Size()
	p.Fill(ui.Rect{W: Width, H: height}, 0, ui.Backdrop)
	p.Fill(ui.Rect{X: Width - 1, W: 1, H: height}, 0, ui.Raised)
	p.header()

	body := ui.Rect{Y: headerHeight, W: Width - 1, H: max(1, height-headerHeight-26)}
	p.Within(body)
	p.y = body.Y - p.scroll
	p.section("Parameters", p.params)
	if len(p.m.Window.Listed) > 0 {
		p.section("Layers", p.layers)
	}
	if len(p.m.Scene.Probes) > 0 {
		p.section("Probes", p.probes)
	}
	p.section(performance, p.figures)
	p.section("Scenes", p.scenes)
	content := p.y + p.scroll - body.Y
	if p.scroll = max(0, min(p.scroll-48*p.Scrolled(body), content-body.H)); content > body.H {
		p.Fill(ui.Rect{X: Width - 6, Y: body.Y + body.H*p.scroll/content, W: 3, H: body.H * body.H / content}, 1.5, ui.Lit)
	}
	p.Within(ui.Rect{})
	p.Fill(ui.Rect{Y: body.Y + body.H, W: Width - 1, H: 1}, 0, ui.Well)
	p.Text("Tab hides this panel", 11, margin, height-13, 0, ui.Faint)
	p.Text("? lists the keys", 11, Width-margin, height-13, 1, ui.Faint)
}

func (p *Panel) header() {
	m := p.m
	p.y = 10
	r := p.row(24)
	p.Text(p.Fit(m.Window.Title, 17, r.W), 17, r.X, r.Middle(), 0, ui.Ink)
	r = p.row(20)
	p.Label(r, fmt.Sprintf("step %.0f,  t = %.5g", m.Vars[scene.StepSlot], m.Vars[scene.TimeSlot]), 0, ui.Faint)
	if !m.Paused && m.Rate > 0 {
		p.Label(r, fmt.Sprintf("%.0f fps", m.Rate), 1, ui.Faint)
	}
	p.y += 5
	r = p.row(26)
	for i, name := range []string{map[bool]string{false: "Pause", true: "Play"}[m.Paused], "Step", "Reset", "Save"} {
		if p.Button(fmt.Sprint("command ", i), r.Column(i, 4), name, Command(i) == Play && m.Paused || Command(i) == Save && m.Unsaved) {
			p.do(Command(i))
		}
	}
	if p.Over(r.Column(int(Save), 4)) {
		p.Tip = "Writes the changed values and the camera into the scene's file"
	}
	p.y += 6
	r = p.row(24)
	p.Label(r, "Speed", 0, ui.Ink)
	const doublings = 4
	if at, moved := p.Slider("speed", ui.Rect{X: r.X + 52, Y: r.Y, W: r.W - 96, H: r.H}, (math.Log2(m.Speed)/doublings+1)/2, nil); moved {
		p.do(Speed(math.Exp2(math.Round(doublings * (2*at - 1)))))
	}
	speed := fmt.Sprintf("%.0f×", m.Speed)
	if m.Speed < 1 {
		speed = fmt.Sprintf("1/%.0f×", 1/m.Speed)
	}
	p.Label(r, speed, 1, ui.Ink)
}

func (p *Panel) section(name string, contents func()) {
	p.Fill(ui.Rect{Y: p.y, W: Width - 1, H: 1}, 0, ui.Raised)
	r, color := p.row(32), ui.Faint
	if p.Clicked(name, r) {
		p.open[name] = !p.open[name]
	}
	if p.Over(r) {
		color = ui.Ink
	}
	p.Label(r, name, 0, color)
	if p.Text(map[bool]string{true: "▼", false: "►"}[p.open[name]], 9, r.X+r.W, r.Middle(), 1, color); p.open[name] {
		contents()
		p.y += 8
	}
}

// chips lays out buttons that flow from line to line, and gives the one clicked, or -1.
func (p *Panel) chips(id string, names []string, chosen func(i int) bool) (clicked int) {
	var line ui.Rect
	clicked = -1
	for i, name := range names {
		width := min(p.Width(name, ui.FontSize)+18, Width-2*margin)
		if width > line.W {
			line = p.row(28)
		}
		if p.Button(id+name, ui.Rect{X: line.X, Y: line.Y, W: width, H: 23}, name, chosen(i)) {
			clicked = i
		}
		line.X, line.W = line.X+width+5, line.W-width-5
	}
	return clicked
}

func (p *Panel) scenes() {
	names := scene.Builtins()
	if i := p.chips("scene ", names, func(i int) bool { return p.m.Scene.File == scene.Builtin(names[i]) }); i >= 0 {
		p.do(Open(names[i]))
	}
	p.Label(p.row(lineHeight), "Or drop a scene file on the window.", 0, ui.Faint)
}

func (p *Panel) probes() {
	for _, probe := range p.m.Scene.ListedProbes() {
		r, values := p.row(20), p.m.Plots[probe.Name]
		p.Label(r.Column(0, 2), probe.Name, 0, ui.Ink)
		p.Label(r.Column(1, 2), fmt.Sprintf("%.6g", probe.Value(p.m.Vars)), 1, ui.Ink)
		low, high := math.Inf(1), math.Inf(-1)
		for _, v := range values {
			low, high = min(low, v), max(high, v)
		}
		r = p.row(34)
		if p.Plot(r, values, low, high); p.Over(r) && values != nil {
			p.Tip = fmt.Sprintf("From %.6g to %.6g, in the last %d samples", low, high, len(values))
		}
		p.y += 4
	}
}

func (p *Panel) figures() {
	table := func(rows []Row) {
		for i, row := range rows {
			r, color := p.row(lineHeight+1), ui.Faint
			if i == 0 {
				color = ui.Ink
			}
			p.Label(r, row.Value, 1, color)
			r.W -= p.Width(row.Value, ui.FontSize) + 10
			p.Label(r, row.Name, 0, color)
		}
		p.y += 6
	}
	table([]Row{{"Interop", p.m.Interop}})
	table(append([]Row{{"Frame", Milliseconds(p.m.Frame)}}, p.m.Timings...))
	table(p.m.Memory)
}

// Milliseconds prints a time for the panel.
func Milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
