package grid

import (
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid declares it
	m.Run()
}

func whole(fit string, size ...int) Place {
	p := Place{Size: [3]int{1, 1, 1}, Dims: len(size), Fit: fit, Align: [3]float64{0.5, 0.5, 0.5}}
	for axis, n := range size {
		p.Size[axis], p.High[axis] = n, float64(n)
	}
	return p
}

// resample gives -1 in the cells that are not covered.
func resample(p Place, width int, nearest bool, values ...float64) []float64 {
	out := slices.Repeat([]float64{-1}, p.Size[0]*p.Size[1])
	field := Field{[3]int{width, len(values) / width, 1}, func(i int) float64 { return values[i] }}
	_ = p.Resample(field, nearest, func(cell int, v float64) error { out[cell] = v; return nil }) // put never fails
	return out
}

func TestResampleKnownAnswers(t *testing.T) {
	corner := whole(Contain, 4, 2)
	corner.Low[0], corner.Align = 1, [3]float64{1, 0}
	for name, c := range map[string][2][]float64{
		"mean":    {resample(whole(Stretch, 2, 1), 4, false, 1, 3, 5, 7, 3, 5, 7, 9), {3, 7}},
		"blend":   {resample(whole(Stretch, 4, 1), 2, false, 0, 4), {0, 1, 3, 4}},
		"nearest": {resample(whole(Stretch, 4, 1), 2, true, 0, 4), {0, 0, 4, 4}},
		"contain": {resample(whole(Contain, 4, 2), 2, false, 1, 2, 3, 4), {-1, 1, 2, -1, -1, 3, 4, -1}},
		"cover":   {resample(whole(Cover, 2, 1), 4, false, 1, 2, 3, 4), {2, 3}},
		"align":   {resample(corner, 2, false, 1, 2, 3, 4), {-1, -1, 1, 2, -1, -1, 3, 4}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("%s gives %v, want %v", name, c[0], c[1])
		}
	}
}

func TestShrinkingKeepsTheMean(t *testing.T) {
	mean := func(values []float64) (m float64) {
		for _, v := range values {
			m += v / float64(len(values))
		}
		return m
	}
	rapid.Check(t, func(t *rapid.T) {
		w, h := rapid.IntRange(1, 20).Draw(t, "w"), rapid.IntRange(1, 20).Draw(t, "h")
		values := rapid.SliceOfN(rapid.Float64Range(0, 1), w*h, w*h).Draw(t, "values")
		got := resample(whole(Stretch, rapid.IntRange(1, w).Draw(t, "x"), rapid.IntRange(1, h).Draw(t, "y")), w, false, values...)
		if !(math.Abs(mean(got)-mean(values)) <= 1e-12) {
			t.Errorf("the mean went from %v to %v", mean(values), mean(got))
		}
	})
}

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
	if got := p.Voxelise(*b, func(cell int) { solid[cell] = true }); got != closed {
		t.Errorf("%s: closed is %v", name, got)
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

	inner := func(i int) bool { return i >= 2 && i < 6 }
	wantSolid(t, "hollow", p, box(8, 8, 8).addBox([3]float32{6, 6, 6}, [3]float32{2, 2, 2}), true, func(x, y, z int) bool { return !inner(x) || !inner(y) || !inner(z) })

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
		closed := p.Voxelise(*b, func(int) { cells++ })
		if want := math.Pow(corners[1].Sub(corners[0]).Len(), 3); !closed || !(math.Abs(cells/want-1) <= 0.04) {
			t.Errorf("%v cells, want %v; closed is %v", cells, want, closed)
		}
	})
}
