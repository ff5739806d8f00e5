package grid

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// addBox gives the faces in the order -x, +x, -y, +y, -z, +z, two triangles each.
func (b *Body) addBox(low, high [3]float32) *Body {
	first := uint32(len(b.Positions))
	for i := range 8 {
		ends := [2][3]float32{low, high}
		b.Positions = append(b.Positions, [3]float32{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]})
	}
	for _, q := range [][4]uint32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		b.Triangles = append(b.Triangles, [3]uint32{first + q[0], first + q[1], first + q[2]}, [3]uint32{first + q[0], first + q[2], first + q[3]})
	}
	return b
}

func box(x, y, z float32) *Body { return new(Body).addBox([3]float32{}, [3]float32{x, y, z}) }

func wantSolid(t *testing.T, name string, p Place, b *Body, closed bool, want func(x, y, z int) bool) {
	t.Helper()
	solid := map[int]bool{}
	if got := p.Voxelise(*b, func(cell int) { solid[cell] = true }); got == closed {
		t.Errorf("%s: estimated is %v", name, got)
	}
	for cell := range p.Size[0] * p.Size[1] * p.Size[2] {
		if x, y, z := cell%p.Size[0], cell/p.Size[0]%p.Size[1], cell/p.Size[0]/p.Size[1]; solid[cell] != want(x, y, z) {
			t.Errorf("%s: cell %d, %d, %d is %v", name, x, y, z, solid[cell])
			return
		}
	}
}

// In each of these, rays go exactly through the diagonals of faces.
func TestVoxeliseBoxes(t *testing.T) {
	p := whole(Contain, 8, 8, 8)
	bar := func(_, y, z int) bool { return y >= 2 && y < 6 && z >= 3 && z < 5 }
	wantSolid(t, "bar", p, box(4, 2, 1), true, bar)

	turned := box(2, 4, 1)
	turned.Turn = [3]float64{0, 0, 90}
	wantSolid(t, "turned", p, turned, true, bar)

	muddled := box(4, 2, 1)
	for i := 0; i < 12; i += 3 {
		slices.Reverse(muddled.Triangles[i][:])
	}
	wantSolid(t, "facing any way", p, muddled, true, bar)

	cup := box(4, 2, 1)
	cup.Triangles = cup.Triangles[:10]
	wantSolid(t, "without a lid", p, cup, false, bar)

	wantSolid(t, "overlapping", p, box(3, 2, 1).addBox([3]float32{1, 0, 0}, [3]float32{4, 2, 1}), true, bar)

	mirrored := box(3, 2, 1).addBox([3]float32{4, 0, 0}, [3]float32{1, 2, 1})
	wantSolid(t, "overlapping a mirrored part", p, mirrored, true, bar)
	wantSolid(t, "touching", p, box(2, 2, 1).addBox([3]float32{2, 0, 0}, [3]float32{4, 2, 1}), true, bar)
	wantSolid(t, "two-sided", p, box(4, 2, 1).twoSided(), true, bar)
	wantSolid(t, "two-sided, with other diagonals", p, box(4, 2, 1).addBox([3]float32{4, 2, 1}, [3]float32{}), true, bar)

	inner := func(i int) bool { return i >= 2 && i < 6 }
	wantSolid(t, "hollow", p, box(8, 8, 8).addBox([3]float32{6, 6, 6}, [3]float32{2, 2, 2}), true, func(x, y, z int) bool { return !inner(x) || !inner(y) || !inner(z) })

	wantSolid(t, "foil across two layers", p, box(100, 100, 1), true, func(_, _, z int) bool { return z == 4 })
	rod := box(8, 2, 8).addBox([3]float32{3.1, 2, 3.1}, [3]float32{3.2, 8, 3.2})
	wantSolid(t, "rod on a slab", p, rod, true, func(x, y, z int) bool { return y < 2 || x == 3 && z == 3 })
	wantSolid(t, "rod across four rows", p, box(100, 1, 1), true, func(_, y, z int) bool { return y == 3 && z == 3 })
	speck := box(8, 2, 8).addBox([3]float32{3.1, 7.9, 3.1}, [3]float32{3.2, 8, 3.2})
	wantSolid(t, "speck", p, speck, true, func(x, y, z int) bool { return y < 2 || x == 3 && y == 7 && z == 3 })

	p.Align[2] = 0
	wantSolid(t, "foil", p, box(100, 100, 1), true, func(_, _, z int) bool { return z == 0 })
	p.Low, p.High = [3]float64{0.5, 0.5, 0.5}, [3]float64{4.5, 4.5, 4.5}
	wantSolid(t, "faces through middles", p, box(1, 1, 1), true, func(x, y, z int) bool { return max(x, y, z) < 4 })
	p.Low, p.High = [3]float64{-4, 0, 0}, [3]float64{2, 6, 6}
	wantSolid(t, "partly outside", p, box(1, 1, 1), true, func(x, y, z int) bool { return x < 2 && max(y, z) < 6 })
}

