package grid

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// surface is a body's triangles, in cells, sorted into parts.
type surface struct {
	points    []mgl64.Vec3
	triangles [][3]uint32
	firstLid  int // The triangles from here on close holes. They only bound the inside, and are no walls.
	box       bounds
	partOf    []int // It has an entry for each triangle.
	parts     []part
}

// part is a set of triangles that hang together by their edges.
type part struct {
	box          bounds
	area, volume float64 // The volume is negative if the triangles face inwards.
	facing       int     // It is -1 if the triangles are to be taken as facing the other way, and else 1.
	closed       bool    // It has no rim.
	lidded       bool    // Its holes have been closed.
	muddled      bool    // Neighbouring triangles face opposite ways.
	loose        bool    // It may be a patch of a solid, which other parts complete.
	sheet        bool    // It has no inside: it is a duct or a sail, and no solid with holes.
}

type bounds struct{ low, high mgl64.Vec3 }

func (b *bounds) include(p mgl64.Vec3) {
	for axis, x := range p {
		b.low[axis], b.high[axis] = min(b.low[axis], x), max(b.high[axis], x)
	}
}

func (b bounds) contains(other bounds) bool {
	both := b
	both.include(other.low)
	both.include(other.high)
	return both == b
}

func boundsOf(points []mgl64.Vec3, triangles [][3]uint32) bounds {
	b := bounds{points[triangles[0][0]], points[triangles[0][0]]}
	for _, triangle := range triangles {
		for _, corner := range triangle {
			b.include(points[corner])
		}
	}
	return b
}

// edge is one side of one triangle, between welded vertices.
type edge struct {
	low, high, opposite uint32 // The ends are in the order of their numbers.
	triangle            uint32
	rising              bool // The triangle goes from low to high.
}

func newSurface(points []mgl64.Vec3, triangles [][3]uint32) *surface {
	s := &surface{points: points, triangles: slices.Clip(triangles), firstLid: len(triangles), box: boundsOf(points, triangles)}
	joined := newGroups(len(triangles))
	rim, muddled := s.findRim(s.edges(joined), joined)
	rim = s.stitch(rim, joined)
	partAt := map[uint32]int{}
	for t, corners := range triangles {
		root := joined.root(uint32(t))
		if _, known := partAt[root]; !known {
			partAt[root] = len(s.parts)
			s.parts = append(s.parts, part{box: bounds{points[corners[0]], points[corners[0]]}})
		}
		s.partOf = append(s.partOf, partAt[root])
		s.measure(t)
	}
	for _, triangle := range muddled {
		s.parts[s.partOf[triangle]].muddled = true
	}
	s.settleOpenings(rim)
	s.faceOutwards()
	return s
}

// edges returns the sides of all triangles. One that welding has collapsed has none, and is joined
// to another at its corner.
func (s *surface) edges(joined groups) []edge {
	welded := s.weld()
	edges := make([]edge, 0, 3*len(s.triangles))
	triangleAt := make([]uint32, len(s.points))
	var collapsed []uint32
	for i, t := range s.triangles {
		corners := [3]uint32{welded[t[0]], welded[t[1]], welded[t[2]]}
		if corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0] {
			collapsed = append(collapsed, uint32(i))
			continue
		}
		for k, a := range corners {
			b := corners[(k+1)%3]
			edges = append(edges, edge{min(a, b), max(a, b), corners[(k+2)%3], uint32(i), a < b})
			triangleAt[a] = uint32(i)
		}
	}
	for _, i := range collapsed {
		joined.join(triangleAt[welded[s.triangles[i][0]]], i)
	}
	return edges
}

func (s *surface) corners(triangle int) (a, b, c mgl64.Vec3) {
	t := s.triangles[triangle]
	return s.points[t[0]], s.points[t[1]], s.points[t[2]]
}

func (s *surface) normal(triangle int) mgl64.Vec3 {
	a, b, c := s.corners(triangle)
	return direction(b.Sub(a).Cross(c.Sub(a)))
}

// direction is the vector at length 1, unless it has no length.
func direction(v mgl64.Vec3) mgl64.Vec3 { return v.Mul(1 / cmp.Or(v.Len(), 1)) }

// measure adds a triangle to the size of its part.
func (s *surface) measure(triangle int) {
	p := &s.parts[s.partOf[triangle]]
	a, b, c := s.corners(triangle)
	p.box.include(a)
	p.box.include(b)
	p.box.include(c)
	p.area += b.Sub(a).Cross(c.Sub(a)).Len() / 2
	p.volume += a.Dot(b.Cross(c)) / 6
}

func (s *surface) diagonal() float64 { return cmp.Or(s.box.high.Sub(s.box.low).Len(), 1) }

// weld returns for each vertex the first one at the same place. An STL file repeats every vertex,
// and along a seam not always to the last digit.
func (s *surface) weld() []uint32 {
	step := s.diagonal() / (1 << 17)
	first := map[[3]int32]uint32{}
	welded := make([]uint32, len(s.points))
	for _, t := range s.triangles {
		for _, corner := range t {
			var key [3]int32
			for axis, x := range s.points[corner] {
				key[axis] = int32((x-s.box.low[axis])/step + 0.37) // The offset keeps round coordinates off the steps.
			}
			if _, known := first[key]; !known {
				first[key] = corner
			}
			welded[corner] = first[key]
		}
	}
	return welded
}

// faceOutwards settles the parts' facing. A closed part that faces the other way than the largest
// does is a cavity if it lies within another. Otherwise it is a mirrored copy.
func (s *surface) faceOutwards() {
	var closed []*part
	for i := range s.parts {
		if s.parts[i].closed {
			closed = append(closed, &s.parts[i])
		}
	}
	slices.SortFunc(closed, func(a, b *part) int { return cmp.Compare(math.Abs(b.volume), math.Abs(a.volume)) })
	usual := 1
	if len(closed) > 0 && closed[0].volume < 0 {
		usual = -1
	}
	for i := range s.parts {
		s.parts[i].facing = usual
	}
	for i, p := range closed {
		isAround := func(larger *part) bool { return larger.box.contains(p.box) }
		if p.volume*float64(usual) < 0 && !slices.ContainsFunc(closed[:i], isAround) && !s.inOpenPart(p) {
			p.facing = -usual
		}
	}
}

// inOpenPart reports whether p lies within a part with holes, whose cavity it may be.
func (s *surface) inOpenPart(p *part) bool {
	return slices.ContainsFunc(s.parts, func(other part) bool { return !other.closed && other.box.contains(p.box) })
}

// groups is a union-find structure. Each item points to another of its group, and one to itself.
type groups []uint32

func newGroups(n int) groups {
	g := make(groups, n)
	for i := range g {
		g[i] = uint32(i)
	}
	return g
}

func (g groups) root(i uint32) uint32 {
	for g[i] != i {
		g[i] = g[g[i]]
		i = g[i]
	}
	return i
}

func (g groups) join(a, b uint32) { g[g.root(b)] = g.root(a) }
