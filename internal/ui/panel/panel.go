// Package panel lays out a window's controls: the bars above and below the picture, the panel beside it,
// and the dialogs. It changes nothing itself: it shows a Model, and gives back what the user asked for as actions.
package panel

import (
	"math"

	"tandem/internal/run"
	"tandem/internal/run/drafts"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

// These are sizes in the scene's pixels.
const (
	usualWidth, leastWidth = 300, 220
	barHeight              = 40
	margin                 = 14
	rowHeight              = 30
	labelWidth             = 84
)

// These are the tabs.
const (
	sceneTab = iota
	layersTab
	cameraTab
	dataTab
	logTab
)

// Panel holds the controls of one window. Only that window's thread may use it.
type Panel struct {
	ui.UI
	Visible bool
	Tool    Tool
	// Remote is for a browser's page, whose user may name no file on the machine that has the run.
	Remote bool

	model   *Model
	store   drafts.Store
	actions []any // These have been requested since the last Paint.
	wants   Wants

	width   float64 // The user has asked for this.
	tab     int
	folded  map[string]bool // These sections are closed.
	picture ui.Rect         // This is what the controls leave of the window.

	// pending has values that the user has set and the model does not have yet, by the name of their control.
	pending map[string][]float64
	colors  colorPicker
	layers  layersState
	camera  cameraState
	data    dataState
	log     logState
	hidden  string // The user has dismissed this problem.

	// offersReturn says that the controls have been hidden from the menu, perhaps by somebody who has no Tab key.
	offersReturn bool

	// dialog lays out the one that is open. It is nil if there is none.
	dialog  func()
	browser browser
	export  exportForm
}

// New makes a panel for a model, which must have been filled in before any other use.
func New(m *Model, visible bool, store drafts.Store) *Panel {
	p := &Panel{model: m, Visible: visible, store: store, width: usualWidth, folded: map[string]bool{performanceTitle: true}, pending: map[string][]float64{}}
	p.X = math.Inf(-1) // The cursor is on nothing until it first moves.
	return p
}

// Margins are what the controls take of a window of that width.
func (p *Panel) Margins(width float64, static bool) (m camera.Margins) {
	if !p.Visible {
		return m
	}
	m = camera.Margins{math.Round(max(leastWidth, min(p.width, width/2))), 0, barHeight, barHeight}
	if static {
		m[2] = 0
	}
	return m
}

// Wants is what the last Paint showed.
func (p *Panel) Wants() Wants { return p.wants }

// TakesKeys also knows of a dialog that has been opened since the last Paint.
func (p *Panel) TakesKeys() bool { return p.dialog != nil || p.UI.TakesKeys() }

// Paint handles the queued input, draws, and returns the actions that the user asked for.
func (p *Panel) Paint(painter ui.Painter) (actions []any) {
	if p.model.Settled && !p.Holding() || p.model.Fixed {
		clear(p.pending)
	}
	p.Run(painter, p.layOut)
	actions, p.actions = p.actions, nil
	return actions
}

func (p *Panel) layOut() {
	width, height := p.Size()
	whole, margins := ui.Rect{W: width, H: height}, p.Margins(width, p.model.Static)
	p.picture = whole.Less(margins)
	p.wants = Wants{Scene: p.model.Scene}
	p.Readout("Picture", p.picture, "")
	var crowded ui.Rect
	if p.Visible {
		p.offersReturn = false
		p.Within(p.picture, p.handles)
		p.topBar(whole.CutTop(margins[3]), margins[0])
		if margins[2] > 0 {
			p.bottomBar(whole.CutBottom(margins[2]), margins[0])
		}
		crowded = whole.CutLeft(margins[0])
		p.sidebar(crowded)
	}
	if !p.Visible && p.offersReturn {
		p.returnButton()
	}
	p.notices()
	switch {
	case p.model.Exporting != "":
		p.exportProgress()
	case p.dialog != nil:
		p.dialog()
	}
	hover := p.model.Hover
	if p.Modal() || !p.picture.Has(p.X, p.Y) {
		hover = nil
	}
	p.Tooltip(hover, crowded)
}

func (p *Panel) request(action any) { p.actions = append(p.actions, action) }

// edit requests changes of the scene's text. Those of one drag are undone together.
func (p *Panel) edit(edits ...tomldoc.Edit) { p.request(run.Edit{Edits: edits, Gesture: p.Gesture}) }

// view is the one that the tabs are about.
func (p *Panel) view() View { return p.model.Views[p.model.Active] }

// sidebar lays out the tabs, and the edge by which the panel is made wider.
func (p *Panel) sidebar(r ui.Rect) {
	p.Solid(r)
	p.Fill(r, 0, ui.BackgroundColor)
	edge := r.CutRight(1)
	p.Fill(edge, 0, ui.RuleColor)
	tabs := r.CutTop(36)
	p.Fill(ui.Rect{Y: tabs.Bottom() - 1, W: r.W, H: 1}, 0, ui.RuleColor)
	names := []string{sceneTab: "Scene", layersTab: "Layers", cameraTab: "Camera", dataTab: "Data", logTab: "Log"}
	p.tab = p.Tabs(tabs.Inset(4, 0), names, p.tab)
	contents := []func(*ui.Rect){sceneTab: p.sceneTab, layersTab: p.layersTab, cameraTab: p.cameraTab, dataTab: p.dataTab, logTab: p.logTab}[p.tab]
	p.Scroll(names[p.tab], r, p.tab == logTab, func(page *ui.Rect) {
		*page = page.Inset(margin, 0)
		page.CutTop(10)
		contents(page)
		page.CutTop(10)
	})

	grip := ui.Rect{X: edge.X - 1, Y: edge.Y, W: 6, H: edge.H}
	p.Solid(grip)
	drag := p.Dragged("Panel edge", grip, "")
	if drag.Moved && !drag.Began {
		p.width = p.X
	}
	if drag.Held || p.Over(grip) {
		p.Fill(edge.Inset(-1, 0), 0, ui.AccentColor)
	}
}

// section lays out a heading that a click folds, and then its contents unless it is folded.
func (p *Panel) section(page *ui.Rect, name string, contents func(page *ui.Rect)) {
	page.CutTop(6)
	r, ink, icon := page.CutTop(28), ui.DimTextColor, ui.ChevronIcon
	if p.Clicked(name, r, "") {
		p.folded[name] = !p.folded[name]
	}
	if p.Over(r) {
		ink = ui.TextColor
	}
	if p.folded[name] {
		icon = ui.OpensIcon
	}
	p.Icon(r.CutRight(14), icon, ink)
	p.heading(r, name, ink)
	if !p.folded[name] {
		contents(page)
	}
}

// heading writes a name with a rule after it.
func (p *Panel) heading(r ui.Rect, name string, ink ui.Color) {
	p.Label(r, name, 0, ink)
	r.CutLeft(p.Width(name, ui.FontSize) + 10)
	p.Fill(ui.Rect{X: r.X, Y: r.Middle(), W: r.W - 6, H: 1}, 0, ui.RuleColor)
}

// subheading is a heading that cannot be folded.
func (p *Panel) subheading(page *ui.Rect, name string) {
	page.CutTop(6)
	r := page.CutTop(28)
	r.W += 6
	p.heading(r, name, ui.DimTextColor)
}

// row takes a row for a label with its help, and returns the room for a control.
func (p *Panel) row(page *ui.Rect, label, help string) ui.Rect {
	r := page.CutTop(rowHeight).Inset(0, 3)
	name := r.CutLeft(min(labelWidth, r.W/3))
	p.Help(name, help)
	name.CutRight(4)
	p.Label(name, label, 0, ui.TextColor)
	return r
}

// chips lays out buttons that flow from line to line, and returns the one clicked, or -1.
func (p *Panel) chips(page *ui.Rect, names []string, chosen func(i int) bool) (clicked int) {
	var line ui.Rect
	clicked = -1
	for i, name := range names {
		width := min(p.ButtonWidth(name)-4, page.W)
		if width > line.W {
			line = page.CutTop(rowHeight).Inset(0, 3)
		}
		if p.Button(name+" preset", line.CutLeft(width), name, ui.StyleIf(chosen(i), ui.Chosen)) {
			clicked = i
		}
		line.CutLeft(6)
	}
	return clicked
}
