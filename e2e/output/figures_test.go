//go:build linux

package output

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image"
	"image/draw"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/internal/files/picture"
)

// These are the texts of figure.toml that tests replace.
const (
	figureViews      = `layers = ["field", "axes", "bar", "caption"]`
	figureBackground = `"#ffffff"`
	figureCaption    = `"step {step}"`
)

func newFigureBench(t *testing.T) bench {
	b := newBench(t)
	b.bring("figure.toml")
	return b
}

// drawAll writes a.png, a.svg and a.pdf.
func (b bench) drawAll(flags string) {
	for _, format := range []string{"png", "svg", "pdf"} {
		b.must("figure.toml -o a." + format + " " + flags)
	}
}

// rasterised gives a.svg and a.pdf as other programs draw them, with 144 pixels to the inch.
// They are supersampled as a PNG is.
func (b bench) rasterised(supersample int) map[string]*image.NRGBA {
	dpi := fmt.Sprint(144 * supersample)
	b.tool("rsvg-convert", "--dpi-x", dpi, "--dpi-y", dpi, "-o", "a.svg.png", "a.svg")
	b.tool("pdftocairo", "-png", "-transp", "-singlefile", "-r", dpi, "a.pdf", "a.pdf")
	all := map[string]*image.NRGBA{}
	for _, file := range []string{"a.svg", "a.pdf"} {
		large := premultiplied(b.Picture(file + ".png"))
		all[file] = image.NewNRGBA(image.Rectangle{Max: large.Rect.Max.Div(supersample)})
		picture.Paste(all[file], large, image.Point{}, supersample)
	}
	return all
}

func premultiplied(img *image.NRGBA) *image.RGBA {
	out := image.NewRGBA(img.Rect)
	draw.Draw(out, img.Rect, img, image.Point{}, draw.Src)
	return out
}

// blurredDifference is the most by which the mean of a premultiplied channel differs in any square of
// 6 pixels a side. So it passes over the way in which edges are smoothed.
func blurredDifference(a, b *image.NRGBA) (most int) {
	const side = 6
	first, second := premultiplied(a), premultiplied(b)
	for y := range a.Rect.Dy() - side + 1 {
		for start := range 4 * (a.Rect.Dx() - side + 1) {
			sum := 0
			for k := range side * side {
				i := (y+k/side)*first.Stride + start + 4*(k%side)
				sum += int(first.Pix[i]) - int(second.Pix[i])
			}
			most = max(most, max(sum, -sum)/(side*side))
		}
	}
	return most
}

func TestFigureLooksLikeThePNG(t *testing.T) {
	const split = `layers = ["field", "axes", "bar"]
		area = [0, 0, 0.6, 1]
		[[views]]
		layers = ["hill", "axes"]
		area = [0.6, 0.2, 1, 1]
		[[views]]
		layers = ["caption"]
		area = [0.3, 0.4, 0.7, 0.6]`
	for name, edits := range map[string][]string{
		"one view":         {},
		"split":            {figureViews, split, figureBackground, `"#102030"`},
		"transparent":      {figureViews, split, figureBackground, `"#00000000"`},
		"half transparent": {figureViews, split, figureBackground, `"#2040c080"`},
		"plot":             {figureViews, `layers = ["plot"]`},
		"scripts":          {figureCaption, `"⟨x̄⟩ ω̄ 𝐁²\nשלום مرحبا"`},
	} {
		t.Run(name, func(t *testing.T) {
			b := newFigureBench(t)
			b.Write("figure.toml", strings.NewReplacer(edits...).Replace(string(b.Read("figure.toml"))))
			b.drawAll("--size 640x280 --supersample 3")
			want := b.Picture("a.png")
			for file, got := range b.rasterised(3) {
				if got.Rect != want.Rect {
					t.Fatalf("%s is drawn at %v, want %v", file, got.Rect, want.Rect)
				}
				// The PNG rounds glyphs to a third of a pixel, which gives up to 31. Text that is a pixel off gives about 40.
				if difference := blurredDifference(want, got); difference > 36 {
					t.Errorf("%s differs from the PNG by %d", file, difference)
				}
			}
		})
	}
}

// svgFile is what the tests read of an SVG file.
type svgFile struct {
	Title string `xml:"title"`
	Notes []struct {
		Key  string `xml:"key,attr"`
		Text string `xml:",chardata"`
	} `xml:"metadata>note"`
	Texts []struct {
		Whole string   `xml:",chardata"`
		Spans []string `xml:"tspan"`
	} `xml:"g>text"`
	Images []struct {
		Link string `xml:"href,attr"`
	} `xml:"g>image"`
}

