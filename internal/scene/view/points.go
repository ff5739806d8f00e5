package view

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/files/data"
	"tandem/internal/scene/tomldoc"
)

//go:embed distance.cl
var distanceKernel string

// maxSpheres is the most points that are drawn as spheres. More would be smaller than a pixel, and
// only cost time.
const maxSpheres = 1 << 20

// maxSurfaceSpheres is the same for a scan, which has no shape without their light.
const maxSurfaceSpheres = 1 << 24

// points drafts a point cloud.
func (d *drafter) points() error {
	r, err := d.pointColumns()
	if err != nil {
		return err
	}
	c, err := d.surveyCloud(r.position)
	if err != nil {
		return err
	}
	n := d.array.Shape[0]
	var names, labels []string
	for axis, column := range r.position {
		names = append(names, d.columnName(column))
		labels = append(labels, tomldoc.Quote(d.axisName(axis, column)))
	}
	d.summary = fmt.Sprintf("%s from columns %s", d.count(n, "point"), strings.ReplaceAll(strings.Join(names, ", "), "column ", ""))
	if d.hasPlaces && d.Columns == nil {
		d.summary = d.count(n, "point")
	}
	if c.origin != nil {
		d.summary += ", less " + data.List(c.origin)
	}
	d.addBuffer("pos", c.numberType()+"4", r.position, "", originEntry(c.origin)...)
	isCluster := !c.isFlat() && c.clustered() && r.rgb == nil && d.host == nil
	if isCluster && d.Array == "" && d.values != nil && !data.IsColorName(d.values.Name) { // Its density says more than an array that nobody has asked for.
		d.values = nil
	}
	color, bar, err := d.pointColors(r)
	if err != nil {
		return err
	}
	axes := []string{"labels = [" + strings.Join(labels, ", ") + "]", d.axesColor()}
	bounds := d.boundsThroughout(c)
	switch {
	case c.isFlat():
		d.addLayer("points", d.naming("position", "pos"), fmt.Sprintf("size = %.2g", mgl64.Clamp(250/math.Sqrt(float64(n)), 1.5, 8)), `blend = "alpha"`, cmp.Or(color, `color = "#6cc4ff"`))
	case isCluster:
		d.clusteredPoints(c, n, color, bar != "")
		bounds = d.aimAtCore(c)
	default:
		d.solidPoints(c, n, color)
	}
	d.addLayer("axes", append(axes, bounds)...)
	d.addColorBar(bar)
	return nil
}

func (d *drafter) axisName(axis, column int) string {
	if d.array.Columns == nil {
		return string("xyz"[axis])
	}
	return d.columnName(column)
}

// pointColors adds the buffer that colours the points, if the file has one. It returns the layer's
// color entry and the colour bar's label, and either may be empty.
func (d *drafter) pointColors(r pointColumns) (color, bar string, err error) {
	switch {
	case d.Color != "":
		column, err := d.array.Pick([]string{d.Color}, d.array.Shape[len(d.array.Shape)-1])
		if err != nil {
			return "", "", err
		}
		return d.colorByValue(column[0])
	case d.colorsPoints():
		return d.colorByArray()
	case r.value >= 0:
		return d.colorByValue(r.value)
	case r.rgb != nil:
		color, err = d.colorByRGB(r.rgb)
		return color, "", err
	}
	return "", "", nil
}

func (d *drafter) colorByValue(column int) (color, bar string, err error) {
	s, err := d.survey([]int{column})
	if err != nil {
		return "", "", err
	}
	d.summary += ", coloured by " + d.columnName(column)
	values := distributionOf(s.Samples[0])
	origin, low, high := values.recentre(s.Low[0], s.High[0])
	d.addBuffer("value", realType(max(-low, high)), []int{column}, "", originEntry(origin)...)
	return colorScaleOf(values, low, high, origin).entry(d.naming("by", "value"), "viridis"), d.columnName(column), nil
}

// colorByRGB returns no entry if the columns' values cannot be colours.
func (d *drafter) colorByRGB(columns []int) (color string, err error) {
	s, err := d.survey(columns)
	if err != nil {
		return "", err
	}
	bufferType, white, ok := d.colorType(s)
	if !ok {
		return "", nil
	}
	d.addBuffer("colours", bufferType, columns[:3], fmt.Sprint(", fill = ", white))
	return d.naming("color", "colours"), nil
}

