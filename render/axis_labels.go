package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/ticks"
)

// These are distances from an edge, as multiples of the text's size.
const (
	tickLength = 0.4
	tickGap    = 0.8 // The tick labels start here.
	nameGap    = 1.6 // The name starts here, and further out by the depth of the tick labels.
)

// narrowestTick is the width that a tick label may always have, as a multiple of its size. It holds "−1000".
const narrowestTick = 2.85

// arrangement is where the marks and the text of a box's axes go in one frame.
type arrangement struct {
	corners []mgl64.Vec2 // Bit k of an index says whether the corner is at the upper end of axis k.
	edges   []*edge
	marks   [][2]mgl64.Vec2
	labels  []label

	layout *layout
	flat   bool
	size   float64
	// Labels stay inside bounds, and clear of what is taken.
	bounds rect
	taken  []rect
}

// edge is the side of the box along which an axis is labelled.
type edge struct {
	axis    int
	pointAt func(share float64) mgl64.Vec2
	outward mgl64.Vec2
	labels  []label // These are those of its ticks.
	note    string
	depth   float64 // The tick labels reach this far outward.
}

// axisValues gives the values to label at the two ends of an axis, from their coordinates.
type axisValues func(axis int, from, to float64) (first, second float64)

// arrange places the ticks and the names. It serves drawing if values is set. Without that, it shows
// where they would go if there were no captions.
func (a *axisLabels) arrange(l *layout, pose camera.Pose, vars formula.Vars, project projector, values axisValues) *arrangement {
	g := &arrangement{layout: l, flat: pose.Flat, size: l.textSize(a.textSize), bounds: l.picture, taken: slices.Clone(l.barRects)}
	if values != nil {
		g.taken = append(g.taken, l.captionRects...)
	}
	box := a.box.at(pose, vars)
	for i := range 8 {
		at, depth := project(box.Corner(i))
		if !(depth > 0) {
			return &arrangement{} // From inside the box there is no outline to label.
		}
		g.corners = append(g.corners, at)
	}
	if !a.ticks {
		return g
	}
	for axis := range 3 {
		start, outward, found := g.outerEdge(axis)
		if !found {
			continue
		}
		from, to := box.Corner(start), box.Corner(start|1<<axis)
		e := &edge{axis: axis, outward: outward, pointAt: project.along(from, to)}
		first, second := from[axis], to[axis]
		if values != nil {
			first, second = values(axis, first, second)
		}
		g.placeTicks(e, a.names[axis], first, second, a.origins[axis])
		g.edges = append(g.edges, e)
	}
	for _, e := range g.edges {
		g.placeName(e, a.names[e.axis])
	}
	return g
}

// outerEdge finds which of an axis's four edges lies furthest out towards the bottom or the left.
// It returns the corner at which that starts, and the direction away from the box.
// It finds none if all four look too short for labels.
func (g *arrangement) outerEdge(axis int) (start int, outward mgl64.Vec2, found bool) {
	shortest := 3 * g.size
	if !g.flat {
		shortest /= 2 // The outer edges of a low box are further away, and look shorter, than the one in front.
	}
	furthest := math.Inf(-1)
	for i, corner := range g.corners {
		along := g.corners[i|1<<axis].Sub(corner)
		if along.Len() < shortest {
			continue
		}
		normal := mgl64.Vec2{along[1], -along[0]}.Normalize()
		if normal.Dot(mgl64.Vec2{-0.5, -1}) < 0 {
			normal = normal.Mul(-1)
		}
		reach := math.Inf(1)
		for _, other := range g.corners {
			reach = min(reach, normal.Dot(corner.Sub(other)))
		}
		if reach > furthest+1e-6 {
			furthest = reach
			start, outward, found = i, normal, true
		}
	}
	return start, outward, found
}

// depthOf returns how far a label reaches along the edge's outward direction.
func (e *edge) depthOf(l label) float64 {
	size := l.rect.size()
	return math.Abs(e.outward[0])*size[0] + math.Abs(e.outward[1])*size[1]
}

// beside moves a new label outward from a share of the edge, until it just clears a gap.
func (e *edge) beside(l label, share, gap float64) label {
	l.rect = l.rect.moved(e.pointAt(share).Add(e.outward.Mul(gap + e.depthOf(l)/2)))
	return l
}

func (e *edge) upright() bool { return math.Abs(e.outward[0]) > 0.95 }

// shows reports whether all of a label is in the picture.
func (g *arrangement) shows(l label) bool {
	const descender = 0.22
	return l.rect.grown(0, descender*l.Size).inside(g.bounds)
}

