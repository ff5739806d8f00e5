package figure

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"tandem/internal/ui/glyphs"
)

// writeText shows a line's glyphs by their numbers in the embedded fonts.
func (w *pdfWriter) writeText(t *text) {
	w.setColor(t.color)
	for _, g := range t.Glyphs {
		if g.Font.Restricted {
			w.paint(t.outlineOf(g), "f")
		}
	}
	w.printf("%s cm BT", t.transform)
	if t.Plain {
		for _, run := range t.runs() {
			w.show(run, t.size)
		}
	} else {
		w.showLetters(t)
	}
	w.printf("ET")
}

// showLetters places each glyph by itself. Those that make one letter are marked with its text, so that
// it is extracted as it was typed.
func (w *pdfWriter) showLetters(t *text) {
	for rest := t.Glyphs; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Text == "" {
			count++
		}
		if count > 1 {
			w.printf("/Span << /ActualText %s >> BDC", pdfString(rest[0].Text))
		}
		for i := range count {
			w.show(rest[i:i+1], t.size)
		}
		if count > 1 {
			w.printf("EMC")
		}
		rest = rest[count:]
	}
}

// show writes glyphs of one font, each of which stands at the advance of the one before.
func (w *pdfWriter) show(run []glyphs.Placed, size float64) {
	var font, number int
	var codes strings.Builder
	for _, g := range run {
		font, number = w.fonts.add(g)
		fmt.Fprintf(&codes, "%04X", number)
	}
	w.printf("/F%d %s Tf 1 0 0 1 %s Tm <%s> Tj", font, lengths(size), lengths(run[0].X*size, run[0].Y*size), &codes)
}

// addFont embeds a subset as a composite TrueType font, in which a glyph's code is its number.
func (w *pdfWriter) addFont(s *subset) reference {
	const em = 1000 // PDF measures glyphs in thousandths of their size.
	unit := em / float64(s.font.Units)
	var box, widths []float64
	for _, side := range s.bounds() {
		box = append(box, unit*float64(side))
	}
	for _, g := range s.glyphs {
		widths = append(widths, unit*g.Advance)
	}
	f, name, program := w.file, s.name(), s.trueType()
	file := f.addStream(fmt.Sprint("/Length1 ", len(program)), func(stream io.Writer) { fmt.Fprintf(stream, "%s", program) })
	descriptor := f.add("<< /Type /FontDescriptor /FontName /%s /FontFile2 %s /FontBBox [%s] /Ascent %s /Descent %s /CapHeight %s /Flags 4 /ItalicAngle 0 /StemV 80 >>",
		name, file, lengths(box...), lengths(em*ascent), lengths(em*descent), lengths(em*glyphs.CapHeight))
	inner := f.add("<< /Type /Font /Subtype /CIDFontType2 /BaseFont /%s /FontDescriptor %s /W [1 [%s]] /CIDToGIDMap /Identity"+
		" /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>", name, descriptor, lengths(widths...))
	return f.add("<< /Type /Font /Subtype /Type0 /BaseFont /%s /Encoding /Identity-H /DescendantFonts [%s] /ToUnicode %s >>",
		name, inner, f.addStream("", s.writeToUnicode))
}

// writeToUnicode writes the map from the glyphs' numbers to their text, by which it is searched and copied.
func (s *subset) writeToUnicode(w io.Writer) {
	const (
		mostInBlock    = 100
		zeroWidthSpace = "\u200b" // It stands for a glyph whose letter has its text in another.
	)
	fmt.Fprintln(w, "/CIDInit /ProcSet findresource begin 12 dict begin begincmap")
	fmt.Fprintln(w, "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def")
	fmt.Fprintln(w, "/CMapName /Adobe-Identity-UCS def /CMapType 2 def")
	fmt.Fprintln(w, "1 begincodespacerange <0000> <FFFF> endcodespacerange")
	number := 0
	for block := range slices.Chunk(s.glyphs, mostInBlock) {
		fmt.Fprintln(w, len(block), "beginbfchar")
		for _, g := range block {
			number++
			fmt.Fprintf(w, "<%04X> <%X>\n", number, utf16BE(cmp.Or(g.Text, zeroWidthSpace)))
		}
		fmt.Fprintln(w, "endbfchar")
	}
	fmt.Fprintln(w, "endcmap CMapName currentdict /CMap defineresource pop end end")
}
