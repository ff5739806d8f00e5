//go:build linux

package layers

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

type vec = mgl64.Vec3

// pinhole is a textbook camera with y up. Pixels count from the picture's bottom left corner.
type pinhole struct {
	eye, target  vec
	fov          float64
	w, h         int
	orthographic bool
}

// The two look at the origin from no special direction.
var (
	oblique  = pinhole{eye: vec{1.5, 2, 5}, fov: 40, w: 96, h: 64}
	parallel = pinhole{eye: vec{1.5, 2, 5}, fov: 40, w: 96, h: 64, orthographic: true}
)

// paper looks straight down, so that x and y are pixels.
func paper(w, h int) pinhole {
	x, y := float64(w)/2, float64(h)/2
	return pinhole{eye: vec{x, y, y}, target: vec{x, y, 0}, fov: 90, w: w, h: h, orthographic: true}
}

func (c pinhole) size() (int, int) { return c.w, c.h }

func (c pinhole) toml() string {
	projection := map[bool]string{false: "perspective", true: "orthographic"}[c.orthographic]
	return fmt.Sprintf("eye = %s, target = %s, up = [0, 1, 0], fov = %v, projection = %q", list(c.eye[:]), list(c.target[:]), c.fov, projection)
}

func (c pinhole) axes() (right, up, ahead vec) {
	ahead = c.target.Sub(c.eye).Normalize()
	right = ahead.Cross(vec{0, 1, 0}).Normalize()
	return right, right.Cross(ahead), ahead
}

// pixel is the width of one at a depth.
func (c pinhole) pixel(depth float64) float64 {
	if c.orthographic {
		depth = c.target.Sub(c.eye).Len()
	}
	return 2 * depth * math.Tan(c.fov*math.Pi/360) / float64(c.h)
}

func (c pinhole) project(p vec) (x, y float64) {
	right, up, ahead := c.axes()
	p = p.Sub(c.eye)
	pixel := c.pixel(p.Dot(ahead))
	return float64(c.w)/2 + p.Dot(right)/pixel, float64(c.h)/2 + p.Dot(up)/pixel
}

// point is what lies at a depth behind a place in the picture.
func (c pinhole) point(x, y, depth float64) vec {
	right, up, ahead := c.axes()
	pixel := c.pixel(depth)
	return c.eye.Add(ahead.Mul(depth)).Add(right.Mul((x - float64(c.w)/2) * pixel)).Add(up.Mul((y - float64(c.h)/2) * pixel))
}

// ray has a direction of length 1. Its methods give the distance to a hit, or infinity.
type ray struct{ from, way vec }

var miss = math.Inf(1)

func (c pinhole) ray(x, y float64) ray {
	from := c.point(x, y, 0)
	return ray{from, c.point(x, y, 1).Sub(from).Normalize()}
}

func (r ray) at(distance float64) vec { return r.from.Add(r.way.Mul(distance)) }

func (r ray) sphere(centre vec, radius float64) float64 {
	to := centre.Sub(r.from)
	along := to.Dot(r.way)
	if hit := along - math.Sqrt(radius*radius-to.Dot(to)+along*along); hit > 0 {
		return hit
	}
	return miss
}

// plane holds the points whose product with the normal is offset.
func (r ray) plane(normal vec, offset float64) float64 {
	if hit := (offset - normal.Dot(r.from)) / normal.Dot(r.way); hit > 0 {
		return hit
	}
	return miss
}

// square lies at a height z, and reaches half each way from the z axis.
func (r ray) square(z, half float64) float64 {
	hit := r.plane(vec{0, 0, 1}, z)
	if p := r.at(hit); max(math.Abs(p[0]), math.Abs(p[1])) <= half {
		return hit
	}
	return miss
}

// cube is where the ray enters and leaves the cube from -1 to 1; it misses unless in < out.
func (r ray) cube() (in, out float64) {
	out = miss
	for axis := range 3 {
		a, b := (-1-r.from[axis])/r.way[axis], (1-r.from[axis])/r.way[axis]
		in, out = max(in, min(a, b)), min(out, max(a, b))
	}
	return in, out
}

// fromPath is a place's distance in pixels from the picture of a path through points.
func (c pinhole) fromPath(points ...vec) func(x, y float64) float64 {
	flat := make([]vec, len(points))
	for i, p := range points {
		flat[i][0], flat[i][1] = c.project(p)
	}
	return func(x, y float64) float64 {
		least := miss
		for i := 1; i < len(flat); i++ {
			to, along := vec{x, y, 0}.Sub(flat[i-1]), flat[i].Sub(flat[i-1])
			least = min(least, to.Sub(along.Mul(mgl64.Clamp(to.Dot(along)/along.Dot(along), 0, 1))).Len())
		}
		return least
	}
}
