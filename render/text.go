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
	pieces                []piece
	anchor                mgl64.Vec2 // It says where in the picture the text is, from 0 to 1 along each axis.
	size, ink, background *formula.Formula
}

// piece is fixed text, or else a value.
type piece struct {
	text   string
	value  *formula.Formula
	format string // This is the value's verb for fmt. If it is empty, one is chosen to suit the value.
}

var (
	placeholder  = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}`)
	numberFormat = regexp.MustCompile(`:(\.\d{1,2}[feg]|d)$`)
)

func readText(r *plan.LayerReader) []drawing {
	t := &caption{size: r.Number("size", 18)}
	t.ink = r.SolidColor("color", plan.Ink)
	t.background = r.SolidColor("background", "#00000000")
	t.anchor = readAnchor(r)
	t.pieces = readPieces(r)
	return []drawing{t}
}

func readAnchor(r *plan.LayerReader) mgl64.Vec2 {
	at := r.Node.Get("at").Choice("top left", "top", "top right", "left", "centre", "center", "right", "bottom left", "bottom", "bottom right")
	anchor := mgl64.Vec2{0.5, 0.5}
	for word := range strings.FieldsSeq(at) {
		switch word {
		case "left":
			anchor[0] = 0
		case "right":
			anchor[0] = 1
		case "bottom":
			anchor[1] = 0
		case "top":
			anchor[1] = 1
		}
	}
	return anchor
}

// readPieces cuts the layer's text at each {expression} or {expression:format}. A doubled brace stands for itself.
func readPieces(r *plan.LayerReader) []piece {
	n := r.Node.Need("text", `"t = {time:.2f}"`)
	text := n.Text("")
	var pieces []piece
	done := 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		pieces = append(pieces, piece{text: text[done:at[0]]})
		done = at[1]
		found := text[at[0]:at[1]]
		if found == "{{" || found == "}}" {
			pieces = append(pieces, piece{text: found[:1]})
			continue
		}
		expression, format := strings.Trim(found, "{}"), ""
		if match := numberFormat.FindStringSubmatch(expression); match != nil {
			expression = strings.TrimSuffix(expression, match[0])
			format = "%" + strings.Replace(match[1], "d", ".0f", 1)
		}
		pieces = append(pieces, piece{value: r.Expression(expression, n.Pos), format: format})
	}
	return append(pieces, piece{text: text[done:]})
}

// evaluate returns the piece as it reads with these variables.
func (p piece) evaluate(vars formula.Vars) string {
	if p.value == nil {
		return p.text
	}
	numbers := make([]string, p.value.Width())
	for i := range numbers {
		v := p.value.At(vars, i)
		numbers[i] = ticks.Label(fmt.Sprintf(p.formatFor(v), v))
	}
	return strings.Join(numbers, ", ")
}

func (p piece) formatFor(v float64) string {
	switch {
	case p.format != "":
		return p.format
	case v == float64(int64(v)):
		return "%.0f"
	}
	return "%.4g"
}

func (t *caption) traits() traits { return traits{overlay: true} }

func (t *caption) draw(c *canvas) {
	var text strings.Builder
	for _, p := range t.pieces {
		text.WriteString(p.evaluate(c.Vars))
	}
	lines := strings.Split(text.String(), "\n")
	size := t.size.Value(c.Vars)
	if !(size > 0) { // This skips NaN too.
		return
	}
	leading := 1.3 * size
	var box mgl64.Vec2
	for _, line := range lines {
		extent := c.measure(line, size)
		box = mgl64.Vec2{max(box[0], extent[0]), extent[1] + float64(len(lines)-1)*leading}
	}
	margin, pad := mgl64.Vec2{size, size}, mgl64.Vec2{size / 2, size / 2}
	covered := mgl64.Vec2{c.Pose.Covered, 0} // The panel hides this much of the picture.
	room := c.pictureSize().Sub(margin.Mul(2)).Sub(box).Sub(covered)
	low := margin.Add(covered).Add(mgl64.Vec2{room[0] * t.anchor[0], room[1] * t.anchor[1]})
	c.drawRect(low.Sub(pad), low.Add(box).Add(pad), rgba(t.background, c.Vars))
	for i, line := range lines {
		at := low.Add(mgl64.Vec2{box[0] * t.anchor[0], float64(len(lines)-1-i) * leading})
		c.drawText(line, size, at, mgl64.Vec2{t.anchor[0], 0}, false, rgba(t.ink, c.Vars))
	}
}
