package view

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene/tomldoc"
)

//go:embed distance.cl
var distanceKernel string

// mostSpheres is where they would be smaller than a pixel, and only cost time.
const mostSpheres = 1 << 20

func (d *drafter) points() error {
	r, err := d.roles()
	if err != nil {
		return err
	}
	s, err := d.survey(r.position, d.array.Shape[1])
	if err != nil {
		return err
	}
	c, err := cloudOf(s)
	if err != nil {
		return err
	}
	n, flat := d.array.Shape[0], c.low[2] == 0 && c.high[2] == 0
	var names, labels []string
	for axis, column := range r.position {
		names = append(names, d.name(column))
		labels = append(labels, tomldoc.Quote(shifted(d.axisName(axis, column), c.origin, axis)))
	}
	if d.summary = fmt.Sprintf("%s from columns %s", fault.Count(n, "point"), strings.ReplaceAll(strings.Join(names, ", "), "column ", "")); c.origin != nil {
		d.summary += ", less " + data.List(c.origin)
	}
	d.buffer("pos", "float4", r.position, "", less(c.origin)...)
	color, bar, err := d.paint(r)
	if err != nil {
		return err
	}
	axes := []string{"labels = [" + strings.Join(labels, ", ") + "]", d.quiet()}
	switch {
	case flat:
		d.layer("points", `position = "pos"`, fmt.Sprintf("size = %.2g", mgl64.Clamp(250/math.Sqrt(float64(n)), 1.5, 8)), `blend = "alpha"`, cmp.Or(color, `color = "#6cc4ff"`))
	case c.clustered() && r.rgb == nil:
		axes = append(axes, d.glow(c, n, color))
	default:
		d.solid(c, n, color)
	}
	if d.layer("axes", axes...); bar != "" {
		d.layer("colorbar", "label = "+tomldoc.Quote(bar))
	}
	return nil
}

func (d *drafter) axisName(axis, column int) string {
	if d.array.Columns == nil {
		return string("xyz"[axis])
	}
	return d.name(column)
}

// paint gives the color key for the file's own colours or a column's, with a label for the bar.
func (d *drafter) paint(r roles) (color, bar string, err error) {
	columns := r.rgb
	if r.value >= 0 {
		columns = []int{r.value}
	} else if columns == nil {
		return "", "", nil
	}
	s, err := d.survey(columns, d.array.Shape[1])
	if err != nil {
		return "", "", err
	}
	if r.value >= 0 {
		d.summary += ", coloured by " + d.name(r.value)
		values := spreadOf(s.Samples[0])
		origin, low, high := values.recentre(s.Low[0], s.High[0])
		d.buffer("value", "float", columns, "", less(origin)...)
		return scaleOf(values, low, high, origin).color(`by = "value"`, "viridis"), shifted(d.name(r.value), origin, 0), nil
	}
	white := 1.0
	switch top := slices.Max(s.High); {
	case slices.Min(s.Low) < -0.1 || top < 0 || top > 65535, // a filter may leave a colour just below zero
		top > 1 && slices.ContainsFunc(s.Samples, func(v []float64) bool { return !spread(v).whole() }):
		return "", "", nil // they are no colours after all
	case top <= 1:
		d.buffer("colours", "float4", columns[:3], ", fill = 1")
	case top <= 255:
		white = 255
		d.buffer("colours", "uchar4", columns[:3], ", fill = 255")
	default:
		white = 65535
		d.buffer("colours", "ushort4", columns[:3], ", fill = 65535")
	}
	d.summary += ", in their own colours"
	d.light = spreadOf(slices.Concat(s.Samples[:3]...)).at(0.5) < 0.45*white
	return `color = "colours"`, "", nil
}

// solid shows a scan, or anything else without a core, with light and depth.
func (d *drafter) solid(c cloud, n int, color string) {
	if color == "" {
		height := c.measure(mgl64.Vec3.Z)
		low, high := height.at(0.01), height.at(0.99)
		color = scale{low: low - (high-low)/5, high: high}.color(`component = "z"`, "viridis")
		if low == high {
			color = `color = "#6cc4ff"`
		}
	}
	if size := cmp.Or(c.high.Sub(c.low).Len(), 1); n <= mostSpheres {
		d.layer("spheres", `position = "pos"`, fmt.Sprintf("radius = %.3g", min(max(mgl64.Clamp(math.Log10(float64(n))/2-0.8, 0.7, 1.6)*c.spacing(n), size/1200, size/8/math.Sqrt(float64(n))), size/40)), color)
	} else {
		d.layer("points", `position = "pos"`, `size = 2`, `blend = "opaque"`, color)
	}
	d.table("[camera]", "up = [0, 0, 1]")
}

// glow adds up light, so that density shows, and looks at the core: a few strays would leave it
// a dot. It gives the bounds for the axes.
func (d *drafter) glow(c cloud, n int, color string) string {
	reach := c.radii.at(0.9)
	if color == "" {
		fmt.Fprintf(&d.buffers, "radius = { type = \"float\", size = \"len(pos)\" }\n")
		d.table("[program]", "code = '''\n"+distanceKernel+"'''")
		d.table("[[prepare]]", `kernel = "measure"`, `over = "pos"`, "args = { middle = "+numbers(c.middle[:]...)+" }")
		color = scale{low: reach, high: -0.25 * reach}.color(`by = "radius"`, "coolwarm")
	}
	size := mgl64.Clamp(45/math.Pow(float64(n), 0.28), 1.5, 9)
	d.layer("points", `position = "pos"`, `shape = "soft"`, fmt.Sprintf("size = %.2g", size), fmt.Sprintf("opacity = %.2g", min(2, 1e5/(float64(n)*size*size))), color)
	d.table("[light]", `tonemap = "filmic"`, "bloom = 0.6", "exposure = 1.5")
	corner := mgl64.Vec3{reach, reach, reach}
	low, high, eye := c.middle.Sub(corner), c.middle.Add(corner), c.middle.Add(mgl64.Vec3{0.5, -1, 0.4}.Normalize().Mul(7.4*reach))
	d.table("[camera]", "eye = "+numbers(eye[:]...), "target = "+numbers(c.middle[:]...), "up = [0, 0, 1]", "fov = 30")
	return "bounds = [" + numbers(low[:]...) + ", " + numbers(high[:]...) + "]"
}
