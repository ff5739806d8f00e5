package figure

import (
	"bufio"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"io"
	"maps"
	"slices"
	"strings"

	"tandem/internal/files/picture"
)

// pdfWriter writes a PDF file of one page.
type pdfWriter struct {
	file    *pdfFile
	content bytes.Buffer // These are the page's operators, whose unit is the scene's pixel.

	// These are the page's resources. A font or a picture is named by its index, and an opacity by its level.
	fonts     subsets
	pictures  []reference
	opacities map[uint8]bool
}

func writePDF(out *bufio.Writer, p page) {
	w := &pdfWriter{file: newPDFFile(out), opacities: map[uint8]bool{}}
	w.printf("%s cm 1 j", scaling(PointsPerPixel, PointsPerPixel))
	for _, g := range p.groups {
		w.writeGroup(g)
	}
	f := w.file
	content := f.addStream("", func(stream io.Writer) { fmt.Fprint(stream, &w.content) })
	pages := f.reserve()
	sheet := f.add("<< /Type /Page /Parent %s /MediaBox [0 0 %s] /Contents %s /Resources << %s >> >>",
		pages, lengths(p.size.X*PointsPerPixel, p.size.Y*PointsPerPixel), content, w.addResources())
	f.define(pages, "<< /Type /Pages /Kids [%s] /Count 1 >>", sheet)
	f.finish(f.add("<< /Type /Catalog /Pages %s >>", pages), w.addInfo(p.notes))
}

// printf adds a line of operators.
func (w *pdfWriter) printf(format string, args ...any) { fmt.Fprintf(&w.content, format+"\n", args...) }

func (w *pdfWriter) addResources() string {
	var fonts, pictures, opacities strings.Builder
	for i, s := range w.fonts {
		fmt.Fprintf(&fonts, "/F%d %s ", i, w.addFont(s))
	}
	for i, r := range w.pictures {
		fmt.Fprintf(&pictures, "/P%d %s ", i, r)
	}
	for _, level := range slices.Sorted(maps.Keys(w.opacities)) {
		fmt.Fprintf(&opacities, "/A%d << /ca %s /CA %[2]s >> ", level, share(level))
	}
	return fmt.Sprintf("/Font << %s>> /XObject << %s>> /ExtGState << %s>>", &fonts, &pictures, &opacities)
}

// addInfo writes the notes under their own keys. It gives no date, so that the bytes are the same on every run.
func (w *pdfWriter) addInfo(notes []picture.Note) reference {
	var entries strings.Builder
	for _, note := range notes {
		fmt.Fprintf(&entries, "/%s %s\n", note.Key, pdfString(note.Text))
		if note.Key == "Software" { // Viewers show it under this key.
			fmt.Fprintf(&entries, "/Creator %s\n", pdfString(note.Text))
		}
	}
	return w.file.add("<<\n%s>>", &entries)
}

func (w *pdfWriter) writeGroup(g group) {
	w.printf("q")
	w.paint(g.clip, "W n")
	w.printf("%s cm", translation(g.origin))
	for _, m := range g.marks {
		w.printf("q")
		switch m := m.(type) {
		case *shape:
			w.writeShape(m)
		case *text:
			w.writeText(m)
		case *raster:
			w.printf("%s cm /P%d Do", m.transform, len(w.pictures))
			w.pictures = append(w.pictures, w.addPicture(m.picture))
		}
		w.printf("Q")
	}
	w.printf("Q")
}

// setColor sets that of both fills and strokes.
func (w *pdfWriter) setColor(c color.NRGBA) {
	w.printf("%s %s %s rg %[1]s %[2]s %[3]s RG", share(c.R), share(c.G), share(c.B))
	if c.A < 255 {
		w.opacities[c.A] = true
		w.printf("/A%d gs", c.A)
	}
}

func (w *pdfWriter) writeShape(s *shape) {
	w.setColor(s.color)
	if s.line == nil {
		w.paint(s.path, "f")
		return
	}
	w.printf("%s w [%s] %s d", lengths(s.line.width), lengths(s.line.dashes...), lengths(s.line.dashOffset))
	w.paint(s.path, "S")
}

// paint writes a path, and the operator that fills it, strokes it or clips to it.
func (w *pdfWriter) paint(p path, operator string) {
	if len(p) == 0 {
		return
	}
	for _, segment := range p {
		w.printf("%s %s", segment.coordinates(), [...]string{moveTo: "m", lineTo: "l", cubicTo: "c", closePath: "h"}[segment.kind])
	}
	w.printf("%s", operator)
}

// addPicture writes a picture's colours, and its alpha as a mask if it has any use.
func (w *pdfWriter) addPicture(img *image.NRGBA) reference {
	entries := "/ColorSpace /DeviceRGB"
	if !img.Opaque() {
		entries += fmt.Sprint(" /SMask ", w.addChannels(img, 3, 1, "/ColorSpace /DeviceGray"))
	}
	return w.addChannels(img, 0, 3, entries)
}

// addChannels writes some channels of a picture as an image. Each row is stored as its difference from
// the one above, as by PNG's filter Up, which compresses far better.
func (w *pdfWriter) addChannels(img *image.NRGBA, first, count int, entries string) reference {
	const filterUp = 2
	width, height := img.Rect.Dx(), img.Rect.Dy()
	entries += fmt.Sprintf(" /Type /XObject /Subtype /Image /Width %d /Height %d /BitsPerComponent 8", width, height)
	entries += fmt.Sprintf(" /DecodeParms << /Predictor 12 /Colors %d /Columns %d >>", count, width)
	return w.file.addStream(entries, func(stream io.Writer) {
		above := make([]byte, 4*width)
		var filtered []byte
		for y := range height {
			row := img.Pix[y*img.Stride:][:4*width]
			filtered = append(filtered[:0], filterUp)
			for x := range width {
				for i := 4*x + first; i < 4*x+first+count; i++ {
					filtered = append(filtered, row[i]-above[i])
				}
			}
			_, _ = stream.Write(filtered) // It goes to memory.
			above = row
		}
	})
}
