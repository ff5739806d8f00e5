package panel

import "tandem/internal/ui"

// beginDialog dims the window, and draws a card of at most that size with a title. It returns the room
// under the title, and closes the dialog if the user asks for that.
func (p *Panel) beginDialog(title string, width, height float64) ui.Rect {
	body := p.dialogCard(title, width, height)
	button := ui.Rect{X: body.X + body.W - 22, Y: body.Y - 34, W: iconSide, H: iconSide}
	if p.IconButton("Close dialog", button, ui.CloseIcon, "Close (Esc)", ui.Plain) || p.Took(ui.Cancel) {
		p.dialog = nil
	}
	return body
}

func (p *Panel) dialogCard(title string, width, height float64) ui.Rect {
	p.Raise()
	p.Tip = ""
	w, h := p.Size()
	whole := ui.Rect{W: w, H: h}
	p.Fill(whole, 0, ui.Color{0, 0, 0, 0.6})
	card := whole.Centred(min(width, w-16), min(height, h-16))
	p.Card(card)
	p.Readout("Dialog", card, title)
	card = card.Less([4]float64{16, 16, 12, 6})
	head := card.CutTop(40)
	p.Text(p.Fit(title, ui.TitleSize, head.W-30), ui.TitleSize, head.X, head.Middle(), 0, ui.TextColor)
	return card
}

// dialogButtons puts Cancel and a button that goes on at the bottom of a dialog, and reports a click on the second.
func (p *Panel) dialogButtons(body *ui.Rect, verb string) (confirmed bool) {
	r := body.CutBottom(28)
	body.CutBottom(10)
	confirmed = p.Button(verb, r.CutRight(max(84, p.ButtonWidth(verb))), verb, ui.Primary)
	r.CutRight(8)
	if p.Button("Cancel", r.CutRight(84), "Cancel", ui.Plain) {
		p.dialog = nil
	}
	return confirmed
}

// confirm asks a question, and does something if the answer is yes.
func (p *Panel) confirm(title, question, verb string, yes func()) {
	p.dialog = func() {
		body := p.beginDialog(title, 440, 170)
		confirmed := p.dialogButtons(&body, verb)
		p.Prose(&body, question, ui.TextColor)
		if confirmed {
			p.dialog = nil
			yes()
		}
	}
}
