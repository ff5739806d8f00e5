package panel

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/engine"
	"tandem/internal/scene"
	"tandem/internal/ui"
)

// dataState is what the Data tab remembers.
type dataState struct {
	buffer string
	number int // The histogram is of this one of the buffer's numbers.
	// The table is scrolled by so many rows and pixels.
	first, left float64
}

// column is one number of each element.
type column struct {
	scene.Scalar
	title string
}

// columnsOf lists those of the table, and then the lengths of its vectors.
func columnsOf(b *scene.Buffer) (stored, lengths []column) {
	for _, part := range engine.Columns(b) {
		name := strings.TrimPrefix(strings.TrimPrefix(part.Name, b.Name), ".")
		for i := range part.Type.Width {
			lane := fmt.Sprintf("s%x", i)
			if part.Type.Width <= 4 {
				lane = "xyzw"[i : i+1]
			}
			if part.Type.Width == 1 {
				lane = ""
			}
			stored = append(stored, column{scene.Scalar{Buffer: part, Component: scene.Component(i)}, cmp.Or(strings.Trim(name+"."+lane, "."), "value")})
		}
		if part.Type.Width > 1 {
			lengths = append(lengths, column{scene.Scalar{Buffer: part, Component: scene.Length}, strings.TrimSpace(name + " length")})
		}
	}
	return stored, lengths
}

func (p *Panel) dataTab(page *ui.Rect) {
	s, d := p.model.Scene, &p.data
	buffers := s.Scene.Buffers
	if len(buffers) == 0 {
		p.Prose(page, "This scene has no buffers.", ui.DimTextColor)
		return
	}
	b := buffers[max(0, slices.IndexFunc(buffers, func(b *scene.Buffer) bool { return b.Name == d.buffer }))]
	chosen := p.Choice("Buffer", p.row(page, "buffer", "Any of the scene's buffers and images, drawn or not."), ui.Value{Shown: b.Name}, func() (items []ui.Item) {
		for _, other := range buffers {
			items = append(items, ui.Item{Name: other.Name, Hint: strings.TrimSuffix(other.Kind(), " buffer")})
		}
		return items
	})
	if chosen >= 0 {
		*d = dataState{buffer: buffers[chosen].Name}
		b = buffers[chosen]
	}
	p.readArray(page, b)
	stored, lengths := columnsOf(b)
	p.dataHistogram(page, slices.Concat(lengths, stored))
	p.dataTable(page, b, stored)
}

func (p *Panel) dataHistogram(page *ui.Rect, numbers []column) {
	d := &p.data
	if len(numbers) == 0 {
		return
	}
	d.number = min(d.number, len(numbers)-1)
	if len(numbers) > 1 {
		chosen := p.Choice("Histogram of", p.row(page, "histogram", "Its heights are logarithmic."), ui.Value{Shown: numbers[d.number].title}, func() (items []ui.Item) {
			for _, n := range numbers {
				items = append(items, ui.Item{Name: n.title})
			}
			return items
		})
		if chosen >= 0 {
			d.number = chosen
		}
	}
	page.CutTop(6)
	box, labels, of := page.CutTop(76), page.CutTop(22), numbers[d.number].Scalar
	p.Fill(box, 4, ui.SunkenColor)
	h, known := p.histogramOf(of)
	if !known {
		if h.Name == of.Name && h.Component == of.Component {
			p.Label(box, "No value is finite", 0.5, ui.DimTextColor)
		}
		return
	}
	c := chart{box.Inset(6, 6), p.edgeOf(h, of, 0), p.edgeOf(h, of, len(h.Counts))}
	p.bars(c, h, of, ui.AccentColor)
	c.low, c.high = h.Low, h.High
	p.ends(labels, c)
	p.Readout("Histogram", box, fmt.Sprint(h.Low, " ", h.High, " ", h.Counts))
}

const (
	tableRow, tableText = 19, 12
	leastRows           = 6
)

