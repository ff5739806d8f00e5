// Package panel lays out a window's controls. It changes nothing itself: it shows a Model, and
// gives back what the user asked for as actions.
package panel

import (
	"fmt"
	"math"
	"time"

	"tandem/internal/curve"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
	"tandem/internal/ui/ticks"
)

// Width is the panel's width, in the scene's pixels.
const Width = 272

// Model is what the panel shows of a run at one moment. No other thread may change anything in it.
type Model struct {
	Scene  *plan.Plan
	Window *plan.Window
	Vars   formula.Vars
	Whole  map[string]bool // These params take only whole numbers.

	Paused, Unsaved bool
	Settled         bool // Every edit so far has taken effect, or been refused.
	Speed           float64
	Plots           map[string][]curve.Point   // These are each probe's recent values, against the number of the sample.
	Ranges          map[*plan.Layer][2]float64 // These are the automatic colour ranges.

	Rate    float64 // This is in frames a second.
	Frame   time.Duration
	Interop string
	Timings []Row
	Memory  []Row

	Problem string   // This error is shown over the picture.
	Note    string   // This short-lived message is shown at the bottom.
	Hover   []string // These lines describe the data under the cursor.
}

// Row is a line of a table.
type Row struct{ Name, Value string }

// These are the actions that Paint returns.
type (
	// Edits change the scene's text.
	Edits []tomldoc.Edit
	// Speed multiplies the steps per frame.
	Speed float64
	// Open switches to a built-in scene.
	Open string
	// Command is the action of one of the buttons at the top.
	Command int
)

// These are the commands, in the order of their buttons.
const (
	Play Command = iota // It pauses a run that is playing.
	Step
	Reset
	Save
)

// Panel holds the controls of one window. Only that window's thread may use it.
type Panel struct {
	ui.UI
	Visible bool
	Keys    bool // The list of keys is shown.

	model    *Model
	actions  []any           // These have been requested during the current Paint.
	expanded map[string]bool // These sections are open.
	// pending has the params' values that the user has set and the model does not have yet.
	pending map[string][]float64
	// picking names the colour param whose sliders are shown, and hsv is where they stand.
	picking string
	hsv     [3]float64
	scroll  float64
	y       float64 // The next row starts here.
}

const (
	margin           = 14
	performanceTitle = "Performance"
	lineHeight       = 18
	headerHeight     = 122
)

// New makes a panel.
func New(visible bool) *Panel {
	p := &Panel{Visible: visible, expanded: map[string]bool{"Parameters": true, "Layers": true, "Probes": true}, pending: map[string][]float64{}}
	p.X = math.Inf(-1) // The cursor is on nothing until it first moves.
	return p
}

// Shows reports which parts of the model are on show, so that the caller need gather only those.
func (p *Panel) Shows() (plots, ranges, figures bool) {
	return p.Visible && p.expanded["Probes"], p.Visible && p.expanded["Layers"], p.Visible && p.expanded[performanceTitle]
}

// Paint handles the queued input, draws, and returns the actions that the user asked for.
func (p *Panel) Paint(painter ui.Painter, m *Model) []any {
	p.model = m
	p.actions = nil
	if m.Settled && !p.Holding() {
		clear(p.pending)
	}
	p.Run(painter, func() {
		if p.Visible {
			p.sidebar()
		}
		p.notices()
	})
	return p.actions
}

func (p *Panel) request(action any) { p.actions = append(p.actions, action) }

// nextRow takes the next strip of the panel.
func (p *Panel) nextRow(height float64) ui.Rect {
	p.y += height
	return ui.Rect{X: margin, Y: p.y - height, W: Width - 2*margin, H: height}
}

// sidebar lays out the panel itself: a fixed header, and sections that scroll.
func (p *Panel) sidebar() {
	_, height := p.Size()
	p.Fill(ui.Rect{W: Width, H: height}, 0, ui.BackgroundColor)
	p.Fill(ui.Rect{X: Width - 1, W: 1, H: height}, 0, ui.ButtonColor)
	p.header()

	body := ui.Rect{Y: headerHeight, W: Width - 1, H: max(1, height-headerHeight-26)}
	p.Within(body)
	p.y = body.Y - p.scroll
	p.section("Parameters", p.params)
	if len(p.model.Window.Listed) > 0 {
		p.section("Layers", p.layers)
	}
	if len(p.model.Scene.Probes) > 0 {
		p.section("Probes", p.probes)
	}
	p.section(performanceTitle, p.performance)
	p.section("Scenes", p.scenes)
	content := p.y + p.scroll - body.Y
	p.scroll = max(0, min(p.scroll-48*p.Scrolled(body), content-body.H))
	if content > body.H {
		p.Fill(ui.Rect{X: Width - 6, Y: body.Y + body.H*p.scroll/content, W: 3, H: body.H * body.H / content}, 1.5, ui.HoverColor)
	}
	p.Within(ui.Rect{})
	p.Fill(ui.Rect{Y: body.Y + body.H, W: Width - 1, H: 1}, 0, ui.FieldColor)
	p.Text("Tab hides this panel", 11, margin, height-13, 0, ui.DimTextColor)
	p.Text("? lists the keys", 11, Width-margin, height-13, 1, ui.DimTextColor)
}

