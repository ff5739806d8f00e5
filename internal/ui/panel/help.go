package panel

import (
	"cmp"
	"slices"

	"tandem/internal/ui"
)

// Keys lists what the keyboard does.
func Keys() []Row {
	return []Row{
		{"Space", "pause, or play on from here"},
		{"N, Right", "one step on"},
		{"Left", "one step back"},
		{"R", "start again from step 0"},
		{"Ctrl-Z", "undo; with Shift, or Ctrl-Y, redo"},
		{"C", "camera back to its start"},
		{"B", "browse scenes, recent files and unsaved work"},
		{"Ctrl-N", "new scene"},
		{"Ctrl-O", "open a scene, a data file or a checkpoint"},
		{"Ctrl-I", "add data to the scene"},
		{"Ctrl-S", "save the edits, the camera and the state; with Shift, Save As"},
		{"Ctrl-E", "export a picture, a figure or a video"},
		{"Ctrl-C", "copy the values under the cursor"},
		{"S, F12", "screenshot"},
		{"V", "record a video, or stop"},
		{"K", "checkpoint"},
		{"Tab", "show or hide the controls"},
		{"Ctrl-plus", "enlarge the interface; Ctrl-minus shrinks it, and Ctrl-0 resets it"},
		{"F, F11", "fullscreen"},
		{"?", "this list"},
		{"Esc", "close a message, a tool or else the window"},
		{"Ctrl-Q", "close the window"},
	}
}

// keys leaves out those that a page has no use for, or that its browser keeps.
func (p *Panel) keys() []Row {
	if !p.Remote {
		return Keys()
	}
	local := []string{"B", "Ctrl-N", "Ctrl-O", "Ctrl-I", "V", "Ctrl-plus", "Ctrl-Q"}
	other := map[string]Row{
		"Ctrl-S": {"Ctrl-S", "save the edits, the camera and the state, on the server"},
		"S, F12": {"S", "download a screenshot"},
		"F, F11": {"F", "fullscreen"},
		"Esc":    {"Esc", "close a message or a tool"},
	}
	var rows []Row
	for _, row := range Keys() {
		if !slices.Contains(local, row.Name) {
			rows = append(rows, cmp.Or(other[row.Name], row))
		}
	}
	return rows
}

// ShowHelp lists what the mouse does in this scene, and the keys.
func (p *Panel) ShowHelp() {
	p.dialog = func() {
		body := p.beginDialog("Keys and mouse", 560, 690)
		if p.Took(ui.Char) {
			p.dialog = nil
		}
		body.W += 12
		p.Scroll("Help", body, false, func(page *ui.Rect) {
			page.W -= 12
			list := func(rows []Row) {
				for _, row := range rows {
					r := page.CutTop(22)
					p.Readout(row.Name, r, row.Value)
					p.Label(r.CutLeft(76), row.Name, 1, ui.AccentColor)
					p.Label(r.Less([4]float64{14}), row.Value, 0, ui.TextColor)
				}
				page.CutTop(12)
			}
			list(p.mouseActions())
			list(p.keys())
		})
	}
}
