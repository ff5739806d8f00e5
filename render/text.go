package render

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/ticks"
)

// caption is text over the picture, which may show the time, params and probes.
type caption struct {
	pieces          []piece
	anchor          mgl64.Vec2
	size, ink, back *formula.Formula
}

// piece is fixed text, or else a value with its format.
type piece struct {
	text  string
	value *formula.Formula
}

var (
	placeholder  = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}`)
	numberFormat = regexp.MustCompile(`:(\.\d{1,2}[feg]|d)$`)
)

func readText(r *plan.LayerReader) []drawing {
	t := &caption{size: r.Number("size", 18), ink: r.SolidColor("color", plan.Ink), back: r.SolidColor("background", "#00000000"), anchor: mgl64.Vec2{0.5, 0.5}}
	for _, word := range strings.Fields(r.Node.Get("at").Choice("top left", "top", "top right", "left", "centre", "center", "right", "bottom left", "bottom", "bottom right")) {
		t.anchor = t.anchor.Add(map[string]mgl64.Vec2{"left": {-0.5, 0}, "right": {0.5, 0}, "bottom": {0, -0.5}, "top": {0, 0.5}}[word])
	}
	n := r.Node.Need("text", `"t = {time:.2f}"`)
	text, done := n.Text(""), 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		found := text[at[0]:at[1]]
		t.pieces, done = append(t.pieces, piece{text: text[done:at[0]]}), at[1]
		if found == "{{" || found == "}}" {
			t.pieces = append(t.pieces, piece{text: found[:1]})
			continue
		}
		expression, format := strings.Trim(found, "{}"), ""
		if match := numberFormat.FindStringSubmatch(expression); match != nil {
			expression, format = strings.TrimSuffix(expression, match[0]), "%"+strings.Replace(match[1], "d", ".0f", 1)
		}
		t.pieces = append(t.pieces, piece{format, r.Expression(expression, n.Pos)})
	}
	t.pieces = append(t.pieces, piece{text: text[done:]})
	return []drawing{t}
}

func (p piece) format(vars formula.Vars) string {
	if p.value == nil {
		return p.text
	}
	numbers := make([]string, p.value.Width())
	for i := range numbers {
		v, format := p.value.At(vars, i), p.text
		if format == "" {
			if format = "%.4g"; v == float64(int64(v)) {
				format = "%.0f"
			}
		}
		numbers[i] = ticks.Label(fmt.Sprintf(format, v))
	}
	return strings.Join(numbers, ", ")
}

func (t *caption) traits() traits { return traits{overlay: true} }

func (t *caption) draw(c *canvas) {
	var text strings.Builder
	for _, p := range t.pieces {
		text.WriteString(p.format(c.Vars))
	}
	lines, size := strings.Split(text.String(), "\n"), t.size.Value(c.Vars)
	if !(size > 0) {
		return
	}
	leading := 1.3 * size
	var box mgl64.Vec2
	for _, line := range lines {
		extent := c.measure(line, size)
		box = mgl64.Vec2{max(box[0], extent[0]), extent[1] + float64(len(lines)-1)*leading}
	}
	margin, pad := mgl64.Vec2{size, size}, mgl64.Vec2{size / 2, size / 2}
	covered := mgl64.Vec2{c.Pose.Covered, 0}
	room := c.pictureSize().Sub(margin.Mul(2)).Sub(box).Sub(covered)
	low := margin.Add(covered).Add(mgl64.Vec2{room[0] * t.anchor[0], room[1] * t.anchor[1]})
	back := rgba(t.back, c.Vars)
	c.drawRect(low.Sub(pad), low.Add(box).Add(pad), back)
	for i, line := range lines {
		at := low.Add(mgl64.Vec2{box[0] * t.anchor[0], float64(len(lines)-1-i) * leading})
		c.drawText(line, size, at, mgl64.Vec2{t.anchor[0], 0}, false, rgba(t.ink, c.Vars))
	}
}
