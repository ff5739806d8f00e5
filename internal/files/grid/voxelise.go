package grid

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Body is a surface of triangles, to be turned about x, then y, then z, by so many degrees.
type Body struct {
	Positions [][3]float32
	Triangles [][3]uint32
	Turn      [3]float64
}

// crossing is where a ray through a row of cells' middles meets a triangle.
type crossing struct {
	row  int     // the first cell of the row
	at   float64 // along it
	side int     // 1 or -1, by the way that the triangle faces
}

// Voxelise gives put each solid cell, and reports whether the surface was closed to every ray.
//
// Rays along x, y and z vote on whether a cell's middle is inside, so a hole in the surface, which
// misleads one of them, leaves no streak. A part that passes between two empty middles, as a sheet
// does, takes the cell that it lies in.
func (p Place) Voxelise(b Body, put func(cell int)) (closed bool) {
	points := p.lay(b)
	steps := [3]int{1, p.Size[0], p.Size[0] * p.Size[1]}
	votes := make([]int8, steps[2]*p.Size[2]) // two for inside and one for a leak: over three is most of the rays
	var crossings [3][]crossing
	closed = true
	for axis := range 3 {
		all := p.cross(points, b.Triangles, axis, steps)
		for crossings[axis] = all; len(all) > 0; {
			n := 1
			for n < len(all) && all[n].row == all[0].row {
				n++
			}
			closed = p.vote(votes[all[0].row:], all[:n], axis, steps[axis]) && closed
			all = all[n:]
		}
	}
	const solid, thin = 4, -1
	for axis, all := range crossings {
		first, end := p.cells(axis, math.Inf(-1), math.Inf(1))
		for _, c := range all {
			if first == end || c.at < float64(first)-slack || c.at > float64(end)+slack {
				continue
			}
			cell := func(at float64) *int8 { return &votes[c.row+min(max(int(at), first), end-1)*steps[axis]] }
			if *cell(c.at - 0.5 - slack) < solid && *cell(c.at + 0.5) < solid {
				*cell(c.at) = thin
			}
		}
	}
	for cell, v := range votes {
		if v >= solid || v == thin {
			put(cell)
		}
	}
	return closed
}

// slack is far above the rounding of a place in cells, and far below a cell.
const slack = 1e-6

// lay gives the vertices in cells. Only those of triangles count towards the body's size.
func (p Place) lay(b Body) []mgl64.Vec3 {
	turn := mgl64.Rotate3DZ(mgl64.DegToRad(b.Turn[2])).Mul3(mgl64.Rotate3DY(mgl64.DegToRad(b.Turn[1]))).Mul3(mgl64.Rotate3DX(mgl64.DegToRad(b.Turn[0])))
	for i, v := range turn {
		if math.Abs(v) < 1e-12 { // so that a flat body stays flat through a right angle
			turn[i] = 0
		}
	}
	points := make([]mgl64.Vec3, len(b.Positions))
	for i, v := range b.Positions {
		points[i] = turn.Mul3x1(mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])})
	}
	low := points[b.Triangles[0][0]]
	high := low
	for _, triangle := range b.Triangles {
		for _, corner := range triangle {
			for axis, v := range points[corner] {
				low[axis], high[axis] = min(low[axis], v), max(high[axis], v)
			}
		}
	}
	start, scale := p.frame(high.Sub(low))
	for i := range points {
		for axis, v := range points[i] {
			points[i][axis] = start[axis] + (v-low[axis])*scale[axis]
		}
	}
	return points
}

// cross finds the crossings of all rays along an axis, in order.
func (p Place) cross(points []mgl64.Vec3, triangles [][3]uint32, axis int, steps [3]int) (all []crossing) {
	u, v := (axis+1)%3, (axis+2)%3
	flat := func(q mgl64.Vec3) mgl64.Vec2 { return mgl64.Vec2{q[u], q[v]} }
	for _, t := range triangles {
		a, b, c := points[t[0]], points[t[1]], points[t[2]]
		firstU, endU := p.cells(u, min(a[u], b[u], c[u]), max(a[u], b[u], c[u])+slack)
		firstV, endV := p.cells(v, min(a[v], b[v], c[v]), max(a[v], b[v], c[v])+slack)
		for j := firstV; j < endV; j++ {
			for i := firstU; i < endU; i++ {
				ray := mgl64.Vec2{float64(i) + 0.5, float64(j) + 0.5}
				wa, sa := edge(flat(b), flat(c), ray)
				wb, sb := edge(flat(c), flat(a), ray)
				wc, sc := edge(flat(a), flat(b), ray)
				if area := wa + wb + wc; sa == sb && sb == sc && area != 0 {
					all = append(all, crossing{i*steps[u] + j*steps[v], a[axis] + (wb*(b[axis]-a[axis])+wc*(c[axis]-a[axis]))/area, sa})
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b crossing) int { return cmp.Or(a.row-b.row, cmp.Compare(a.at, b.at)) })
	return all
}

// edge is twice the area from a over b to q, and the side that q is on. Both triangles at an edge
// compute it alike, and a q on the edge counts as a little further along both axes, so a ray
// meets just one of them.
func edge(a, b, q mgl64.Vec2) (area float64, side int) {
	if b[0] < a[0] || b[0] == a[0] && b[1] < a[1] {
		area, side = edge(b, a, q)
		return -area, -side
	}
	area = float64((b[0]-a[0])*(q[1]-a[1])) - float64((b[1]-a[1])*(q[0]-a[0])) // the conversions forbid fusing
	return area, cmp.Compare(cmp.Or(area, a[1]-b[1], b[0]-a[0]), 0)
}

// vote adds one ray's word to its row. Counting by sides keeps overlapping parts solid; where
// the triangles face every which way, it counts in and out by turns.
func (p Place) vote(row []int8, ray []crossing, axis, step int) (closed bool) {
	add := func(low, high float64, n int8) {
		for i, end := p.cells(axis, low, high); i < end; i++ {
			row[i*step] += n
		}
	}
	if len(ray)%2 == 1 {
		add(math.Inf(-1), math.Inf(1), 1)
		return false
	}
	balance, depth := 0, 0
	for _, c := range ray {
		balance += c.side
	}
	for i, c := range ray[:len(ray)-1] {
		if depth += c.side; balance == 0 && depth != 0 || balance != 0 && i%2 == 0 {
			add(c.at, ray[i+1].at, 2)
		}
	}
	return true
}
