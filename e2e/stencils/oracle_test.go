//go:build linux

package stencils

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// mixScene runs testdata/mix.cl. Its second stencil reads the other way, and has the faces of each axis exchanged.
const mixScene = `
params.fuse = 0
program = { sources = ["mix.cl"], defines = { AXES = %d, LOW = %d, HIGH = %d } }
init = [{ stencil = { function = "sow", writes = ["u", "v", "edge", "material"] } }]
step = [
  { stencil = { function = "first", writes = ["u", "edge"], fuse = "fuse", fields.u = { radius = { low = %[2]d, high = %[3]d }, boundary = { %s } } } },
  { stencil = { function = "second", writes = "v", radius = { low = %[3]d, high = %[2]d }, boundary = { %[5]s }, fields.v.radius = 0 } },
  { kernel = "flip", over = 1, when = "step %% 11 == 9" },
]
[buffers]
u = { type = "uint", size = [%s] }
v = { type = "uint", size = "u" }
edge = { type = "uint", size = "u", rim = 2, fill = 9 }
material = { type = "uchar", size = "u" }
table = { type = "uint", values = [11, 222, 3333] }
`

// mix is that scene in plain Go.
type mix struct {
	size      []int
	low, high int
	faces     string // It has a letter for each face: periodic, clamped, mirrored or fixed.
	fuse      int
}

func (m mix) extent() [3]int {
	extent := [3]int{1, 1, 1}
	copy(extent[:], m.size)
	return extent
}

func (m mix) boundary(exchange int) string {
	var keys []string
	for face := range 2 * len(m.size) {
		rule := map[byte]string{'p': "periodic", 'c': "clamped", 'm': "mirrored", 'f': fmt.Sprint("step + ", 100*face)}[m.faces[face^exchange]]
		keys = append(keys, fmt.Sprintf("%c_%s = %q", "xyz"[face/2], []string{"low", "high"}[face%2], rule))
	}
	return strings.Join(keys, ", ")
}

func (m mix) scene() string {
	size := strings.Trim(strings.ReplaceAll(fmt.Sprint(m.size), " ", ", "), "[]")
	return fmt.Sprintf(mixScene, len(m.size), m.low, m.high, m.boundary(0), m.boundary(1), size)
}

// read gives a field's value at any coordinates.
func (m mix) read(field []uint32, cell [3]int, exchange, step int) uint32 {
	extent, fixedFace := m.extent(), -1
	for axis, n := range m.size {
		at, face := cell[axis], 2*axis
		if at >= 0 && at < n {
			continue
		}
		if at >= n {
			face++
		}
		switch m.faces[face^exchange] {
		case 'p':
			cell[axis] = (at + 64*n) % n
		case 'c':
			cell[axis] = min(max(at, 0), n-1)
		case 'm':
			at = (at + 64*n) % (2 * n)
			cell[axis] = min(at, 2*n-1-at)
		default:
			fixedFace = face
		}
	}
	if fixedFace >= 0 {
		return uint32(step + 100*fixedFace)
	}
	return field[(cell[2]*extent[1]+cell[1])*extent[0]+cell[0]]
}

func (m mix) mixed(field []uint32, cell [3]int, low, high, exchange, step int) (sum uint32) {
	var from, to [3]int
	for axis := range m.size {
		from[axis], to[axis] = cell[axis]-low, cell[axis]+high
	}
	for z := from[2]; z <= to[2]; z++ {
		for y := from[1]; y <= to[1]; y++ {
			for x := from[0]; x <= to[0]; x++ {
				sum = sum*31 + m.read(field, [3]int{x, y, z}, exchange, step)
			}
		}
	}
	return sum
}

func (m mix) inRim(cell [3]int) bool {
	for axis, n := range m.size {
		if cell[axis] < 2 || cell[axis] >= n-2 {
			return true
		}
	}
	return false
}

func (m mix) run(steps int) map[string][]uint32 {
	n := m.extent()
	cellOf := func(i int) [3]int { return [3]int{i % n[0], i / n[0] % n[1], i / n[0] / n[1]} }
	var u, v, edge []uint32
	for i := range n[0] * n[1] * n[2] {
		u, v, edge = append(u, uint32(i)*2654435761), append(v, uint32(i+5)), append(edge, 9)
		if m.inRim(cellOf(i)) {
			edge[i] = 77
		}
	}
	for step := range steps {
		old := slices.Clone(u)
		for i := range u {
			c := cellOf(i)
			u[i] = v[i] + uint32(i%251+c[0]+1000*c[1]+1000000*c[2]+step) + m.mixed(old, c, m.low, m.high, 0, step)
			if m.inRim(c) {
				u[i] += edge[i]
				u[i]++
				edge[i] += u[i]
			}
		}
		for i := range v {
			v[i] += m.mixed(u, cellOf(i), m.high, m.low, 1, step) + []uint32{11, 222, 3333}[v[i]%3] + uint32(n[0]+2*n[1]+3*n[2])
		}
		if step%11 == 9 {
			u[0] = ^u[0]
		}
	}
	return map[string][]uint32{"u": u, "v": v, "edge": edge}
}

func TestResultsEqualThoseOfPlainGoAtAnyDepth(t *testing.T) {
	for _, m := range []mix{
		{[]int{2311}, 2, 2, "pp", 5},
		{[]int{1500}, 0, 3, "mf", 3},
		{[]int{2}, 3, 3, "mm", 2},
		{[]int{301, 45}, 1, 1, "pppp", 3},
		{[]int{67, 290}, 1, 0, "cffm", 4},
		{[]int{33, 5}, 2, 1, "mcmc", 1},
		{[]int{1, 2}, 2, 2, "ppmm", 1},
		{[]int{45, 47, 21}, 0, 1, "ppfcmf", 2},
		{[]int{9, 8, 70}, 1, 1, "ffffpp", 1},
	} {
		t.Run(fmt.Sprint(m), func(t *testing.T) {
			f := newFolder(t, "mix.cl")
			f.Write("mix.toml", m.scene())
			const steps = 23
			want := m.run(steps)
			for _, fuse := range []int{0, m.fuse} {
				f.shell("tandem render mix.toml --set fuse=%d --steps %d --save u=u.npy --save v=v.npy --save edge=edge.npy", fuse, steps)
				for name, cells := range want {
					if !slices.EqualFunc(f.Array(name+".npy").Values, cells, func(got float64, want uint32) bool { return got == float64(want) }) {
						t.Errorf("with fuse = %d, %s is wrong", fuse, name)
					}
				}
			}
		})
	}
}
