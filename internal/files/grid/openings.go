package grid

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// opening is what a line of rim edges surrounds.
type opening struct {
	loop   []rimEdge // It is nil if the line does not close.
	centre mgl64.Vec3
	area   float64 // It counts twice in a two-sided surface, as that surface's own area does.
	// closing is 1 if the surface heads straight across the opening, as at a hole in a flat face.
	// It is 0 at the mouth of a pipe, and -1 at the outer edge of a flat sheet.
	closing float64
}

// settleOpenings finds the parts that are sheets, and closes the holes of the others.
func (s *surface) settleOpenings(rim []rimEdge) {
	lines := newGroups(len(s.points))
	for _, e := range rim {
		lines.join(e.low, e.high)
	}
	partOf := func(e rimEdge) int { return s.partOf[e.sides[0].triangle] }
	byLoop := func(a, b rimEdge) int {
		return cmp.Or(partOf(a)-partOf(b), cmp.Compare(lines.root(a.low), lines.root(b.low)))
	}
	slices.SortStableFunc(rim, byLoop)
	openings := make([][]opening, len(s.parts))
	for loop := range runs(rim, func(a, b rimEdge) bool { return byLoop(a, b) == 0 }) {
		i := partOf(loop[0])
		openings[i] = append(openings[i], openingOf(loop))
	}
	totalArea := 0.0
	for _, p := range s.parts {
		totalArea += p.area
	}
	for i, own := range openings {
		p := &s.parts[i]
		p.closed = len(own) == 0
		switch {
		case isDuct(own):
			p.sheet = true
		case isSail(own, p.area):
			p.sheet = p.area > totalArea/4
			p.loose = !p.sheet
		default:
			p.loose = slices.ContainsFunc(own, func(o opening) bool { return o.loop == nil })
			p.lidded = !p.closed && !p.loose
			for _, o := range own {
				s.addLid(o, i)
			}
		}
	}
}

func openingOf(loop []rimEdge) opening {
	length := 0.0
	ends := map[uint32]bool{}
	for _, e := range loop {
		ends[e.low], ends[e.high] = true, true
		length += e.b.Sub(e.a).Len()
	}
	if len(ends) > len(loop) { // This is what is left of a crack.
		return opening{closing: 1}
	}
	o := opening{loop: loop}
	for _, e := range loop {
		o.centre = o.centre.Add(e.middle().Mul(e.b.Sub(e.a).Len() / length))
	}
	for _, e := range loop {
		o.area += e.a.Sub(o.centre).Cross(e.b.Sub(o.centre)).Len() / 2 * float64(len(e.sides))
		o.closing -= e.onwards.Dot(towardsLine(o.centre, e.a, e.b)) * e.b.Sub(e.a).Len() / length
	}
	return o
}

// addLid closes an opening with a fan of triangles, which face as their neighbours do.
func (s *surface) addLid(o opening, part int) {
	centre := uint32(len(s.points))
	s.points = append(s.points, o.centre)
	for _, e := range o.loop {
		for _, side := range e.sides {
			triangle := [3]uint32{e.low, e.high, centre}
			if side.rising {
				triangle = [3]uint32{e.high, e.low, centre}
			}
			s.triangles = append(s.triangles, triangle)
			s.partOf = append(s.partOf, part)
			s.measure(len(s.triangles) - 1)
		}
	}
}

// isDuct reports whether two openings are mouths, and not holes. One may narrow as much as the other
// widens, as in a funnel. A cube that lacks two triangles, which close by 0.41 each, is no duct.
func isDuct(openings []opening) bool {
	slices.SortFunc(openings, func(a, b opening) int { return cmp.Compare(a.closing, b.closing) })
	return len(openings) > 1 && openings[1].closing < 0.9 && openings[0].closing+openings[1].closing < 0.8
}

// isSail reports whether a part is too open to have an inside, as a hemisphere is and a box without
// its lid is not.
func isSail(openings []opening, area float64) bool {
	return slices.ContainsFunc(openings, func(o opening) bool { return o.area > 0.45*area })
}
