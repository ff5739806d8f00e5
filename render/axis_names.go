package render

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/ui/glyphs"
)

// turns reports whether a name is written along an upright edge. One of a letter or two stays level.
func turns(name string) bool {
	letters := 0
	for _, r := range name {
		if !unicode.IsMark(r) {
			letters++
		}
	}
	return letters > 2
}

// nameLabel sets the name of an upright or a level axis of a flat view, in at most two lines.
func (l *layout) nameLabel(name string, size float64, upright bool) label {
	length := l.barsLeft - l.picture.low[0]
	if upright {
		length = l.picture.size()[1]
	}
	return newLabel(l.fonts.Fit(name, size, length-size, twoLines*size), 0.5, upright && turns(name))
}

// widestWord returns the width that text needs if it is broken only at spaces.
func (l *layout) widestWord(text string, size float64) (width float64) {
	for word := range strings.FieldsSeq(text) {
		width = max(width, math.Ceil(size*l.fonts.Width(word)))
	}
	return width
}

// twoLines is the height of two lines of text, as a multiple of its size.
const twoLines = glyphs.CapHeight + glyphs.Leading + 1e-6

// makeRoomForNames widens the insets for the names that take a second line.
func (l *layout) makeRoomForNames(a *axisLabels) {
	size := l.textSize(a.textSize)
	for axis, side := range []int{bottomSide, leftSide} {
		if name := l.nameLabel(a.names[axis], size, side == leftSide); a.ticks && len(name.Lines) > 1 {
			l.inset[side] = max(l.inset[side], a.inset(size)[side]+name.Height()-glyphs.CapHeight*size)
		}
	}
}

// placeName writes an edge's name and note. In a flat view the note goes to the edge's upper end if there
// is room, and otherwise it follows the name.
func (g *arrangement) placeName(e *edge, name string) {
	if e.note != "" && g.flat {
		named := g.named(e, name)
		note := newLabel(g.layout.fonts.Whole(e.note, g.size), 0, false)
		half := note.rect.size().Mul(0.5)
		if e.upright() {
			note.rect = note.rect.moved(e.pointAt(1).Add(half).Add(mgl64.Vec2{0, 0.5 * g.size}))
		} else {
			note = e.beside(note, 1, nameGap*g.size+e.depth)
			note.rect = note.rect.moved(mgl64.Vec2{-half[0], 0})
		}
		if g.isClear(note) && !note.rect.grown(g.size, 0).overlaps(named.rect) {
			g.add(note)
			e.note = ""
		}
	}
	separator := "  "
	if !g.flat && !e.upright() {
		// A wide name must stand far from a slanting edge, so it takes two lines unless the picture ends there.
		stacked := e.beside(newLabel(g.layout.fonts.Whole(name+"\n"+e.note, g.size), 0.5, false), 0.5, nameGap*g.size+e.depth)
		if stacked.rect.low[1] >= g.bounds.low[1]+0.7*g.size {
			separator = "\n"
		}
	}
	if e.note != "" { // Without the brackets, "x +1000" would name a sum.
		name = strings.TrimSpace(name + separator + "[" + e.note + "]")
	}
	if inView := rectAround(e.pointAt(0.5), mgl64.Vec2{}).inside(g.bounds); name != "" && (inView || len(e.labels) > 0) {
		g.add(g.named(e, name))
	}
}

// named places text beside the middle of an edge. If it is not clear there, it is moved into the picture
// and a little aside, and then wrapped and shrunk, until it is.
func (g *arrangement) named(e *edge, text string) label {
	fit := func(width float64, vertical bool) label {
		return newLabel(g.layout.fonts.Fit(text, g.size, width, 2*twoLines*g.size), 0.5, vertical)
	}
	whole := g.layout.nameLabel(text, g.size, e.upright())
	if !e.upright() && !g.flat {
		whole = fit(max(g.bounds.size()[0]/3, g.layout.widestWord("["+e.note+"]", g.size)), false)
	}
	gap := nameGap*g.size + e.depth
	if l := e.beside(whole, 0.5, gap); g.isClear(l) {
		return l
	}
	bounds := g.bounds
	bounds.high[0] = g.layout.barsLeft
	place := func(l label) label {
		l = e.beside(l, 0.5, gap)
		l.rect = l.rect.movedInside(bounds.grown(-0.25*g.size, -0.25*g.size))
		return l
	}
	outline := g.outline()
	roomy := slices.Clip(outline) // Close to a tick label, a name would read as a part of it.
	for _, l := range g.labels {
		roomy = append(roomy, l.rect.grown(0.6*g.size, 0.6*g.size))
	}
	for _, avoid := range [][]rect{roomy, outline} {
		for _, share := range []float64{1, 0.85, 0.7, 0.55, 0.4} {
			l := whole
			if share < 1 {
				l = fit(share*whole.Width, whole.vertical)
			}
			if l.Size < 0.7*whole.Size {
				break
			}
			if l, found := g.clearPlaceNear(place(l), avoid); found {
				return l
			}
		}
	}
	// A camera that leaves no margin has the text over the data, since the ticks would be false without their note.
	l, _ := g.clearPlaceNear(place(whole), nil)
	return l
}

// clearPlaceNear moves a label until it is clear, and off some further rectangles. If it finds no such
// place nearby, it leaves the label where it is.
func (g *arrangement) clearPlaceNear(l label, avoid []rect) (moved label, found bool) {
	moved = l
	for steps := range 10 {
		for _, way := range []mgl64.Vec2{{0, -1}, {-1, 0}, {1, 0}, {-1, -1}, {1, -1}, {0, 1}} {
			moved.rect = l.rect.moved(way.Mul(0.5 * g.size * float64(steps)))
			if g.isClear(moved) && !moved.padded().overlapsAny(avoid) {
				return moved, true
			}
		}
	}
	return l, false
}

// overhang returns how much further than a name of one line the names under a box reach. For a flat
// view the insets allow for that already.
func (g *arrangement) overhang() (most float64) {
	for _, l := range g.labels {
		if !g.flat && !l.vertical {
			most = max(most, l.Height()-glyphs.CapHeight*g.size)
		}
	}
	return most
}
