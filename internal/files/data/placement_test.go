package data

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// turnedGrid has axis i of the file along axis world[i], backwards if bit i of flips is set.
type turnedGrid struct {
	world, size [3]int // size is along x, y and z.
	flips       int
}

// These place the nodes of every turnedGrid.
var lowestNode, nodeSpacing = [3]float64{10, 20, 30}, [3]float64{1, 2, 4}

// array has the position of each node as its value, or with one component a number made of that.
func (g turnedGrid) array(components int) *dataset.Array {
	grid, size := &dataset.Grid{Origin: lowestNode}, [3]int{}
	for i, w := range g.world {
		size[i], grid.Steps[i][w] = g.size[w], nodeSpacing[w]
		if g.flips>>i&1 == 1 {
			grid.Steps[i][w] *= -1
			grid.Origin[w] += float64(size[i]-1) * nodeSpacing[w]
		}
	}
	var values []float32
	for n := range decode.Count(size[:]) {
		at := grid.Origin
		for i, index := range [3]int{n % size[0], n / size[0] % size[1], n / size[0] / size[1]} {
			at[g.world[i]] += float64(index) * grid.Steps[i][g.world[i]]
		}
		for _, v := range valueAt(at, components) {
			values = append(values, float32(v))
		}
	}
	return arrayOn(grid, size, elem.Float, components, values)
}

func valueAt(at [3]float64, components int) []float64 {
	if components == 1 {
		return []float64{at[0] + 100*at[1] + 10_000*at[2]}
	}
	return at[:]
}

func arrayOn(grid *dataset.Grid, size [3]int, scalar elem.Scalar, components int, values any) *dataset.Array {
	raw := appendBinary(nil, false, values)
	return &dataset.Array{
		Name: "a", Place: dataset.OnPoints, Scalar: scalar, Shape: []int{size[2], size[1], size[0]}, Components: components, Grid: grid,
		Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(raw)), nil },
	}
}

func seriesWith(arrays ...*dataset.Array) *Series {
	return Request{}.newSeries([]*member{{source: dataset.OnDisk("a"), file: dataset.Single(&dataset.Frame{Arrays: arrays})}}, nil)
}

func eachTurn(size [3]int, check func(turnedGrid)) {
	for _, world := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		for flips := range 8 {
			check(turnedGrid{world, size, flips})
		}
	}
}

func TestEveryTurnOfAGridIsOrientedAlike(t *testing.T) {
	for _, size := range [][3]int{{2, 3, 4}, {8, 9, 10}, {1, 9, 8}, {9, 1, 8}, {9, 8, 1}, {3, 1, 1}, {1, 3, 1}, {1, 1, 3}, {1, 1, 1}} {
		var shape []int
		var place Placement
		for w, n := range size {
			if n > 1 || w == 0 && decode.Count(size[:]) == 1 {
				shape = slices.Insert(shape, 0, n)
				place.Corner = append(place.Corner, lowestNode[w]-nodeSpacing[w]/2)
				place.Spacing = append(place.Spacing, nodeSpacing[w])
				place.Names = append(place.Names, "xyz"[w:w+1])
			}
		}
		for _, components := range []int{1, 3} {
			var want []float64
			for n := range decode.Count(size[:]) {
				want = append(want, valueAt([3]float64{float64(10 + n%size[0]), float64(20 + n/size[0]%size[1]*2), float64(30 + n/size[0]/size[1]*4)}, components)...)
			}
			eachTurn(size, func(g turnedGrid) {
				a, got, err := valuesOf(seriesWith(g.array(components)), Selection{Orient: true})
				if err != nil || !slices.Equal(got, want) {
					t.Fatalf("%+v: got %v, %v", g, got, err)
				}
				if !slices.Equal(a.Shape[:len(a.Shape)-1], shape) || !liesAt(a.Placement, place) {
					t.Fatalf("%+v: the shape %v lies at %+v", g, a.Shape, a.Placement)
				}
			})
		}
	}
}

// liesAt compares what a placement says of the cells, and not the file's own grid that it keeps.
func liesAt(got *Placement, want Placement) bool {
	want.Grid = got.Grid
	return fmt.Sprint(*got) == fmt.Sprint(want)
}

func TestAGridThatIsLeftTurnedClaimsNoCoordinates(t *testing.T) {
	for size, flipsThatShow := range map[[3]int]int{{2, 3, 4}: 7, {2, 3, 1}: 3} {
		eachTurn(size, func(g turnedGrid) {
			want := Placement{Corner: []float64{9.5, 19, 28}, Turned: g.world != [3]int{0, 1, 2} || g.flips&flipsThatShow != 0}
			for _, w := range g.world {
				want.Spacing = append(want.Spacing, nodeSpacing[w])
				want.Names = append(want.Names, "xyz"[w:w+1])
			}
			if want.Turned {
				clear(want.Corner)
			}
			if got := placementOf(g.array(1)); !liesAt(got, want) {
				t.Errorf("%+v lies at %+v", g, got)
			}
		})
	}
	sin, cos := math.Sincos(math.Pi / 9)
	oblique := &dataset.Grid{Steps: [3][3]float64{{cos, sin, 0}, {-sin, cos, 0}, {0, 0, 1}}}
	if got := placementOf(&dataset.Array{Shape: []int{2, 2, 2}, Grid: oblique}); math.Abs(got.Tilt-20) > 1e-9 {
		t.Errorf("a turn of 20° is %+v", got)
	}
}

func TestAFlatVectorHasTheComponentsOfItsSlice(t *testing.T) {
	slice := func(values ...float32) *Series {
		return seriesWith(arrayOn(dataset.Aligned([3]float64{}, nodeSpacing), [3]int{2, 1, 2}, elem.Float, 3, values))
	}
	of := Selection{Orient: true, For: Buffer{Width: 2}}
	if _, got, err := valuesOf(slice(0, 0, 1, 2, 0, 3, 4, 0, 5, 6, 0, 7), of); err != nil || !slices.Equal(got, counting(8)) {
		t.Errorf("got %v, %v", got, err)
	}
	if a, err := slice(0, 1, 0, 2, 3, 0, 4, 5, 0, 6, 7, 0).Open(of); err != nil || len(a.Default) != 3 {
		t.Errorf("the component across the slice is dropped: %v", err)
	}
}

func TestOrientingKeepsWideIntegersAndNoticesDamage(t *testing.T) {
	grid := dataset.Aligned([3]float64{}, [3]float64{-1, 1, 1})
	read := func(values ...int64) ([]byte, error) {
		a, err := seriesWith(arrayOn(grid, [3]int{2, 1, 1}, elem.Long, 1, values)).Open(Selection{Orient: true})
		if err != nil {
			t.Fatal(err)
		}
		dst := make([]byte, 16)
		return dst, a.Read(dst, whole(elem.Long, 1))
	}
	if got, err := read(1<<60+1, 1<<60+3); err != nil || !bytes.Equal(got, appendBinary(nil, false, []int64{1<<60 + 3, 1<<60 + 1})) {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := read(1)
	wantRefusal(t, err, "ends after")
	_, err = read(1, 2, 3)
	wantRefusal(t, err, "holds more")
}
