package panel

import "tandem/internal/ui"

// Notice says why there is no run to show, and offers what can be done.
type Notice struct {
	Title, Cause, Advice string
	// Buttons go from right to left. Enter chooses the first, and Esc the last.
	Buttons []string
}

// Message lays out a notice as all of a window.
type Message struct {
	ui.UI
	Notice
}

// Paint handles the queued input, draws, and returns the button that has been chosen, or "".
func (m *Message) Paint(painter ui.Painter) (chosen string) {
	m.Run(painter, func() {
		width, height := m.Size()
		r := ui.Rect{W: width, H: height}
		m.Fill(r, 0, ui.BackgroundColor)
		r = r.Inset(24, 18)
		head := r.CutTop(36)
		m.Text(m.Title, 18, head.X, head.Middle(), 0, ui.TextColor)

		buttons := r.CutBottom(30)
		for i, name := range m.Buttons {
			if m.Button(name, buttons.CutRight(max(84, m.ButtonWidth(name))), name, ui.StyleIf(i == 0, ui.Primary)) {
				chosen = name
			}
			buttons.CutRight(8)
		}
		if m.Button("Copy", buttons.CutLeft(64), "Copy", ui.Plain) {
			m.Copied = m.Cause
		}
		if m.Took(ui.Enter) {
			chosen = m.Buttons[0]
		}
		if m.Took(ui.Cancel) {
			chosen = m.Buttons[len(m.Buttons)-1]
		}

		r.CutBottom(14)
		m.Prose(&r, m.Advice, ui.DimTextColor)
		r.CutTop(12)
		m.Fill(r, 6, ui.SunkenColor)
		m.Scroll("Message", r.Inset(0, 10), false, func(page *ui.Rect) {
			*page = page.Inset(14, 0)
			m.Readout("Message", m.Prose(page, m.Cause, ui.TextColor), m.Cause)
		})
	})
	return chosen
}
