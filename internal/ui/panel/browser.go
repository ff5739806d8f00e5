package panel

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"path/filepath"

	"tandem/docs/gallery"
	"tandem/internal/fault"
	"tandem/internal/files/picture"
	"tandem/internal/run"
	"tandem/internal/run/drafts"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

// browser is what the scene browser offers.
type browser struct {
	cards  []card
	drafts []drafts.Draft
	recent []drafts.Recent
	listed int // So many of the drafts are shown.
}

// card is a built-in scene.
type card struct {
	name, title, description string
	picture                  *image.NRGBA
}

func readCard(name string) card {
	text, _ := scene.Builtin(name).Read() // The name is that of a file in the binary.
	root := tomldoc.Parse(name, string(text), new(fault.List))
	c := card{name: name, title: root.Get("title").Text(name), description: root.Get("description").Text("")}
	if file, err := gallery.FS.Open(name + ".png"); err == nil {
		defer file.Close()
		c.picture, _ = picture.Read(file) // A card does without a picture.
	}
	return c
}

// ShowBrowser opens the scene browser.
func (p *Panel) ShowBrowser() {
	if p.refusesFiles() {
		return
	}
	b := &p.browser
	if b.cards == nil {
		for _, name := range scene.Builtins() {
			b.cards = append(b.cards, readCard(name))
		}
	}
	b.drafts, b.recent = p.store.List(), p.store.Recent()
	b.listed = max(b.listed, 4)
	p.dialog = p.browse
}

func (p *Panel) browse() {
	width, height := p.Size()
	body := p.beginDialog("Scenes", min(max(width-80, 520), 1180), max(height-60, 400))
	head := ui.Rect{X: body.X, Y: body.Y - 33, W: body.W - 34, H: 26}
	if p.Button("Open", head.CutRight(72), "Open…", ui.Plain) {
		p.AskOpen()
	}
	head.CutRight(6)
	if p.Button("New", head.CutRight(72), "New…", ui.Plain) {
		p.AskNew()
	}
	body.W += 14
	p.Scroll("Browser", body, false, func(page *ui.Rect) {
		page.W -= 14
		p.draftRows(page)
		p.recentRows(page)
		p.subheading(page, "Built in")
		p.cards(page)
	})
}

// open closes the dialog, and has the run open something.
func (p *Panel) open(command run.Command) {
	p.dialog = nil
	p.request(command)
}

// fileRow lays out a name with a remark, and reports a click.
func (p *Panel) fileRow(r ui.Rect, name, text, remark string) bool {
	if p.Over(r) {
		p.Fill(r, 5, ui.HoverColor)
	}
	inner := r.Inset(6, 0)
	p.Icon(inner.CutLeft(16), ui.FileIcon, ui.DimTextColor)
	inner.CutLeft(8)
	p.Label(inner.CutLeft(min(inner.W, p.Width(text, ui.FontSize)+14)), text, 0, ui.TextColor)
	p.Label(inner, remark, 0, ui.DimTextColor)
	return p.Clicked(name, r, remark)
}

func (p *Panel) draftRows(page *ui.Rect) {
	b := &p.browser
	if len(b.drafts) > 0 {
		p.subheading(page, "Unsaved work")
	}
	for _, d := range b.drafts[:min(b.listed, len(b.drafts))] {
		r := page.CutTop(28)
		if p.IconButton("Discard "+d.Title, r.CutRight(28), ui.CloseIcon, "Discard this work", ui.Plain) {
			p.confirm("Discard the work?", "The unsaved work on "+d.Title+" from "+When(d.Changed)+" will be deleted.", "Discard", func() {
				p.store.Discard(d.ID)
				p.request(DismissOffer)
				p.ShowBrowser()
			})
		}
		if p.fileRow(r, "Restore "+d.Title, d.Title, When(d.Changed)+"   ·   "+cmp.Or(d.Path(), "built in")) {
			p.open(run.Restore{Draft: d})
		}
	}
	if more := len(b.drafts) - b.listed; more > 0 {
		r := page.CutTop(30).Inset(0, 3)
		if p.Button("All unsaved work", r.CutLeft(120), fmt.Sprintf("Show %d more", more), ui.Plain) {
			b.listed = len(b.drafts)
		}
	}
}

func (p *Panel) recentRows(page *ui.Rect) {
	if len(p.browser.recent) > 0 {
		p.subheading(page, "Recent")
	}
	for _, file := range p.browser.recent {
		r, name := page.CutTop(28), filepath.Base(file.Path)
		remark := filepath.Dir(file.Path)
		if file.Description != "" {
			remark += "   ·   " + file.Description
		}
		if p.fileRow(r, "Recent "+name, name, remark) {
			p.open(run.OpenPaths{Paths: []string{file.Path}})
		}
	}
}

func (p *Panel) cards(page *ui.Rect) {
	const leastWidth, gap, textHeight = 200, 16, 86
	across := max(1, int((page.W+gap)/(leastWidth+gap)))
	width := math.Floor((page.W+gap)/float64(across) - gap)
	height := math.Round(width * 9 / 16)
	page.CutTop(6)
	var line ui.Rect
	for i, c := range p.browser.cards {
		if i%across == 0 {
			line = page.CutTop(height + textHeight)
		}
		r := line.CutLeft(width)
		line.CutLeft(gap)
		r.CutBottom(8)
		if p.Clicked("Scene "+c.name, r, c.description) {
			p.open(run.Open{File: scene.Builtin(c.name)})
		}
		if !p.Shows(r) {
			continue
		}
		ink, lit := ui.TextColor, p.Over(r)
		frame := r.CutTop(height)
		if lit {
			ink = ui.AccentColor
			p.Fill(frame.Inset(-2, -2), 2, ink)
		}
		if c.picture != nil {
			p.Picture(frame, c.picture)
		}
		p.Label(r.CutTop(26), c.title, 0, ink)
		lines := p.Wrap(c.description, r.W*ui.FontSize/12)
		for _, text := range lines[:min(len(lines), 3)] {
			row := r.CutTop(16)
			p.Text(text, 12, row.X, row.Middle(), 0, ui.DimTextColor)
		}
	}
}
