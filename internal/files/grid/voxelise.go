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
	row  int     // This is the index of the row's first cell.
	at   float64 // This is the distance along the row, in cells.
	side int     // It is 1 or -1, by the way that the triangle faces.
}

// Each of the three rays through a cell adds its votes to the cell's count.
const (
	insideVotes = 2  // The ray finds the cell inside the surface.
	leakVotes   = 1  // The ray passes through a hole in the surface, and cannot tell.
	solidVotes  = 4  // A cell with this many, which is over half of the most possible, is solid.
	thinPart    = -1 // This replaces the count of a cell that a thin part passes through.
)

// Voxelise calls put for each solid cell, and reports whether the surface was closed to every ray.
//
// Rays along x, y and z vote on whether a cell's middle is inside. So a hole in the surface, which
// misleads one of them, leaves no streak. A part that passes between two empty middles, as a sheet
// does, takes the cell that it lies in.
func (p Place) Voxelise(b Body, put func(cell int)) (closed bool) {
	points := p.toCells(b)
	steps := [3]int{1, p.Size[0], p.Size[0] * p.Size[1]}
	votes := make([]int8, steps[2]*p.Size[2])
	var crossings [3][]crossing
	closed = true
	for axis := range 3 {
		crossings[axis] = p.crossings(points, b.Triangles, axis, steps)
		rest := crossings[axis]
		for len(rest) > 0 {
			ray := firstRay(rest)
			rayClosed := p.vote(votes[ray[0].row:], ray, axis, steps[axis])
			closed = closed && rayClosed
			rest = rest[len(ray):]
		}
	}
	for axis := range 3 {
		p.markThinParts(votes, crossings[axis], axis, steps[axis])
	}
	for cell, v := range votes {
		if v >= solidVotes || v == thinPart {
			put(cell)
		}
	}
	return closed
}

// firstRay returns the crossings at the start of a sorted list that belong to one row.
func firstRay(crossings []crossing) []crossing {
	n := 1
	for n < len(crossings) && crossings[n].row == crossings[0].row {
		n++
	}
	return crossings[:n]
}

// markThinParts marks the cell of each crossing that has no solid middle on either side of it.
func (p Place) markThinParts(votes []int8, crossings []crossing, axis, step int) {
	first, end := p.cellRange(axis, math.Inf(-1), math.Inf(1))
	if first == end {
		return
	}
	for _, c := range crossings {
		if c.at < float64(first)-slack || c.at > float64(end)+slack {
			continue
		}
		cell := func(at float64) int { return c.row + min(max(int(at), first), end-1)*step }
		if votes[cell(c.at-0.5-slack)] < solidVotes && votes[cell(c.at+0.5)] < solidVotes {
			votes[cell(c.at)] = thinPart
		}
	}
}

// slack is a distance in cells that is far above any rounding error, and far below one cell.
const slack = 1e-6

// toCells turns and fits the body, and returns its vertices in cells. Only vertices that a triangle
// uses count towards the body's size.
func (p Place) toCells(b Body) []mgl64.Vec3 {
	turn := mgl64.Rotate3DZ(mgl64.DegToRad(b.Turn[2])).Mul3(mgl64.Rotate3DY(mgl64.DegToRad(b.Turn[1]))).Mul3(mgl64.Rotate3DX(mgl64.DegToRad(b.Turn[0])))
	for i, v := range turn {
		if math.Abs(v) < 1e-12 { // A flat body must stay flat when it is turned by a right angle.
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
	start, scale := p.transform(high.Sub(low))
	for i := range points {
		for axis, v := range points[i] {
			points[i][axis] = start[axis] + (v-low[axis])*scale[axis]
		}
	}
	return points
}

// crossings finds where all the rays along an axis meet the surface, sorted by row and then by distance.
func (p Place) crossings(points []mgl64.Vec3, triangles [][3]uint32, axis int, steps [3]int) (all []crossing) {
	u, v := (axis+1)%3, (axis+2)%3
	flat := func(q mgl64.Vec3) mgl64.Vec2 { return mgl64.Vec2{q[u], q[v]} }
	for _, t := range triangles {
		a, b, c := points[t[0]], points[t[1]], points[t[2]]
		firstU, endU := p.cellRange(u, min(a[u], b[u], c[u]), max(a[u], b[u], c[u])+slack)
		firstV, endV := p.cellRange(v, min(a[v], b[v], c[v]), max(a[v], b[v], c[v])+slack)
		for j := firstV; j < endV; j++ {
			for i := firstU; i < endU; i++ {
				ray := mgl64.Vec2{float64(i) + 0.5, float64(j) + 0.5}
				// The ray meets the triangle if it is on the same side of all three edges.
				wa, sa := edge(flat(b), flat(c), ray)
				wb, sb := edge(flat(c), flat(a), ray)
				wc, sc := edge(flat(a), flat(b), ray)
				if area := wa + wb + wc; sa == sb && sb == sc && area != 0 {
					at := a[axis] + (wb*(b[axis]-a[axis])+wc*(c[axis]-a[axis]))/area
					all = append(all, crossing{row: i*steps[u] + j*steps[v], at: at, side: sa})
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b crossing) int { return cmp.Or(a.row-b.row, cmp.Compare(a.at, b.at)) })
	return all
}

// edge returns twice the signed area of the triangle a, b, q, and the side of the edge from a to b
// that q is on. Both triangles at an edge compute it alike, and a q on the edge counts as a little
// further along both axes. So a ray meets just one of the two.
func edge(a, b, q mgl64.Vec2) (area float64, side int) {
	if b[0] < a[0] || b[0] == a[0] && b[1] < a[1] {
		area, side = edge(b, a, q)
		return -area, -side
	}
	area = float64((b[0]-a[0])*(q[1]-a[1])) - float64((b[1]-a[1])*(q[0]-a[0])) // The conversions forbid a fused multiply-add.
	return area, cmp.Compare(cmp.Or(area, a[1]-b[1], b[0]-a[0]), 0)
}

// vote adds one ray's votes to its row, and reports whether the ray left the body as often as it entered.
// It counts entries and exits by the way that triangles face, which keeps overlapping parts solid.
// If those do not balance, it takes the crossings as entries and exits by turns.
func (p Place) vote(row []int8, ray []crossing, axis, step int) (closed bool) {
	add := func(low, high float64, n int8) {
		first, end := p.cellRange(axis, low, high)
		for i := first; i < end; i++ {
			row[i*step] += n
		}
	}
	if len(ray)%2 == 1 {
		add(math.Inf(-1), math.Inf(1), leakVotes)
		return false
	}
	balance, depth := 0, 0
	for _, c := range ray {
		balance += c.side
	}
	for i, c := range ray[:len(ray)-1] {
		depth += c.side
		inside := depth != 0
		if balance != 0 {
			inside = i%2 == 0
		}
		if inside {
			add(c.at, ray[i+1].at, insideVotes)
		}
	}
	return true
}
