//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// placement is where one instance stands.
type placement struct {
	at, scale vec
	turn      mgl64.Quat
}

func (p placement) of(v vec) vec {
	return p.at.Add(p.turn.Rotate(vec{v[0] * p.scale[0], v[1] * p.scale[1], v[2] * p.scale[2]}))
}

// cube is the distance at which a ray meets the instance of the cube from -1 to 1.
func (p placement) cube(r ray) float64 {
	back := func(v vec) vec {
		v = p.turn.Inverse().Rotate(v)
		return vec{v[0] / p.scale[0], v[1] / p.scale[1], v[2] / p.scale[2]}
	}
	if in, out := (ray{back(r.from.Sub(p.at)), back(r.way)}).cube(); in < out {
		return in
	}
	return miss
}

// cubeMesh has the corners of the cube from -1 to 1, and triangles that do not agree on their winding.
const cubeMesh = `buffers.corners = { type = 'float3', values = [[-1,-1,-1], [1,-1,-1], [-1,1,-1], [1,1,-1], [-1,-1,1], [1,-1,1], [-1,1,1], [1,1,1]] }
buffers.faces = { type = 'uint3', values = [[0,1,2], [1,2,3], [4,5,6], [5,6,7], [0,1,4], [1,4,5], [2,3,6], [3,6,7], [0,2,4], [2,4,6], [1,3,5], [3,5,7]] }
buffers.hues = { type = 'float4', values = [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]] }
`

const cubeLayer = "type = 'mesh'; position = 'corners'; indices = 'faces'; shading = 'flat'; "

func TestInstancesStandWhereTheirBuffersSay(t *testing.T) {
	b := newBox(t)
	places := []vec{{-1.5, 0, 0}, {0, 0.3, -0.5}, {1.4, -0.2, 0.4}}
	scales := []vec{{0.9, 0.3, 0.5}, {0.4, -1, 0.3}, {0.5, 0.6, 0.7}}
	turns := []mgl64.Quat{mgl64.QuatRotate(1, vec{1, 2, 3}.Normalize()), mgl64.QuatRotate(-2.5, vec{0, 0.6, 0.8}), mgl64.QuatIdent()}
	directions := []vec{{1e-30, 2e-30, -1e-30}, {-4e30, 1e30, 3e30}, {}}
	b.npy("q", []int{3, 4}, append(append(turns[0].V[:], turns[0].W), 3*turns[1].V[0], 3*turns[1].V[1], 3*turns[1].V[2], 3*turns[1].W, 0, 0, 0, 0))
	head := cubeMesh + b.positions("p", places...) + b.positions("s", scales...) + b.positions("d", directions...) + declare("q", "float4") +
		"buffers.sizes = { type = 'half', values = [0.25, 0.5, 0.75] }\nbuffers.pairs = { type = 'float2', values = [[0.75, 0.25], [0.25, 0.5], [0.5, 0.5]] }\n"
	stated := func(i int) mgl64.Quat { return turns[i] }
	towards := func(i int) mgl64.Quat {
		if directions[i] == (vec{}) {
			return mgl64.QuatIdent()
		}
		return mgl64.QuatBetweenVectors(vec{1, 0, 0}, directions[i].Normalize())
	}
	unturned := func(int) mgl64.Quat { return mgl64.QuatIdent() }
	even := func(size float64) vec { return vec{size, size, size} }
	cases := []struct {
		keys  string
		turn  func(int) mgl64.Quat
		scale func(int) vec
		count int
	}{
		{"rotation = 'q', scale = 's'", stated, func(i int) vec { return scales[i] }, 3},
		{"direction = 'd', scale = [0.9, 0.3, 0.5]", towards, func(int) vec { return scales[0] }, 3},
		{"scale = 0.5, count = 2", unturned, func(int) vec { return even(0.5) }, 2},
		{"rotation = 'q', scale = 'sizes'", stated, func(i int) vec { return even(0.25 * float64(i+1)) }, 3},
		{"scale = 'pairs'", unturned, func(i int) vec { return []vec{{0.75, 0.25, 0.25}, {0.25, 0.5, 0.5}, even(0.5)}[i] }, 3},
		{"scale = { by = 's', scale = [0.3, 0.8, 0.3] }", unturned, func(i int) vec { return vec{0.3, 0.8, 0.3}.Mul(scales[i].Len()) }, 3},
		{"scale = { component = 'w', scale = 0.06 }", unturned, func(int) vec { return even(0.42) }, 3},
		{"scale = { by = 's', component = 'xyz', scale = 0.8 }", unturned, func(i int) vec { return scales[i].Mul(0.8) }, 3},
	}
	var views []view
	for i, c := range cases {
		views = append(views, see([]pinhole{oblique, parallel}[i%2], cubeLayer+"color = 'hues'; instances = { position = 'p', "+c.keys+" }"))
	}
	for i, s := range b.draw(head, "", views...) {
		c := cases[i]
		s.regions(0.1, func(x, y float64) hue {
			var hits []float64
			for k := range c.count {
				hits = append(hits, placement{places[k], c.scale(k), c.turn(k)}.cube(views[i].camera.(pinhole).ray(x, y)))
			}
			return nearest(hits...)
		})
	}
}

