package panel

import (
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/run"
	"tandem/internal/ui"
)

const iconSide = 28

// topBar has the menu and the title over the panel, and the tools and the files over the picture.
func (p *Panel) topBar(r ui.Rect, panelWidth float64) {
	m := p.model
	p.Solid(r)
	p.Fill(r, 0, ui.BackgroundColor)
	p.Fill(r.CutBottom(1), 0, ui.RuleColor)
	r = r.Inset(6, 0).Centred(r.W-12, iconSide)
	left := r.CutLeft(panelWidth - 6)
	p.mainMenu(left.CutLeft(iconSide))
	if !p.Remote && p.IconButton("Scenes", left.CutLeft(iconSide), ui.ScenesIcon, "Scenes, recent files and unsaved work (B)", ui.Plain) {
		p.ShowBrowser()
	}
	p.title(left.Inset(8, 0))

	r.CutLeft(2)
	p.tools(&r)
	if r.W > 220 {
		if p.Button("Export", r.CutRight(68).Inset(0, 1), "Export", ui.Plain) {
			p.ShowExport()
		}
		r.CutRight(6)
	}
	if r.W > 110 && p.maySave() {
		button := r.CutRight(56).Inset(0, 1)
		if p.Button("Save", button, "Save", ui.StyleIf(m.Unsaved, ui.Primary)) {
			p.request(Save)
		}
		p.Help(button, "Keeps the edits, the camera and the state (Ctrl-S)")
		r.CutRight(4)
	}
	if p.IconButton("Redo", r.CutRight(iconSide), ui.RedoIcon, "Redo (Ctrl-Shift-Z)", ui.StyleIf(!m.CanRedo, ui.Disabled)) {
		p.request(run.Redo{})
	}
	if p.IconButton("Undo", r.CutRight(iconSide), ui.UndoIcon, "Undo (Ctrl-Z)", ui.StyleIf(!m.CanUndo, ui.Disabled)) {
		p.request(run.Undo{})
	}
	p.Readout("Mouse", r, p.mouseHint())
	if hint := p.mouseHint(); p.Width(hint, ui.FontSize) < r.W-24 {
		p.Label(r.Inset(12, 0), hint, 0, ui.DimTextColor)
	}
}

// maySave is false on a page if saving would need a name.
func (p *Panel) maySave() bool { return !p.Remote || !p.model.Untitled && !p.model.Fixed }

// title is followed by the name of the scene's file, and by a dot while there is unsaved work.
func (p *Panel) title(r ui.Rect) {
	text := p.Fit(p.model.Window.Title, ui.TitleSize, r.W-14)
	p.Text(text, ui.TitleSize, r.X, r.Middle(), 0, ui.TextColor)
	end := r.X + p.Width(text, ui.TitleSize)
	if file, room := p.model.Scene.File, r.X+r.W-end-24; p.model.Folder != "" && room > 30 {
		name := p.Fit(filepath.Base(file.Path), ui.SmallSize, room)
		p.Text(name, ui.SmallSize, end+9, r.Middle()+1.5, 0, ui.DimTextColor)
		if !p.Remote {
			p.Help(r, file.Path)
		}
		end += 9 + p.Width(name, ui.SmallSize)
	}
	if p.model.Unsaved {
		dot := ui.Around(ui.Point{end + 10, r.Middle() + 1}, 3)
		p.Fill(dot, 3, ui.MarkColor)
		p.Readout("Unsaved", dot, "")
		p.Help(r, "There is unsaved work")
	}
}

// toolInfo describes a tool.
type toolInfo struct {
	name string
	icon ui.Icon
	use  string
}

func (t Tool) info() toolInfo {
	return [...]toolInfo{
		MoveTool:    {"Move", ui.PointerIcon, "Move the camera, or act on the scene"},
		RulerTool:   {"Ruler", ui.RulerIcon, "Drag between two points to measure the distance"},
		ProfileTool: {"Profile", ui.ProfileIcon, "Drag across a field to plot its values along that line"},
		ProbeTool:   {"Probe", ui.ProbeIcon, "Click a cell or a particle to follow its value"},
		PivotTool:   {"Pivot", ui.PivotIcon, "Click the point that the camera is to orbit"},
	}[t]
}

func (p *Panel) tools(r *ui.Rect) {
	for tool := MoveTool; tool <= PivotTool; tool++ {
		info := tool.info()
		if p.IconButton(info.name+" tool", r.CutLeft(iconSide-2), info.icon, info.name+": "+strings.ToLower(info.use[:1])+info.use[1:], ui.StyleIf(p.Tool == tool, ui.Chosen)) {
			p.Tool = tool
		}
	}
}

