package validation

import (
	"tandem/e2e/internal/chart"
	"tandem/internal/curve"
	"tandem/internal/ui/plot"
)

// chart describes the plot for drawing.
func (p Plot) chart() plot.Plot {
	out := plot.Plot{Title: p.Title, X: plot.Axis{Label: p.X}, Y: plot.Axis{Label: p.Y, Log: p.LogY}, Grid: true}
	out.Legend.Below = true
	drawn := map[bool]int{} // Lines and rings are counted apart, since each goes through the colours.
	for _, c := range p.Curves {
		s := plot.Series{Label: c.Label, Style: plot.Line, Color: chart.Color(drawn[c.Known]), Width: 1.5}
		drawn[c.Known]++
		if c.Known {
			s.Style, s.Marker, s.MarkerSize = plot.Markers, plot.Ring, 6
		}
		for i, x := range c.X {
			s.Points = append(s.Points, curve.Point{X: x, Y: c.Y[i]})
		}
		out.Series = append(out.Series, s)
	}
	return out
}

// write draws the plot in an SVG file. Two fit side by side on a page.
func (p Plot) write(path string) error { return chart.Write(path, p.chart(), 420, 340) }