func (g *arrangement) isClear(l label) bool { return g.shows(l) && !l.padded().overlapsAny(g.taken) }

func (g *arrangement) add(l label) {
	g.labels = append(g.labels, l)
	g.taken = append(g.taken, l.padded())
}

// placeTicks marks round values along an edge. If fewer than two of their labels find a place, it takes finer ones.
func (g *arrangement) placeTicks(e *edge, name string, first, second float64, origin elem.Number) {
	length := e.pointAt(1).Sub(e.pointAt(0)).Len()
	widest := narrowestTick // The labels may always be this wide.
	if !g.flat {
		widest = max(widest, g.layout.coordinateWidth(first, second, origin))
	}
	room := ticks.Room{
		Origin:    origin,
		Intervals: int(min(8, max(2, length/(4*g.size)))),
		Fits: func(tick ticks.Tick) bool {
			return g.size*g.layout.fonts.Width(tick.Label) <= max(widest*g.size, g.tickRoom(e, name, tick.At))
		},
		Apart: func(a, b ticks.Tick) bool { return !g.tickLabel(e, a).padded().overlaps(g.tickLabel(e, b).padded()) },
	}
	scale := ticks.Linear(first, second, room)
	e.labels = g.tickLabels(e, scale)
	if len(e.labels) < 2 {
		room.Intervals *= 3
		finer := ticks.Linear(first, second, room)
		if labels := g.tickLabels(e, finer); len(labels) >= 2 {
			scale, e.labels = finer, labels
		}
	}
	for _, tick := range scale.Ticks {
		at := e.pointAt(tick.At)
		g.marks = append(g.marks, [2]mgl64.Vec2{at, at.Add(e.outward.Mul(tickLength * g.size))})
		e.depth = max(e.depth, e.depthOf(g.tickLabel(e, tick)))
	}
	for _, l := range e.labels {
		g.add(l)
		if around, wide := clearance(l); wide {
			g.taken = append(g.taken, around)
		}
	}
	e.note = scale.Note
}

func (g *arrangement) tickLabel(e *edge, tick ticks.Tick) label {
	return e.beside(newLabel(g.layout.fonts.Whole(tick.Label, g.size), 0.5, false), tick.At, tickGap*g.size)
}

// tickLabels places the labels of a scale. One that would be cut, or would touch another, as where two
// axes meet, slides a little along the edge. If that is not enough, it is left out.
func (g *arrangement) tickLabels(e *edge, scale ticks.Scale) (labels []label) {
	taken := slices.Clip(g.taken)
	for _, tick := range scale.Ticks {
		l := g.tickLabel(e, tick)
		inward := e.pointAt(1 - math.Round(tick.At)).Sub(e.pointAt(tick.At)).Normalize()
		for range 9 {
			if around, _ := clearance(l); g.shows(l) && !l.rect.overlapsAny(taken) && !around.overlapsAny(g.taken) {
				labels = append(labels, l)
				taken = append(taken, l.padded())
				break
			}
			l.rect = l.rect.moved(inward.Mul(0.1 * g.size))
		}
	}
	return labels
}

// tickRoom returns how wide a tick label may be. In 3D that is constant, so that the notation stays as the
// camera turns.
func (g *arrangement) tickRoom(e *edge, name string, share float64) float64 {
	if !g.flat {
		return 3.7 * g.size
	}
	x := e.pointAt(share)[0]
	room := 2 * min(x-g.bounds.low[0], g.layout.barsLeft-x)
	if e.upright() {
		room = x - g.bounds.low[0] - (nameGap+0.1)*g.size - e.depthOf(g.layout.nameLabel(name, g.size, true))
	}
	return min(room, 5.2*g.size) // A longer number is hard to read.
}

// rects returns what the axes cover.
func (g *arrangement) rects() []rect {
	all := g.outline()
	for _, l := range g.labels {
		all = append(all, l.padded())
	}
	return all
}

// outline returns the frame of a flat view, or else points along the edges of the box.
func (g *arrangement) outline() (all []rect) {
	if g.flat {
		return append(all, rect{g.corners[0], g.corners[3]})
	}
	const points = 32
	for i, corner := range g.corners {
		for axis := range 3 {
			along := g.corners[i|1<<axis].Sub(corner)
			for k := 0; k <= points && along.Len() > 0; k++ {
				all = append(all, rectAround(corner.Add(along.Mul(float64(k)/points)), mgl64.Vec2{1, 1}))
			}
		}
	}
	return all
}
