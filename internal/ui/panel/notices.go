package panel

import (
	"strings"

	"tandem/internal/ui"
)

// Keys lists what the keyboard and the mouse do.
func Keys() []Row {
	return []Row{
		{"drag", "orbit, or pan a flat view (with Alt where the scene reads the mouse)"},
		{"right-drag", "pan; so does Shift-drag"},
		{"wheel", "zoom"},
		{"Space", "pause"},
		{"N, Right", "one step"},
		{"R", "reset"},
		{"C", "camera back to its start"},
		{"S, F12", "screenshot"},
		{"V", "record a video, or stop"},
		{"K", "checkpoint"},
		{"Ctrl-S", "save the changed values and the camera"},
		{"Tab", "show or hide the panel"},
		{"F, F11", "fullscreen"},
		{"?", "this list"},
		{"Esc", "close"},
	}
}

const padding = 10

// notices lays out what goes over the picture: an error, a short-lived note, the list of keys and a tooltip.
func (p *Panel) notices() {
	width, height := p.Size()
	free := ui.Rect{W: width, H: height}
	if p.Visible && width > 2*Width {
		free.X, free.W = Width, width-Width
	}
	free = free.Inset(12, 12)
	if p.model.Problem != "" {
		lines := p.Wrap(p.model.Problem, free.W-2*padding)
		if most := max(2, int(free.H/2/lineHeight)); len(lines) > most {
			lines = append(lines[:most-1], "… the terminal has the rest")
		}
		box := p.boxFor(lines)
		p.card(ui.Rect{X: free.X, Y: free.Y, W: free.W, H: box.H}, lines, ui.ErrorColor)
	}
	if p.model.Note != "" {
		lines := p.Wrap(p.model.Note, free.W-2*padding)
		box := p.boxFor(lines)
		box.X, box.Y = free.X+(free.W-box.W)/2, free.Y+free.H-box.H
		p.card(box, lines, ui.BackgroundColor)
	}
	if p.Keys {
		p.keyList(free)
	}
	p.tooltip()
}

// tooltip shows the help of the control under the cursor, or else the data under it.
func (p *Panel) tooltip() {
	lines := p.model.Hover
	if p.Tip != "" {
		lines = p.Wrap(p.Tip, 260)
	}
	if lines == nil || p.Holding() {
		return
	}
	width, height := p.Size()
	box := p.boxFor(lines)
	box.X, box.Y = max(0, min(p.X+16, width-box.W-4)), p.Y+18
	if p.Tip != "" && width > 2*Width {
		box.X, box.Y = Width+6, p.Y-box.H/2 // Beside the panel, it hides no control.
	} else if box.Y+box.H > height {
		box.Y = p.Y - 10 - box.H
	}
	p.card(box, lines, ui.BackgroundColor)
}

// boxFor returns a rectangle at the origin that is large enough for a card with these lines.
func (p *Panel) boxFor(lines []string) (box ui.Rect) {
	for _, line := range lines {
		box.W = max(box.W, p.Width(strings.TrimRight(line, " "), ui.FontSize)+2*padding)
	}
	box.H = float64(len(lines))*lineHeight + padding
	return box
}

// card draws lines of text in a box with a border.
func (p *Panel) card(box ui.Rect, lines []string, color ui.Color) {
	p.Fill(box.Inset(-1, -1), 7, ui.HoverColor)
	p.Fill(box, 6, color)
	for i, line := range lines {
		p.Text(line, ui.FontSize, box.X+padding, box.Y+padding/2+(float64(i)+0.5)*lineHeight, 0, ui.TextColor)
	}
}

// keyList draws the list of keys in the middle of the free area.
func (p *Panel) keyList(free ui.Rect) {
	const keyWidth, rowHeight = 76, 22
	rows := Keys()
	box := ui.Rect{W: min(free.W, 510), H: float64(len(rows))*rowHeight + 2*padding}
	box.X, box.Y = free.X+(free.W-box.W)/2, free.Y+max(0, free.H-box.H)/2
	p.card(box, nil, ui.BackgroundColor)
	for i, row := range rows {
		r := ui.Rect{X: box.X + padding, Y: box.Y + padding + float64(i)*rowHeight, W: keyWidth - 12, H: rowHeight}
		p.Label(r, row.Name, 1, ui.AccentColor)
		r.X += keyWidth
		r.W = box.W - keyWidth - 2*padding
		p.Label(r, row.Value, 0, ui.TextColor)
	}
}