// dataTable takes the rest of the tab, and asks only for the rows that it has room for.
func (p *Panel) dataTable(page *ui.Rect, b *scene.Buffer, columns []column) {
	d, total := &p.data, b.Len().Value(p.model.Vars)
	p.tableTools(page, b, columns)
	rows := max(leastRows, int((page.H-10-ui.ScrollbarWidth)/tableRow)-1)
	r := page.CutTop(float64(rows+1)*tableRow + ui.ScrollbarWidth)
	r.W += ui.ScrollbarWidth
	across := r.CutBottom(ui.ScrollbarWidth)
	d.first = max(0, min(d.first-3*p.Scrolled(r), total-float64(rows)))
	d.first = p.Scrollbar("Table scrollbar", r.CutRight(ui.ScrollbarWidth).Less([4]float64{3: tableRow}), d.first, float64(rows), total)
	p.wants.Table, p.wants.First, p.wants.Rows = b, int(math.Round(d.first)), rows

	var shown []engine.Row
	if p.model.Table.Name == b.Name {
		shown = p.model.Table.Rows
	}
	cellWidth, valueWidth := 30.0, 44.0
	for _, row := range shown {
		cellWidth = max(cellWidth, math.Ceil(p.Width(row.Cell, tableText))+10)
	}
	if columns != nil && columns[0].ReadsAsReal() {
		valueWidth = 86 // The width must not follow the values, which change.
	}
	for _, c := range columns {
		valueWidth = max(valueWidth, p.Width(c.title, tableText)+10, 5.5*float64(2*c.Type.Scalar.Size()+2)*1.3)
	}
	cells := r.CutLeft(cellWidth)
	valueWidth = max(valueWidth, r.W/float64(max(len(columns), 1)))
	d.left = p.Scrollbar("Columns scrollbar", across.Less([4]float64{cellWidth, ui.ScrollbarWidth}), d.left, r.W+0.5, valueWidth*float64(len(columns)))
	p.Fill(ui.Rect{X: cells.X, Y: r.Y + tableRow - 1, W: cells.W + r.W, H: 1}, 0, ui.RuleColor)
	for i, row := range shown[:min(len(shown), rows)] {
		y := r.Y + (float64(i)+1.5)*tableRow
		p.Text(row.Cell, tableText, cells.X, y, 0, ui.DimTextColor)
		p.Readout("Row "+row.Cell, ui.Rect{X: cells.X, Y: y - tableRow/2, W: cells.W + r.W, H: tableRow}, strings.Join(row.Values, " "))
	}
	p.Within(r, func() {
		for k, c := range columns {
			right := r.X - d.left + float64(k+1)*valueWidth
			if right < r.X || right-valueWidth > r.X+r.W {
				continue
			}
			p.Text(c.title, tableText, right, r.Y+tableRow/2-1, 1, ui.DimTextColor)
			for i, row := range shown[:min(len(shown), rows)] {
				if k < len(row.Values) {
					p.Text(row.Values[k], tableText, right, r.Y+(float64(i)+1.5)*tableRow, 1, ui.TextColor)
				}
			}
		}
	})
}

// tableTools has the size of the buffer, a field that goes to a cell, and a button that copies the rows in sight.
func (p *Panel) tableTools(page *ui.Rect, b *scene.Buffer, columns []column) {
	axes := b.Axes(p.model.Vars)
	slices.Reverse(axes)
	var sizes []string
	for _, n := range axes {
		sizes = append(sizes, strconv.Itoa(n))
	}
	r := page.CutTop(rowHeight+4).Inset(0, 5)
	if p.Button("Copy rows", r.CutRight(52), "Copy", ui.Plain) {
		lines := []string{"cell"}
		for _, c := range columns {
			lines[0] += "\t" + c.title
		}
		for _, row := range p.model.Table.Rows {
			lines = append(lines, row.Cell+"\t"+strings.Join(row.Values, "\t"))
		}
		p.Copied = strings.Join(lines, "\n") + "\n"
	}
	r.CutRight(6)
	field := r.CutRight(min(80, r.W/2))
	typed := p.Field("Go to cell", field, ui.Value{Shown: "go to", Dim: true, Text: true})
	p.Help(field, "Type a cell's coordinates, as in 3, 4")
	p.Number(r.Less([4]float64{1: 6}), strings.Join(sizes, " × "), 0, ui.DimTextColor)
	if !typed.Changed {
		return
	}
	index, stride := 0.0, 1.0
	for axis, word := range strings.Fields(strings.ReplaceAll(typed.Text, ",", " ")) {
		var at float64
		if axis >= len(axes) || !p.readNumber(word, &at) {
			return
		}
		index += stride * math.Floor(at)
		stride *= float64(axes[axis])
	}
	p.data.first = index
}
