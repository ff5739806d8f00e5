package panel

import (
	"time"

	"tandem/internal/run"
	"tandem/internal/ui"
)

// notices lays out what goes over the picture: errors at the top, and passing news at the bottom.
func (p *Panel) notices() {
	m := p.model
	free := p.picture
	if width, height := p.Size(); free.W < 200 {
		free = ui.Rect{W: width, H: height}
	}
	free = free.Inset(12, 12)
	if m.Problem == "" {
		p.hidden = ""
	}
	if m.Problem != p.hidden && p.alarm(&free, "Problem", m.Problem) {
		p.hidden = m.Problem
	}
	if m.Warning != "" && p.alarm(&free, "Warning", m.Warning) {
		p.request(DismissWarning)
	}
	if m.Offer != nil {
		p.offer(&free)
	}
	if m.Recording {
		badge := free.CutTop(26)
		badge = badge.CutRight(104)
		p.Card(badge)
		p.Readout("Recording", badge, "")
		p.Fill(ui.Around(ui.Point{badge.X + 15, badge.Middle()}, 4), 4, ui.AlarmColor)
		p.Label(badge.Less([4]float64{27}), "Recording", 0, ui.TextColor)
	}
	if m.Note != "" {
		lines := p.Wrap(m.Note, free.W-20)
		box := p.BoxFor(lines)
		box = free.CutBottom(box.H).Centred(box.W, box.H)
		p.Card(box)
		p.Readout("Note", box, m.Note)
		p.Paragraph(box.Inset(10, 5), lines, ui.TextColor)
	}
}

// Dismiss takes away the first of the tool, the warning and the problem that is there, as Esc does. It reports false if none is.
func (p *Panel) Dismiss() bool {
	switch m := p.model; {
	case p.Tool != MoveTool:
		p.Tool = MoveTool
	case m.Warning != "":
		p.request(DismissWarning)
	case m.Problem != "" && m.Problem != p.hidden:
		p.hidden = m.Problem
	default:
		return false
	}
	return true
}

// alarm shows an error, and reports whether the user has closed it.
func (p *Panel) alarm(free *ui.Rect, name, text string) (closed bool) {
	lines := p.Wrap(text, free.W-44)
	if most := max(2, int(free.H/2/ui.LineHeight)); len(lines) > most {
		lines = append(lines[:most-1], "… the log has the rest")
	}
	box := free.CutTop(p.BoxFor(lines).H)
	free.CutTop(8)
	p.Fill(box, 7, ui.ErrorColor)
	p.Readout(name, box, text)
	button := ui.Rect{X: box.X + box.W - 27, Y: box.Y + 2, W: 24, H: 24}
	p.Solid(button)
	p.Paragraph(box.Inset(10, 5), lines, ui.TextColor)
	return p.IconButton("Close "+name, button, ui.CloseIcon, "Close (Esc)", ui.Plain)
}

// offer asks whether to go on with work that an earlier run has kept.
func (p *Panel) offer(free *ui.Rect) {
	draft := *p.model.Offer
	text := "There is unsaved work from " + When(draft.Changed) + "."
	const buttons = 180
	isWide := free.W > p.Width(text, ui.FontSize)+buttons+40
	box := free.CutTop(map[bool]float64{true: 42, false: 84}[isWide])
	if isWide {
		box = box.Centred(float64(int(p.Width(text, ui.FontSize)))+buttons+40, box.H)
	}
	free.CutTop(8)
	p.Card(box)
	p.Solid(box)
	box = box.Inset(12, 8)
	r := box
	r = r.CutBottom(26)
	if p.IconButton("Not now", r.CutRight(26), ui.CloseIcon, "Not now. The scene browser still has it", ui.Plain) {
		p.request(DismissOffer)
	}
	r.CutRight(6)
	if p.Button("Discard", r.CutRight(70), "Discard", ui.Plain) {
		p.request(Discard(draft))
	}
	r.CutRight(6)
	if p.Button("Restore", r.CutRight(72), "Restore", ui.Primary) {
		p.request(run.Restore{Draft: draft})
	}
	if isWide {
		p.Label(r, text, 0, ui.TextColor)
	} else {
		p.Prose(&box, text, ui.TextColor)
	}
}

// When words a time in the past.
func When(t time.Time) string {
	if t = t.Local(); t.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return "today, " + t.Format("15:04")
	}
	return t.Format("2 January 2006, 15:04")
}