// However it is turned, a cube has the volume that its fitted side says.
func TestVoxeliseKeepsTheVolume(t *testing.T) {
	p := whole(Contain, 32, 32, 32)
	rapid.Check(t, func(t *rapid.T) {
		b := box(1, 1, 1)
		copy(b.Turn[:], rapid.SliceOfN(rapid.Float64Range(20, 40), 3, 3).Draw(t, "turn"))
		corners, cells := p.toCells(*b), 0.0
		closed := !p.Voxelise(*b, func(int) { cells++ })
		if want := math.Pow(corners[1].Sub(corners[0]).Len(), 3); !closed || !(math.Abs(cells/want-1) <= 0.02) {
			t.Errorf("%v cells, want %v; closed is %v", cells, want, closed)
		}
	})
}

func (b *Body) twoSided() *Body {
	for _, t := range b.Triangles {
		b.Triangles = append(b.Triangles, [3]uint32{t[2], t[1], t[0]})
	}
	return b
}

// addPatch adds the surface of a function of two numbers from 0 to 1. As in an STL file, its
// triangles share no vertices.
func (b *Body) addPatch(columns, rows int, at func(u, v float64) (x, y, z float64)) *Body {
	for i := range columns * rows {
		for _, corners := range [][3]int{{0, 1, 3}, {0, 3, 2}} {
			first := uint32(len(b.Positions))
			for _, c := range corners {
				x, y, z := at(float64(i%columns+c%2)/float64(columns), float64(i/columns+c/2)/float64(rows))
				b.Positions = append(b.Positions, [3]float32{float32(x), float32(y), float32(z)})
			}
			b.Triangles = append(b.Triangles, [3]uint32{first, first + 1, first + 2})
		}
	}
	return b
}

// addLathe adds the surface that a line of radii and heights sweeps round the z axis.
func (b *Body) addLathe(columns, rows int, profile func(v float64) (r, z float64)) *Body {
	return b.addPatch(columns, rows, func(u, v float64) (float64, float64, float64) {
		r, z := profile(v)
		return r * math.Cos(2*math.Pi*u), r * math.Sin(2*math.Pi*u), z
	})
}

// cone is two units high, and open at both ends.
func cone(bottom, top float64) *Body {
	return new(Body).addLathe(48, 1, func(v float64) (float64, float64) { return bottom + v*(top-bottom), 2 * v })
}

// zone is the part of the unit sphere between two angles from its south pole.
func zone(from, to float64) *Body {
	return new(Body).addLathe(48, 24, func(v float64) (float64, float64) { return math.Sin(from + v*(to-from)), -math.Cos(from + v*(to-from)) })
}

// voxelised returns the solid cells of a body that is turned at random in a grid of a random size,
// and how many cells one of its units takes.
func voxelised(t *rapid.T, b Body) (solid map[[3]int]bool, scale float64) {
	n := rapid.IntRange(28, 44).Draw(t, "cells")
	p := whole(Contain, n, n, n)
	p.Low, p.High = [3]float64{1.3, 1.3, 1.3}, [3]float64{float64(n) - 1.2, float64(n) - 1.2, float64(n) - 1.2}
	for axis := range b.Turn {
		b.Turn[axis] = float64(rapid.IntRange(1, 11).Draw(t, "turn")) * 7.7
	}
	solid = map[[3]int]bool{}
	p.Voxelise(b, func(cell int) { solid[[3]int{cell % n, cell / n % n, cell / n / n}] = true })
	b.Positions = append(slices.Clone(b.Positions), [3]float32{}, [3]float32{1})
	points := p.toCells(b)
	return solid, points[len(points)-1].Sub(points[len(points)-2]).Len()
}

