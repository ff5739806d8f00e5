package figure

import (
	"bufio"
	"crypto/sha256"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"tandem/internal/ui/glyphs"
)

// svgWriter writes an SVG file, whose unit is the scene's pixel.
type svgWriter struct {
	*bufio.Writer
	fonts subsets
	// flip leads from the drawing that is being written to the file's coordinates, where y runs downwards.
	flip matrix
}

func writeSVG(out *bufio.Writer, p page) {
	w := &svgWriter{Writer: out}
	fmt.Fprint(w, xml.Header)
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" version="1.1" width="%spt" height="%spt" viewBox="0 0 %s">`+"\n",
		lengths(p.size.X*PointsPerPixel), lengths(p.size.Y*PointsPerPixel), lengths(p.size.X, p.size.Y))
	w.writeNotes(p)
	for _, g := range p.groups {
		w.writeGroup(g, p.size.Y)
	}
	w.writeFonts()
	fmt.Fprintln(w, "</svg>")
}

// escaped returns text as XML. A character that XML cannot hold becomes U+FFFD.
func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A builder never fails.
	return out.String()
}

func (w *svgWriter) writeNotes(p page) {
	for _, note := range p.notes {
		if note.Key == "Title" {
			fmt.Fprintf(w, "<title>%s</title>\n", escaped(note.Text))
		}
	}
	fmt.Fprintln(w, "<metadata>")
	for _, note := range p.notes {
		fmt.Fprintf(w, `<note xmlns="urn:tandem:notes" key="%s">%s</note>`+"\n", escaped(note.Key), escaped(note.Text))
	}
	fmt.Fprintln(w, "</metadata>")
}

func (w *svgWriter) writeGroup(g group, pageHeight vg.Length) {
	fromPage := translation(vg.Point{Y: pageHeight}).after(scaling(1, -1))
	w.flip = fromPage.after(translation(g.origin))
	if g.clip == nil {
		fmt.Fprintln(w, "<g>")
	} else {
		data := pathData(g.clip.transformed(fromPage))
		// Figures in one web page share their ids, so only equal paths may have the same.
		id := fmt.Sprintf("clip-%.6x", sha256.Sum256([]byte(data)))
		fmt.Fprintf(w, `<clipPath id="%s"><path d="%s"/></clipPath>`+"\n", id, data)
		fmt.Fprintf(w, `<g clip-path="url(#%s)" stroke-linejoin="round" style="font-kerning:none;font-variant-ligatures:none">`+"\n", id)
	}
	for _, m := range g.marks {
		switch m := m.(type) {
		case *shape:
			w.writeShape(m)
		case *text:
			w.writeText(m)
		case *raster:
			w.writeRaster(m)
		}
	}
	fmt.Fprintln(w, "</g>")
}

func pathData(p path) string {
	var data strings.Builder
	for _, s := range p {
		data.WriteString([...]string{moveTo: "M", lineTo: "L", cubicTo: "C", closePath: "Z"}[s.kind] + s.coordinates())
	}
	return data.String()
}

// paint returns the attributes that give a colour to the fill or the stroke.
func paint(what string, c color.NRGBA) string {
	attributes := fmt.Sprintf(`%s="#%02x%02x%02x"`, what, c.R, c.G, c.B)
	if c.A < 255 {
		attributes += fmt.Sprintf(` %s-opacity="%s"`, what, share(c.A))
	}
	return attributes
}

// share writes a byte as a number from 0 to 1.
func share(level uint8) string { return decimal(float64(level)/255, 5) }

func (w *svgWriter) writeShape(s *shape) {
	fmt.Fprintf(w, `<path d="%s" `, pathData(s.path.transformed(w.flip)))
	if s.line == nil {
		fmt.Fprintf(w, `%s/>`+"\n", paint("fill", s.color))
		return
	}
	fmt.Fprintf(w, `fill="none" %s stroke-width="%s"`, paint("stroke", s.color), lengths(s.line.width))
	if len(s.line.dashes) > 0 {
		fmt.Fprintf(w, ` stroke-dasharray="%s" stroke-dashoffset="%s"`, lengths(s.line.dashes...), lengths(s.line.dashOffset))
	}
	fmt.Fprintln(w, "/>")
}

func (w *svgWriter) writeRaster(r *raster) {
	size := r.picture.Rect.Size()
	fromPixels := matrix{1 / float64(size.X), 0, 0, -1 / float64(size.Y), 0, 1}
	fmt.Fprintf(w, `<image width="%d" height="%d" transform="matrix(%s)" `, size.X, size.Y, w.flip.after(r.transform).after(fromPixels))
	fmt.Fprint(w, `xlink:href="data:image/png;base64,`)
	encoder := base64.NewEncoder(base64.StdEncoding, w)
	// These fail only if the writer does, which keeps the error.
	_ = png.Encode(encoder, r.picture)
	_ = encoder.Close()
	fmt.Fprintln(w, `"/>`)
}

// writeText writes a line as characters. SVG cannot name glyphs, so a line that needs more than one
// glyph for each character is drawn as a shape, under invisible characters that can be found and selected.
func (w *svgWriter) writeText(t *text) {
	start := fmt.Sprintf(`<text xml:space="preserve" transform="matrix(%s)" font-size="%s"`, w.flip.after(t.transform).after(scaling(1, -1)), lengths(t.size))
	if !t.Plain || slices.ContainsFunc(t.Glyphs, func(g glyphs.Placed) bool { return g.Font.Restricted }) {
		outlines := &shape{color: t.color}
		for _, g := range t.Glyphs {
			outlines.path = append(outlines.path, t.outlineOf(g)...)
		}
		w.writeShape(outlines)
		fmt.Fprintf(w, `%s font-family="sans-serif" fill-opacity="0" textLength="%s">%s</text>`+"\n", start, lengths(t.Width*t.size), escaped(t.Text))
		return
	}
	fmt.Fprintf(w, "%s %s>", start, paint("fill", t.color))
	for _, run := range t.runs() {
		// Programs that ignore embedded fonts take the next that they have. Both have the widths of Liberation Sans.
		fmt.Fprintf(w, `<tspan x="%s" font-family="'%s', Arial, Helvetica, sans-serif">`, lengths(run[0].X*t.size), familyOf(run[0].Font))
		for _, g := range run {
			w.fonts.add(g)
			fmt.Fprint(w, escaped(g.Text))
		}
		fmt.Fprint(w, "</tspan>")
	}
	fmt.Fprintln(w, "</text>")
}

// writeFonts embeds the subsets. Each lists its characters, so that those of several figures in one web page add up.
func (w *svgWriter) writeFonts() {
	for _, s := range w.fonts {
		var ranges []string
		runes, _ := s.characters()
		for _, r := range runes {
			ranges = append(ranges, fmt.Sprintf("%U", r))
		}
		fmt.Fprintf(w, `<style type="text/css">@font-face{font-family:'%s';unicode-range:%s;src:url(data:font/ttf;base64,%s)}</style>`+"\n",
			familyOf(s.font), strings.Join(ranges, ","), base64.StdEncoding.EncodeToString(s.trueType()))
	}
}