func (p *Panel) header() {
	m := p.model
	p.y = 10
	r := p.nextRow(24)
	p.Text(p.Fit(m.Window.Title, 17, r.W), 17, r.X, r.Middle(), 0, ui.TextColor)
	r = p.nextRow(20)
	if !m.Paused && m.Rate > 0 {
		p.Label(r, fmt.Sprintf("%.0f fps", m.Rate), 1, ui.DimTextColor)
		r.W -= p.Width("00000 fps", ui.FontSize)
	}
	p.Number(r, fmt.Sprintf("step %.0f,  t = %.5g", m.Vars[scene.StepSlot], m.Vars[scene.TimeSlot]), 0, ui.DimTextColor)
	p.y += 5
	p.commandButtons()
	p.y += 6
	p.speedSlider()
}

func (p *Panel) commandButtons() {
	labels := []string{Play: "Pause", Step: "Step", Reset: "Reset", Save: "Save"}
	if p.model.Paused {
		labels[Play] = "Play"
	}
	r := p.nextRow(26)
	for i, label := range labels {
		command := Command(i)
		highlighted := command == Play && p.model.Paused || command == Save && p.model.Unsaved
		if p.Button(fmt.Sprint("command ", i), r.Column(i, 4), label, highlighted) {
			p.request(command)
		}
	}
	if p.Over(r.Column(int(Save), 4)) {
		p.Tip = "Writes the changed values and the camera into the scene's file"
	}
}

// speedSlider sets the speed to a power of two.
func (p *Panel) speedSlider() {
	m := p.model
	r := p.nextRow(24)
	p.Label(r, "Speed", 0, ui.TextColor)
	const doublings = 4 // The slider goes this far each way from 1.
	if at, moved := p.Slider("speed", ui.Rect{X: r.X + 52, Y: r.Y, W: r.W - 96, H: r.H}, (math.Log2(m.Speed)/doublings+1)/2, nil); moved {
		p.request(Speed(math.Exp2(math.Round(doublings * (2*at - 1)))))
	}
	speed := fmt.Sprintf("%.0f×", m.Speed)
	if m.Speed < 1 {
		speed = fmt.Sprintf("1/%.0f×", 1/m.Speed)
	}
	p.Label(r, speed, 1, ui.TextColor)
}

// section lays out a heading that a click expands, and then its contents if it is expanded.
func (p *Panel) section(name string, contents func()) {
	p.Fill(ui.Rect{Y: p.y, W: Width - 1, H: 1}, 0, ui.ButtonColor)
	r := p.nextRow(32)
	color := ui.DimTextColor
	if p.Clicked(name, r) {
		p.expanded[name] = !p.expanded[name]
	}
	if p.Over(r) {
		color = ui.TextColor
	}
	p.Label(r, name, 0, color)
	if !p.expanded[name] {
		p.Text("►", 9, r.X+r.W, r.Middle(), 1, color)
		return
	}
	p.Text("▼", 9, r.X+r.W, r.Middle(), 1, color)
	contents()
	p.y += 8
}

// chips lays out buttons that flow from line to line, and returns the one clicked, or -1.
func (p *Panel) chips(id string, names []string, selected func(i int) bool) (clicked int) {
	var line ui.Rect
	clicked = -1
	for i, name := range names {
		width := min(p.Width(name, ui.FontSize)+18, Width-2*margin)
		if width > line.W {
			line = p.nextRow(28)
		}
		if p.Button(id+name, ui.Rect{X: line.X, Y: line.Y, W: width, H: 23}, name, selected(i)) {
			clicked = i
		}
		line.X += width + 5
		line.W -= width + 5
	}
	return clicked
}

func (p *Panel) scenes() {
	names := scene.Builtins()
	if i := p.chips("scene ", names, func(i int) bool { return p.model.Scene.File == scene.Builtin(names[i]) }); i >= 0 {
		p.request(Open(names[i]))
	}
	p.Label(p.nextRow(lineHeight), "Or drop a scene file on the window.", 0, ui.DimTextColor)
}

func (p *Panel) probes() {
	for _, probe := range p.model.Scene.ListedProbes() {
		r := p.nextRow(20)
		values := p.model.Plots[probe.Name]
		extent := curve.NoExtent()
		for _, v := range values {
			if !v.IsGap() {
				extent.Add(v.Y)
			}
		}
		low, high := extent.Low, extent.High
		digits := ticks.Digits(low, high, 0.1, 6) // With these, the number changes when its plot does.
		sample := probe.Value(p.model.Vars)
		value := shortNumber(sample.Float(), digits)
		if !sample.IsFloat() {
			value = sample.String()
		}
		p.Number(r, value, 1, ui.TextColor)
		r.W -= max(r.W/2, p.Width(value, ui.FontSize)+10)
		p.Label(r, probe.Name, 0, ui.TextColor)
		r = p.nextRow(34)
		p.Sparkline(r, values)
		if p.Over(r) && !extent.Empty() {
			p.Tip = fmt.Sprintf("From %s to %s, in the last %d samples", shortNumber(low, digits), shortNumber(high, digits), len(values))
		}
		p.y += 4
	}
}

func (p *Panel) performance() {
	table := func(rows []Row) {
		for i, row := range rows {
			r := p.nextRow(lineHeight + 1)
			color := ui.DimTextColor
			if i == 0 {
				color = ui.TextColor
			}
			p.Label(r, row.Value, 1, color)
			r.W -= p.Width(row.Value, ui.FontSize) + 10
			p.Label(r, row.Name, 0, color)
		}
		p.y += 6
	}
	table([]Row{{"Interop", p.model.Interop}})
	table(append([]Row{{"Frame", Milliseconds(p.model.Frame)}}, p.model.Timings...))
	table(p.model.Memory)
}

// Milliseconds prints a time for the panel.
func Milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