// svg reads a.svg.
func (b bench) svg() (file svgFile) {
	b.t.Helper()
	if err := xml.Unmarshal(b.Read("a.svg"), &file); err != nil {
		b.t.Fatalf("a.svg: %v", err)
	}
	return file
}

func (file svgFile) lines() (all []string) {
	for _, text := range file.Texts {
		all = append(all, text.Whole+strings.Join(text.Spans, ""))
	}
	return all
}

// pdfLines gives the lines of text that poppler finds, without its marks of direction.
func (b bench) pdfLines(name string) []string {
	text := strings.NewReplacer("\u202b", "", "\u202c", "").Replace(string(b.tool("pdftotext", name, "-")))
	return strings.Split(text, "\n")
}

func TestTextOfAFigureStaysText(t *testing.T) {
	b := newFigureBench(t)
	b.edit("figure.toml", figureCaption, `"<script>&amp; ]]> \"'\n) Tj (\\ %\na\u0001b\n𝐁² ∂ω̄\nשלום"`)
	b.drawAll("--size 720x480")
	want := []string{"x (μm)", "height ξ", "∇·u (m s⁻¹)", "12", `<script>&amp; ]]> "'`, `) Tj (\ %`, "a[U+0001]b", "𝐁² ∂ω̄", "שלום"}
	for file, lines := range map[string][]string{"a.svg": b.svg().lines(), "a.pdf": b.pdfLines("a.pdf")} {
		for _, line := range want {
			if !slices.Contains(lines, line) {
				t.Errorf("%s lacks %q, and has %q", file, line, lines)
			}
		}
	}
	b.tool("qpdf", "--check", "a.pdf")
	fonts := b.tool("pdffonts", "a.pdf")
	embedded := regexp.MustCompile(`(?m)^[A-Z]{6}\+(LiberationSans|DejaVuSans|DejaVuMathTeXGyre) +CID TrueType +Identity-H +yes yes yes`)
	if len(embedded.FindAll(fonts, -1)) != 3 || bytes.Count(fonts, []byte("\n")) != 2+3 {
		t.Errorf("want three fonts, all embedded:\n%s", fonts)
	}
}