// colorType returns the buffer for surveyed colours, and its value of full brightness. If they can
// be colours, it also chooses a background that sets them off.
func (d *drafter) colorType(s data.Survey) (bufferType string, white int, ok bool) {
	top := slices.Max(s.High)
	outOfRange := slices.Min(s.Low) < -0.1 || top < 0 || top > 65535 // A filter may leave a colour just below zero.
	hasFractions := slices.ContainsFunc(s.Samples, func(v []float64) bool { return !distribution(v).allWhole() })
	if outOfRange || top > 1 && hasFractions {
		return "", 0, false
	}
	bufferType, white = "ushort4", 65535
	if top <= 1 {
		bufferType, white = "float4", 1
	} else if top <= 255 {
		bufferType, white = "uchar4", 255
	}
	d.summary += ", in their own colours"
	d.lightBackground = distributionOf(slices.Concat(s.Samples[:3]...)).quantile(0.5) < 0.45*float64(white)
	return bufferType, white, true
}

// solidPoints shows a scan, or anything else without a core, with light and depth.
func (d *drafter) solidPoints(c cloud, n int, color string) {
	if color == "" {
		height := c.distribution(mgl64.Vec3.Z)
		low, high := height.quantile(0.01), height.quantile(0.99)
		color = colorScale{low: low - (high-low)/5, high: high}.entry(`component = "z"`, "viridis")
		if low == high {
			color = `color = "#6cc4ff"`
		}
	}
	isSurface := n >= 1000 && c.isSurface()
	if n <= maxSpheres || isSurface && n <= maxSurfaceSpheres {
		d.addLayer("spheres", d.naming("position", "pos"), fmt.Sprintf("radius = %.3g", sphereRadius(c, n, isSurface)), color)
	} else {
		d.addLayer("points", d.naming("position", "pos"), `size = 2`, `blend = "opaque"`, color)
	}
	d.addZUpCamera()
}

// sphereRadius lets many spheres close up into a surface, and keeps a few apart. It is bounded, so
// that they neither vanish nor hide the cloud's shape.
func sphereRadius(c cloud, n int, isSurface bool) float64 {
	diagonal := cmp.Or(c.high.Sub(c.low).Len(), 1)
	overlap := mgl64.Clamp(math.Log10(float64(n))/2-0.8, 0.7, 1.6)
	if isSurface {
		overlap = c.overlapToClose()
	}
	smallest := max(diagonal/1200, diagonal/8/math.Sqrt(float64(n)))
	return min(max(overlap*c.spacing(n, 2), smallest), diagonal/40)
}

// clusteredPoints adds up the points' light, so that their density shows. Points that are coloured by
// a value hide one another instead, since a sum of colours is not on the colour bar.
func (d *drafter) clusteredPoints(c cloud, n int, color string, hasBar bool) {
	size := mgl64.Clamp(45/math.Pow(float64(n), 0.28), 1.5, 9)
	if hasBar {
		d.addLayer("points", d.naming("position", "pos"), fmt.Sprintf("size = %.2g", max(2, 0.7*size)), `blend = "opaque"`, color)
		return
	}
	if color == "" {
		color = d.colorByRadius(c)
	}
	d.lightBackground = false
	d.addLayer("points", d.naming("position", "pos"), `shape = "soft"`, fmt.Sprintf("size = %.2g", size), fmt.Sprintf("opacity = %.2g", min(2, 1e5/(float64(n)*size*size))), color)
	d.addTable("[light]", `tonemap = "filmic"`, "bloom = 0.6", "exposure = 1.5")
}

// colorByRadius makes a cluster's core warm and its halo cool, and returns the layer's color entry.
func (d *drafter) colorByRadius(c cloud) string {
	number, stage := realType(c.size()), "[[prepare]]"
	if d.plays() {
		stage = "[[derive]]"
	}
	fmt.Fprintf(&d.buffers, "radius = { type = %q, size = \"len(pos)\" }\n", number)
	d.addTable("[program]", "code = '''\n"+strings.ReplaceAll(distanceKernel, "float", number)+"'''")
	d.addTable(stage, `kernel = "measure"`, `over = "pos"`, fmt.Sprintf("args = { middle = %s, reach = %.7g }", floatList(c.middle[:]...), c.reach()))
	return colorScale{low: 1, high: -0.25}.entry(`by = "radius"`, "coolwarm")
}

// reach returns the radius that holds all but the most distant points.
func (c cloud) reach() float64 { return c.radii.quantile(0.9) }

// aimAtCore aims the camera at the core, which a few distant points would otherwise shrink to a dot.
// It returns the axes' bounds entry.
func (d *drafter) aimAtCore(c cloud) string {
	reach := c.reach()
	corner := mgl64.Vec3{reach, reach, reach}
	low, high := c.middle.Sub(corner), c.middle.Add(corner)
	eye := c.middle.Add(mgl64.Vec3{0.5, -1, 0.4}.Normalize().Mul(7.4 * reach))
	d.addTable("[camera]", "eye = "+floatList(eye[:]...), "target = "+floatList(c.middle[:]...), "up = [0, 0, 1]", "fov = 30")
	return boundsEntry(low, high)
}
