//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

func TestSpheresHaveTrueOutlinesAndDepth(t *testing.T) {
	b := newBox(t)
	type pair struct {
		camera  pinhole
		centres []vec
		radii   []float64
	}
	closeUp, wide := pinhole{eye: vec{0.001, 0.002, 0.005}, fov: 40, w: 96, h: 64}, oblique
	wide.fov = 110
	pairs := []pair{
		{oblique, []vec{{-0.5, 0, 0}, {0.6, 0.2, 0.3}}, is(1.4, 1)},
		{parallel, []vec{{-0.5, 0, 0}, {0.6, 0.2, 0.3}}, is(1.4, 1)},
		{oblique, []vec{{2, 1, 0}, {2.2, 1, 0.1}}, is(0.25, 0.2)},
		{wide, []vec{{5, 0, 0}, {4, 0, 1}}, is(2, 1.5)},
		{closeUp, []vec{{-0.0005, 0, 0}, {0.0006, 0, 0.0003}}, is(0.0014, 0.001)},
		{oblique, []vec{{0, -30, 0}, {0, 0, 0}}, is(29.5, 1)}, // a ground that reaches behind the camera
		{parallel, []vec{{0, -30, 0}, {0, 0, 0}}, is(29.5, 1)},
	}
	head := "buffers.colors = { type = 'float4', values = [[1, 0, 0, 1], [0, 1, 0, 1]] }\n"
	var views []view
	for i, p := range pairs {
		head += b.positions(fmt.Sprint("p", i), p.centres...) + fmt.Sprintf("buffers.r%d = { type = 'float', values = %s }\n", i, list(p.radii))
		views = append(views, see(p.camera, fmt.Sprintf("type = 'spheres'; position = 'p%d'; radius = 'r%[1]d'; color = 'colors'", i)))
	}
	for i, s := range b.draw(head, "", views...) {
		p := pairs[i]
		s.regions(0, func(x, y float64) hue {
			r := p.camera.ray(x, y)
			return nearest(r.sphere(p.centres[0], p.radii[0]), r.sphere(p.centres[1], p.radii[1]))
		})
	}
}

func TestSpheresSmallerThanAPixelCoverTheirArea(t *testing.T) {
	b := newBox(t)
	const radius, count = 12.5 / 60, 30 * 30
	var points []vec
	for i := range count { // the spacing puts them at every offset from the pixels
		points = append(points, vec{2 + float64(i%30)*(2+1.0/60), 2 + float64(i/30)*(2+1.0/60), 0})
	}
	s := b.draw("background = [0, 0, 0, 0]\n"+b.positions("p", points...), "", see(paper(64, 64), fmt.Sprint("type = 'spheres'; position = 'p'; radius = ", radius)))[0]
	covered := 0.0
	for x, y := range s.pixels {
		covered += float64(s.NRGBAAt(x, y).A) / 255
	}
	b.near("the covered area", covered/(count*math.Pi*radius*radius), 1, 0.01) // 489 of the lattice's points are in a circle of area 490.9
}