func TestFigureHasItsSizeAndNotesAndTheSameBytes(t *testing.T) {
	b := newFigureBench(t)
	b.edit("figure.toml", `"Figure"`, `"Wälk <熱> & (𝐁\\"`)
	const flags = "--size 488x341 --steps 3 --set n=5"
	b.drawAll(flags)
	for _, format := range []string{"svg", "pdf"} {
		b.must("figure.toml -o again." + strings.ToUpper(format) + " " + flags)
		b.same("a."+format, "again."+strings.ToUpper(format))
	}
	want, svg := b.notes("a.png"), b.svg()
	got := map[string]string{}
	for _, note := range svg.Notes {
		got[note.Key] = note.Text
	}
	if !maps.Equal(got, want) || svg.Title != `Wälk <熱> & (𝐁\` {
		t.Errorf("a.svg has the title %q and the notes %q, want %q", svg.Title, got, want)
	}
	info := b.tool("pdfinfo", "-custom", "a.pdf")
	for key, text := range want {
		if !regexp.MustCompile(`(?m)^` + key + `: +` + regexp.QuoteMeta(text) + `$`).Match(info) {
			t.Errorf("a.pdf lacks the note %s = %q:\n%s", key, text, info)
		}
	}
	b.Shell("pdfinfo a.pdf").Expect(t, 0, `Page size: +244 x 170.5 pts`)
}

// embedded gives the pictures in a.svg and in a.pdf.
func (b bench) embedded() map[string][]*image.NRGBA {
	all := map[string][]*image.NRGBA{"a.svg": nil, "a.pdf": nil}
	for _, img := range b.svg().Images {
		file, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(img.Link, "data:image/png;base64,"))
		if err != nil {
			b.t.Fatal(err)
		}
		b.Write("embedded.png", string(file))
		all["a.svg"] = append(all["a.svg"], b.Picture("embedded.png"))
	}
	b.tool("pdfimages", "-png", "a.pdf", "embedded")
	name := func(n int) string { return fmt.Sprintf("embedded-%03d.png", n) }
	for n := 0; b.exists(name(n)); n++ {
		all["a.pdf"] = append(all["a.pdf"], b.Picture(name(n)))
	}
	return all
}

func TestFigureKeepsEveryPixelThatWasDrawnInTiles(t *testing.T) {
	b := newFigureBench(t)
	b.edit("figure.toml", `source = "u"`+"\ncolor = {", `source = "u"`+"\nbounds = [[0, 0], [70, 1]]\ncolor = {")
	b.edit("figure.toml", figureViews, `layers = ["field", "caption"]`)
	b.drawAll("--size 4200x60 --supersample 2")
	b.edit("figure.toml", `, "caption"]`, "]")
	b.must("figure.toml --size 8400x120 -o bare.png")
	for file, pictures := range b.embedded() {
		if len(pictures) != 1 || !harness.Same(pictures[0], b.Picture("bare.png")) {
			t.Errorf("the %d pictures of %s are not the field alone, at twice the size", len(pictures), file)
		}
	}
	if lines := b.svg().lines(); !slices.Equal(lines, []string{"step 0"}) {
		t.Errorf("the text is %q, want the caption once", lines)
	}
}

func TestFigureHasNoPictureOfItsBackground(t *testing.T) {
	for _, background := range []string{`"#ffffff"`, "[0.5, 0.3, 0.1]", `"#00000000"`, `"#2040c080"`} {
		t.Run(background, func(t *testing.T) {
			b := newFigureBench(t)
			b.edit("figure.toml", figureBackground, background)
			b.edit("figure.toml", figureViews, `layers = ["plot", "caption"]`)
			b.drawAll("--size 200x100")
			for file, pictures := range b.embedded() {
				if len(pictures) > 0 {
					t.Errorf("%s has a picture", file)
				}
			}
		})
	}
}

func TestFigureLeavesOutTheMarginsOfItsPicture(t *testing.T) {
	b := newFigureBench(t)
	b.edit("figure.toml", figureViews, `layers = ["field"]`)
	b.drawAll("--size 400x90")
	for file, pictures := range b.embedded() {
		if len(pictures) != 1 || pictures[0].Rect != image.Rect(0, 0, 120, 90) {
			t.Errorf("%s does not have just the field's 120x90 pixels", file)
		}
	}
}

func TestFiguresAreNamedAndGuardedAsPicturesAre(t *testing.T) {
	b := newFigureBench(t)
	b.edit("figure.toml", "[[views]]\n"+figureViews, "[[windows]]\ntitle = 'left'\nlayers = ['caption']\n[[windows]]\ntitle = 'right'\nlayers = ['field']")
	b.must("figure.toml --size 200x100 --steps 2 --every 2 -o out/{window}%d.pdf --checkpoint c")
	b.must("figure.toml --size 200x100 --steps 2 --every 2 -o out/{window}%d.pdf --resume c")
	b.holds("out", "left0.pdf", "left1.pdf", "left2.pdf", "right0.pdf", "right1.pdf", "right2.pdf")
	if lines := b.pdfLines("out/left2.pdf"); lines[0] != "step 4" {
		t.Errorf("the last figure says %q", lines)
	}

	b.must("figure.toml --size 200x100 --steps 3 --every 2 --save u=series/u%d.npy -o series/last.pdf")
	b.holds("series", "last.pdf", "u0.npy", "u1.npy")
	if lines := b.pdfLines("series/last.pdf"); lines[0] != "step 3" {
		t.Errorf("the one figure beside a series says %q", lines)
	}

	b.render("figure.toml --steps 2 --every 1 -o a.svg").Expect(t, 2, `the picture would replace the last`, `frame%04d\.svg`)
	b.render("figure.toml -o a.eps").Expect(t, 2, `cannot write this kind of picture`, `\.svg or \.pdf`)
	b.render("figure.toml -o a.pdf --size 8000x8000 --supersample 8").Expect(t, 2, `64000x64000 would be over two billion pixels`, `--supersample`)
	b.render("figure.toml -o a.pdf --report a.pdf").Expect(t, 2, `^a\.pdf: `)
	if b.exists("a.pdf") {
		t.Error("a run that was refused has left a figure")
	}
}

func TestViewWritesAFigure(t *testing.T) {
	b := newBench(t)
	b.WriteArray("field.npy", "2, 2", 10, 20, 30, 50)
	b.MustRun("view", "field.npy", "--size", "400x300", "-o", "a.pdf")
	if lines := b.pdfLines("a.pdf"); !slices.Contains(lines, "40") {
		t.Errorf("the colour bar's 40 is not among %q", lines)
	}
}