// mouseHint says in one line what the mouse does now.
func (p *Panel) mouseHint() string {
	if p.Tool != MoveTool {
		return p.Tool.info().use
	}
	var words []string
	for _, row := range p.mouseActions() {
		words = append(words, row.Name+": "+row.Value)
	}
	return strings.Join(words, "   ·   ")
}

// mouseActions are the scene's own, if its kernels read the mouse, and otherwise the camera's.
func (p *Panel) mouseActions() (rows []Row) {
	if !p.model.Paints {
		if p.view().Pose.Flat {
			return []Row{{"Drag", "pan"}, {"Wheel", "zoom"}}
		}
		return []Row{{"Drag", "orbit"}, {"Right-drag", "pan"}, {"Wheel", "zoom"}}
	}
	for i, button := range []string{"Left", "Right", "Middle"} {
		if action := p.model.Scene.Mouse[i]; action != "" {
			rows = append(rows, Row{button, action})
		}
	}
	if rows == nil {
		rows = []Row{{"Drag", "act on the scene"}}
	}
	return append(rows, Row{"Alt-drag", "move the camera"})
}

// ToggleByMouse shows or hides the controls. Hidden, they leave a button that brings them back.
func (p *Panel) ToggleByMouse() {
	p.Visible = !p.Visible
	p.offersReturn = !p.Visible
}

// OffersReturn reports whether that button is shown.
func (p *Panel) OffersReturn() bool { return p.offersReturn }

func (p *Panel) returnButton() {
	r := ui.Rect{X: 6, Y: 6, W: iconSide, H: iconSide}
	p.Card(r)
	p.Solid(r)
	if p.IconButton("Show the controls", r, ui.MenuIcon, "Show the controls (Tab)", ui.Plain) {
		p.request(ToggleControls)
	}
}

// menuEntry is an item of the main menu, with what it does.
type menuEntry struct {
	ui.Item
	do func()
	// local says that a page has no such item.
	local bool
}

func (p *Panel) mainMenu(r ui.Rect) {
	ask := func(action any) func() { return func() { p.request(action) } }
	record := "Record the window"
	if p.model.Recording {
		record = "Stop recording"
	}
	entries := []menuEntry{
		{ui.Item{Name: "New…", Hint: "Ctrl-N"}, p.AskNew, true},
		{ui.Item{Name: "Open…", Hint: "Ctrl-O"}, p.AskOpen, true},
		{ui.Item{Name: "Add data…", Hint: "Ctrl-I"}, p.AskAddData, true},
		{ui.Item{Name: "Browse scenes", Hint: "B"}, p.ShowBrowser, true},
		{ui.Item{Name: "Save", Hint: "Ctrl-S", Ruled: true}, ask(Save), !p.maySave()},
		{ui.Item{Name: "Save As…", Hint: "Ctrl-Shift-S"}, p.AskSaveAs, true},
		{ui.Item{Name: "Export…", Hint: "Ctrl-E", Ruled: true}, p.ShowExport, false},
		{ui.Item{Name: "Screenshot", Hint: "S"}, ask(Screenshot), false},
		{ui.Item{Name: record, Hint: "V"}, ask(ToggleRecording), true},
		{ui.Item{Name: "Write a checkpoint", Hint: "K"}, ask(run.Checkpoint{}), false},
		{ui.Item{Name: "Larger interface", Hint: "Ctrl-plus", Ruled: true}, ask(Enlarge), false},
		{ui.Item{Name: "Smaller interface", Hint: "Ctrl-minus"}, ask(Shrink), false},
		{ui.Item{Name: "Hide the controls", Hint: "Tab"}, ask(ToggleControls), false},
		{ui.Item{Name: "Fullscreen", Hint: "F"}, ask(Fullscreen), false},
		{ui.Item{Name: "Keys and mouse", Hint: "?"}, p.ShowHelp, false},
		{ui.Item{Name: "Close", Hint: "Esc", Ruled: true}, ask(Close), true},
	}
	entries = slices.DeleteFunc(entries, func(entry menuEntry) bool { return p.Remote && entry.local })
	entries[0].Ruled = false
	chosen := p.Menu("Menu", r, p.IconButton("Menu", r, ui.MenuIcon, "Menu", ui.Plain), "", func() (items []ui.Item) {
		for _, entry := range entries {
			items = append(items, entry.Item)
		}
		return items
	})
	if chosen >= 0 {
		entries[chosen].do()
	}
}