// A slanting sheet that is scaled unevenly is lit as the same sheet is when its vertices are moved beforehand.
func TestInstancesKeepTheirNormalsUnderUnevenScale(t *testing.T) {
	b := newBox(t)
	p := placement{vec{0.2, 0, 0}, vec{2, 0.8, -0.3}, mgl64.QuatRotate(0.5, vec{0.6, 0, 0.8})}
	sheet := func(v vec) vec { return vec{2 * v[0], 2 * v[1], 2*v[0] + 3*v[1]} }
	head := b.positions("p", p.at) + fmt.Sprintf("buffers.q = { type = 'float4', values = [%s] }\n", list(append(p.turn.V[:], p.turn.W))) +
		b.field("sheet", "float3", []int{2, 2}, func(v vec) []float64 { v = sheet(v); return v[:] }) +
		b.field("moved", "float3", []int{2, 2}, func(v vec) []float64 { v = p.of(sheet(v)); return v[:] })
	instanced := "type = 'mesh'; position = 'sheet'; instances = { position = 'p', rotation = 'q', scale = " + list(p.scale[:]) + " }"
	shots := b.draw(head, "", see(oblique, "type = 'mesh'; position = 'moved'"), see(oblique, instanced), see(oblique, instanced+"; shading = 'flat'"))
	for _, s := range shots[1:] {
		s.resembles(shots[0], rounding)
	}
}

func TestInstancesOfAFileKeepItsColoursAndFollowTheirKernel(t *testing.T) {
	b := newBox(t)
	head := b.positions("p", vec{0, 0, -1}, vec{math.NaN(), 0, 0}) + moving("p", "[0, 0, 0.5, 0]")
	for i, s := range b.series(head, 4, 2, see(oblique, "type = 'mesh'; file = 'square.ply'; instances = { position = 'p', scale = 0.8 }")) {
		s.regions(0.1, func(x, y float64) hue { return nearest(oblique.ray(x, y).square(float64(i)-0.6, 0.8)) })
	}
}

// A cube's corners are √3 from its middle, so the camera fits instances as it does spheres of that radius.
func TestTheCameraFitsInstancesAndTubesWithTheirSize(t *testing.T) {
	b := newBox(t)
	head := cubeMesh + b.positions("p", vec{0, 0, 0}, vec{3, 1, 2}) + b.positions("mark", vec{0.5, 0.5, 0.5}, vec{2.5, 0.5, 1.5})
	const mark, unseen = "type = 'points'; position = 'mark'; size = 5", "; position = 'p'; opacity = 0; radius = '2 * sqrt(3)'"
	c := fitted{96, 64}
	shots := b.draw(head, "", see(c, mark, "type = 'spheres'"+unseen), see(c, mark, "type = 'lines'"+unseen),
		see(c, mark, cubeLayer+"opacity = 0; instances = { position = 'p', scale = [1, -2, 1] }"),
		see(c, mark, "type = 'points'; position = 'p'; size = 0"))
	shots[1].matches(shots[0], rounding)
	shots[2].matches(shots[0], rounding)
	_, padded, _ := shots[0].weigh(48, 0, 96, 64)
	if _, bare, _ := shots[3].weigh(48, 0, 96, 64); !(bare-48 > 2*(padded-48)) {
		t.Errorf("a mark is at x = %v with the radius, and at %v without", padded, bare)
	}
}
