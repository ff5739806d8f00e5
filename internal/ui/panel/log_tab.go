package panel

import (
	"strings"

	"tandem/internal/ui"
)

// logState keeps the log's lines as they have been wrapped, since a log has too many to wrap for each frame.
type logState struct {
	width   float64
	wrapped map[string][]string
}

func (p *Panel) logTab(page *ui.Rect) {
	s, log := &p.log, p.model.Log
	p.wants.Log = true
	if s.width != page.W || len(s.wrapped) > 4*len(log)+100 {
		*s = logState{page.W, map[string][]string{}}
	}
	top := *page
	for _, line := range log {
		if s.wrapped[line] == nil {
			s.wrapped[line] = p.Wrap(line, page.W)
		}
		ink := ui.TextColor
		if strings.HasPrefix(line, "  ") { // It is the remedy of the message above it.
			ink = ui.DimTextColor
		}
		p.Paragraph(page.CutTop(float64(len(s.wrapped[line]))*ui.LineHeight+3), s.wrapped[line], ink)
	}
	if len(log) == 0 {
		p.Prose(page, "Warnings, errors and what kernels print will be shown here.", ui.DimTextColor)
		return
	}
	if p.Lists {
		p.Readout("Log", top.CutTop(page.Y-top.Y), strings.Join(log, "\n"))
	}
	page.CutTop(6)
	r := page.CutTop(24)
	if p.Button("Copy log", r.CutLeft(p.ButtonWidth("Copy")), "Copy", ui.Plain) {
		p.Copied = strings.Join(log, "\n") + "\n"
	}
}