// A solid has its volume, and a sheet has its area times one cell.
func TestVoxeliseTellsSolidsFromSheets(t *testing.T) {
	const pi = math.Pi
	can := cone(1, 1)
	for _, z := range []float64{0, 2} { // The caps have other corners than the side.
		can.addLathe(37, 1, func(v float64) (float64, float64) { return math.Abs(z/2-v) * 0.999, z })
	}
	patches := new(Body)
	for i := range 18 {
		patches.addPatch(6, 6, func(u, v float64) (float64, float64, float64) {
			east, north := (float64(i%6)+0.98*u)*pi/3, (float64(i/6)+0.98*v)*pi/3
			return math.Sin(north) * math.Cos(east), math.Sin(north) * math.Sin(east), math.Cos(north)
		})
	}
	holed := box(1, 1, 1)
	holed.Triangles = holed.Triangles[1:]
	elbow := new(Body).addPatch(32, 16, func(u, v float64) (float64, float64, float64) {
		r := 3 + math.Cos(2*pi*u)
		return r * math.Cos(v*pi/2), r * math.Sin(v*pi/2), math.Sin(2 * pi * u)
	})
	gutter := new(Body).addPatch(24, 1, func(u, v float64) (float64, float64, float64) { return math.Cos(pi * u), math.Sin(pi * u), 3 * v })
	shapes := []struct {
		name                    string
		body                    *Body
		volume, area, tolerance float64
	}{
		{"ball", zone(0, pi), 4 * pi / 3, 0, 0.025},
		{"two-sided ball", zone(0, pi).twoSided(), 4 * pi / 3, 0, 0.025},
		{"ball with two holes", zone(0.2, pi-0.3), 4 * pi / 3, 0, 0.025},
		{"cube without a triangle", holed, 1, 0, 0.02},
		{"can with loose caps", can, 2 * pi, 0, 0.03},
		{"ball of loose patches", patches, 4 * pi / 3, 0, 0.06},
		{"duct", cone(1, 1), 0, 4 * pi, 0.1},
		{"two-sided duct", cone(1, 1).twoSided(), 0, 4 * pi, 0.1},
		{"funnel", cone(2, 0.5), 0, pi * 2.5 * 2.5, 0.1},
		{"elbow", elbow, 0, 3 * pi * pi, 0.1},
		{"gutter", gutter, 0, 3 * pi, 0.1},
		{"parachute", zone(0, pi/2), 0, 2 * pi, 0.1},
		{"thin plate", box(1, 1, 0.002), 0, 1, 0.1},
	}
	rapid.Check(t, func(t *rapid.T) {
		s := shapes[rapid.Uint64().Draw(t, "shape")%uint64(len(shapes))]
		solid, scale := voxelised(t, *s.body)
		if want := (s.volume*scale + s.area) * scale * scale; !(math.Abs(float64(len(solid))/want-1) <= s.tolerance) {
			t.Errorf("the %s has %d cells, want %.0f", s.name, len(solid), want)
		}
	})
}

// However it is turned and cut into triangles, a wire is one unbroken line of cells.
func TestVoxeliseKeepsAWireWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]int{1, 300}).Draw(t, "pieces")
		solid, length := voxelised(t, *new(Body).addLathe(5, pieces, func(v float64) (float64, float64) { return 0.001, v }))
		var cells [][3]int
		for cell := range solid {
			cells = append(cells, cell)
		}
		if n := float64(len(cells)); !allTouch(cells) || n < length/math.Sqrt(3)-2 || n > 2*length {
			t.Errorf("a wire of %.1f cells has %v", length, cells)
		}
	})
}
