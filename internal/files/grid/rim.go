package grid

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// rimEdge is an edge at which the surface ends.
type rimEdge struct {
	low, high uint32
	a, b      mgl64.Vec3 // These are the places of low and high.
	onwards   mgl64.Vec3 // The surface would go on in this direction.
	sides     []edge     // There are two on a two-sided surface.
}

// findRim goes through all the triangles' edges, and joins the triangles at each. It also returns
// those that face the other way than a neighbour does.
func (s *surface) findRim(edges []edge, parts groups) (rim []rimEdge, muddled []uint32) {
	slices.SortFunc(edges, func(a, b edge) int {
		return cmp.Compare(uint64(a.low)<<32|uint64(a.high), uint64(b.low)<<32|uint64(b.high))
	})
	onwards := func(e edge) mgl64.Vec3 { return towardsLine(s.points[e.opposite], s.points[e.low], s.points[e.high]) }
	for same := range runs(edges, func(a, b edge) bool { return a.low == b.low && a.high == b.high }) {
		e, way := same[0], onwards(same[0])
		for _, other := range same[1:] {
			parts.join(e.triangle, other.triangle)
		}
		// At the rim of a two-sided surface there are two triangles, which lie on each other.
		if !slices.ContainsFunc(same[1:], func(other edge) bool { return onwards(other).Dot(way) < 1-1e-9 }) {
			rim = append(rim, rimEdge{e.low, e.high, s.points[e.low], s.points[e.high], way, same})
		} else if len(same) == 2 && e.rising == same[1].rising {
			muddled = append(muddled, e.triangle)
		}
	}
	return rim, muddled
}

// towardsLine is the direction from a point straight to the line through a and b.
func towardsLine(from, a, b mgl64.Vec3) mgl64.Vec3 {
	along, to := direction(b.Sub(a)), a.Sub(from)
	return direction(to.Sub(along.Mul(to.Dot(along))))
}

// stitch joins the parts on the two sides of each crack, and returns the rest of the rim. CAD
// programs cut each face into triangles by itself, so a cylinder may share no vertex with its caps.
func (s *surface) stitch(rim []rimEdge, parts groups) (rest []rimEdge) {
	width := s.diagonal() / 300 // This is the widest gap that is a crack.
	bucketOf := func(p mgl64.Vec3) [3]int16 {
		q := p.Sub(s.box.low).Mul(1 / (2 * width))
		return [3]int16{int16(q[0]), int16(q[1]), int16(q[2])}
	}
	buckets := map[[3]int16][]int{}
	for i, e := range rim {
		samples := math.Ceil(e.b.Sub(e.a).Len() / width)
		for k := 0.5; k < samples; k++ {
			key := bucketOf(e.a.Add(e.b.Sub(e.a).Mul(k / samples)))
			if listed := buckets[key]; len(listed) == 0 || listed[len(listed)-1] != i {
				buckets[key] = append(listed, i)
			}
		}
	}
	partner := func(e rimEdge) int {
		home := bucketOf(e.middle())
		for n := range int16(27) {
			n = (n + 13) % 27 // The edge's own bucket comes first.
			for _, i := range buckets[[3]int16{home[0] + n%3 - 1, home[1] + n/3%3 - 1, home[2] + n/9 - 1}] {
				if e.meets(rim[i], width) {
					return i
				}
			}
		}
		return -1
	}
	for _, e := range rim {
		if i := partner(e); i >= 0 {
			parts.join(e.sides[0].triangle, rim[i].sides[0].triangle)
		} else {
			rest = append(rest, e)
		}
	}
	return rest
}

func (e rimEdge) middle() mgl64.Vec3 { return e.a.Add(e.b).Mul(0.5) }

// meets reports whether another edge runs beside e, within a distance. Its neighbours on a smooth
// rim do not count, since their surface heads the same way.
func (e rimEdge) meets(other rimEdge, distance float64) bool {
	if e.onwards.Dot(other.onwards) > 0.7 {
		return false
	}
	span, to := other.b.Sub(other.a), e.middle().Sub(other.a)
	nearest := span.Mul(mgl64.Clamp(to.Dot(span)/span.LenSqr(), 0, 1))
	return to.Sub(nearest).Len() < distance && math.Abs(direction(span).Dot(direction(e.b.Sub(e.a)))) > 0.9
}
