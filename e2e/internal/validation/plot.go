package validation

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strings"

	"tandem/internal/ui/ticks"
)

// These give the picture's width, the frame around the curves, and the legend below it, in pixels.
const (
	width                    = 420
	left, right, top, bottom = 58., 404., 32., 232.
	legendTop, legendRow     = 284, 16
)

var colors = []string{"#1f6fc4", "#d9631e", "#2a9160", "#8a4fb8"}

// axis places values between two pixels.
type axis struct {
	low, high float64 // These are the ends of the range, as logarithms if log is set.
	from, to  float64 // These are the pixels of low and high.
	log       bool
}

// newAxis spans the finite values, with a margin.
func newAxis(values []float64, log bool, from, to float64) axis {
	a := axis{math.Inf(1), math.Inf(-1), from, to, log}
	for _, v := range values {
		scaled := a.scaled(v)
		if finite(scaled) {
			a.low = min(a.low, scaled)
			a.high = max(a.high, scaled)
		}
	}
	if a.low > a.high {
		a.low, a.high = 0, 0
	}
	margin := (a.high - a.low) / 25
	if margin == 0 {
		margin = 1
	}
	a.low -= margin
	a.high += margin
	return a
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func (a axis) scaled(v float64) float64 {
	if a.log {
		return math.Log(v)
	}
	return v
}

func (a axis) along(share float64) float64 { return a.from + (a.to-a.from)*share }

func (a axis) pixel(v float64) float64 { return a.along((a.scaled(v) - a.low) / (a.high - a.low)) }

func (a axis) scale() ticks.Scale {
	room := ticks.Room{Intervals: 6}
	if a.log {
		return ticks.Log(math.Exp(a.low), math.Exp(a.high), room)
	}
	return ticks.Linear(a.low, a.high, room)
}

// svg draws the plot. It has a white background, so that it is legible on a dark page too.
func (p Plot) svg() []byte {
	var xs, ys []float64
	for _, c := range p.Curves {
		xs = append(xs, c.X...)
		ys = append(ys, c.Y...)
	}
	x := newAxis(xs, false, left, right)
	y := newAxis(ys, p.LogY, bottom, top)

	var out bytes.Buffer
	put := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	text := func(x, y float64, attributes, words string) {
		put(`<text x="%.1f" y="%.1f" %s>%s</text>`, x, y, attributes, html.EscapeString(words))
	}
	const centred = `text-anchor="middle"`
	put(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11" fill="#222">`, width, legendTop+legendRow*((len(p.Curves)+1)/2))
	put(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	text(width/2, 20, centred+` font-size="13"`, p.Title)
	for _, t := range x.scale().Ticks {
		put(`<path d="M%.1f %gV%g" stroke="#e4e4e4"/>`, x.along(t.At), top, bottom)
		text(x.along(t.At), bottom+15, centred, t.Label)
	}
	for _, t := range y.scale().Ticks {
		put(`<path d="M%g %.1fH%g" stroke="#e4e4e4"/>`, left, y.along(t.At), right)
		text(left-5, y.along(t.At)+4, `text-anchor="end"`, t.Label)
	}
	put(`<path d="M%g %gH%gV%gH%[1]gZ" fill="none" stroke="#777"/>`, left, top, right, bottom)
	text((left+right)/2, bottom+31, centred, strings.TrimSpace(p.X+" "+x.scale().Note))
	text(-(top+bottom)/2, 15, centred+` transform="rotate(-90)"`, strings.TrimSpace(p.Y+" "+y.scale().Note))

	drawn := map[bool]int{} // Lines and rings are counted apart, since each goes through the colours.
	for i, c := range p.Curves {
		var points [][2]float64
		for k := range c.X {
			px, py := x.pixel(c.X[k]), y.pixel(c.Y[k])
			if finite(px) && finite(py) {
				points = append(points, [2]float64{px, py})
			}
		}
		color := colors[drawn[c.Known]%len(colors)]
		drawn[c.Known]++
		keyX, keyY := 24+float64(i%2*200), float64(legendTop+i/2*legendRow)
		key := [][2]float64{{keyX, keyY}, {keyX + 16, keyY}}
		if c.Known {
			key = [][2]float64{{keyX + 8, keyY}}
		}
		put("%s%s", marks(points, c.Known, color), marks(key, c.Known, color))
		text(keyX+22, keyY+4, `text-anchor="start"`, c.Label)
	}
	put("</svg>")
	return out.Bytes()
}

// marks returns the SVG for a ring at each point, or for a line through the points.
func marks(points [][2]float64, rings bool, color string) string {
	var list []byte
	if rings {
		for _, p := range points {
			list = fmt.Appendf(list, `<circle cx="%.1f" cy="%.1f" r="3"/>`, p[0], p[1])
		}
		return fmt.Sprintf(`<g fill="none" stroke="%s" stroke-width="1.2">%s</g>`, color, list)
	}
	for _, p := range points {
		list = fmt.Appendf(list, "%.1f,%.1f ", p[0], p[1])
	}
	return fmt.Sprintf(`<polyline fill="none" stroke="%s" stroke-width="1.5" points="%s"/>`, color, list)
}
