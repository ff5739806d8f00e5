package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/files/figure"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/glyphs"
)

// rect is a part of the picture, in the scene's pixels from its bottom left.
type rect struct{ low, high mgl64.Vec2 }

func rectAround(middle, size mgl64.Vec2) rect {
	return rect{middle.Sub(size.Mul(0.5)), middle.Add(size.Mul(0.5))}
}

func (r rect) size() mgl64.Vec2   { return r.high.Sub(r.low) }
func (r rect) middle() mgl64.Vec2 { return r.low.Add(r.high).Mul(0.5) }

func (r rect) moved(by mgl64.Vec2) rect { return rect{r.low.Add(by), r.high.Add(by)} }

// grown returns the rectangle with a margin at each side.
func (r rect) grown(x, y float64) rect {
	return rect{r.low.Sub(mgl64.Vec2{x, y}), r.high.Add(mgl64.Vec2{x, y})}
}

func (r rect) overlaps(other rect) bool {
	return r.low[0] < other.high[0] && other.low[0] < r.high[0] && r.low[1] < other.high[1] && other.low[1] < r.high[1]
}

func (r rect) overlapsAny(others []rect) bool { return slices.ContainsFunc(others, r.overlaps) }

func (r rect) inside(outer rect) bool {
	return r.low[0] >= outer.low[0] && r.high[0] <= outer.high[0] && r.low[1] >= outer.low[1] && r.high[1] <= outer.high[1]
}

// movedInside returns the rectangle at the nearest place inside another.
func (r rect) movedInside(outer rect) rect {
	var by mgl64.Vec2
	for i := range by {
		by[i] = max(outer.low[i]-r.low[i], min(0, outer.high[i]-r.high[i]))
	}
	return r.moved(by)
}

// label is text at its place.
type label struct {
	glyphs.Block
	rect     rect
	align    float64 // With 0 its lines start together, and with 1 they end together.
	vertical bool    // It reads from the bottom to the top.
}

// newLabel returns a label whose middle is at the picture's corner.
func newLabel(text glyphs.Block, align float64, vertical bool) label {
	size := mgl64.Vec2{text.Width, text.Height()}
	if vertical {
		size = mgl64.Vec2{size[1], size[0]}
	}
	return label{Block: text, rect: rectAround(mgl64.Vec2{}, size), align: align, vertical: vertical}
}

// padded is the label's rectangle with room for descenders, and with half the least gap to another label.
func (l label) padded() rect {
	if l.vertical {
		return l.rect.grown(0.15*l.Size, 0.25*l.Size)
	}
	return l.rect.grown(0.25*l.Size, 0.15*l.Size)
}

// lineStart returns the point of a line's baseline that is aligned.
func (l label) lineStart(line int) mgl64.Vec2 {
	rise := float64(len(l.Lines)-1-line) * glyphs.Leading * l.Size
	if l.vertical {
		return mgl64.Vec2{l.rect.high[0] - rise, l.rect.low[1] + l.align*l.Width}
	}
	return l.rect.low.Add(mgl64.Vec2{l.align * l.Width, rise})
}

func (c *canvas) drawLabel(l label, color color4) {
	for i, line := range l.Lines {
		c.drawText(line, l.Size, l.lineStart(i), mgl64.Vec2{l.align, 0}, l.vertical, color)
	}
}

// layout shares a picture out among its axes, colour bars and captions, so that they keep clear of each other.
//
// It depends on the picture's size and on the fixed text, but not on the values that are shown, so nothing
// moves in a video. It is the tick labels that adapt, by leaving a factor or an offset to a note. Only text that
// would be overprinted gives way, in settle.
type layout struct {
	fonts   *glyphs.Shaper
	whole   mgl64.Vec2 // This is the picture's size.
	seen    rect       // This is the part that the window's controls do not cover.
	picture rect       // This is what a plot along the bottom leaves of that.
	shrink  float64    // In a small picture, the text of axes and bars is smaller by this factor.
	// inset is what axes and bars take at the picture's left, right, bottom and top.
	inset    [4]float64
	barsLeft float64 // The colour bars stand to the right of this.

	axes     []*axisLabels
	origins  [2]elem.Number // The labels of x and y add these.
	bars     map[*colorbar]barPlace
	captions map[*caption]captionPlace

	// These are what the bars and the captions cover.
	barRects, captionRects []rect
}

// These are the indices of an inset.
const (
	leftSide = iota
	rightSide
	bottomSide
	topSide
)

func drawingsOfType[T drawing](parts []part) (all []T) {
	for _, p := range parts {
		if d, ok := p.drawing.(T); ok {
			all = append(all, d)
		}
	}
	return all
}

func newLayout(fonts *glyphs.Shaper, overlays []part, vars formula.Vars, picture mgl64.Vec2, covered camera.Margins) *layout {
	seen := rect{mgl64.Vec2{covered[leftSide], covered[bottomSide]}, picture.Sub(mgl64.Vec2{covered[rightSide], covered[topSide]})}
	l := &layout{fonts: fonts, whole: picture, seen: seen, picture: seen, shrink: 1, barsLeft: seen.high[0]}
	for _, p := range drawingsOfType[*plotLayer](overlays) {
		l.picture.low[1] = max(l.picture.low[1], seen.low[1]+p.strip(vars)*seen.size()[1])
	}
	l.axes = drawingsOfType[*axisLabels](overlays)
	bars := drawingsOfType[*colorbar](overlays)

	// Axes and bars take up to half of the picture. Their margins can give up a little, and beyond
	// that their text shrinks until they take three fifths.
	const leastSqueeze, mostShare = 0.93, 0.6
	size := l.picture.size()
	inset := l.plainInset(bars)
	shares := [2]float64{(inset[leftSide] + inset[rightSide]) / size[0], (inset[bottomSide] + inset[topSide]) / size[1]}
	if share := max(shares[0], shares[1]); share > mostShare {
		l.shrink = mostShare / share
		inset = l.plainInset(bars)
	}
	for side := range inset {
		if squeeze := 0.5 / shares[side/2]; squeeze < 1 && squeeze >= leastSqueeze && l.shrink == 1 {
			inset[side] *= squeeze
		}
	}
	l.inset = inset

	for _, b := range bars {
		l.placeBar(b)
	}
	for _, a := range l.axes {
		l.makeRoomForNames(a)
	}
	for _, t := range drawingsOfType[*caption](overlays) {
		l.placeCaption(t, vars)
	}
	return l
}

// textSize returns the size at which the text of axes or of a bar is drawn. A shrunk one is whole, as glyphs are.
func (l *layout) textSize(stated float64) float64 { return max(1, math.Floor(stated*l.shrink)) }

// plainInset returns what the axes and bars take if each of their names has one line.
func (l *layout) plainInset(bars []*colorbar) (inset [4]float64) {
	for _, a := range l.axes {
		for side, pixels := range a.inset(l.textSize(a.textSize)) {
			inset[side] = max(inset[side], pixels)
		}
	}
	for _, b := range bars {
		size := l.textSize(b.textSize)
		inset[rightSide] += colorbarWidth * size
		for _, side := range []int{leftSide, bottomSide, topSide} {
			inset[side] = max(inset[side], size)
		}
	}
	return inset
}

// MakeRoom tells a camera what the axes, colour bars and captions take of a picture, whose size is in the
// scene's pixels.
func (r *Renderer) MakeRoom(view *camera.Camera, vars formula.Vars, picture mgl64.Vec2) {
	l := newLayout(r.canvas.fonts(), r.canvas.view.orders[true].overlays, vars, picture, view.Covered)
	if len(l.axes) > 0 {
		l.origins = [2]elem.Number{r.canvas.axisOrigin(0, plannedOrigin), r.canvas.axisOrigin(1, plannedOrigin)}
	}
	// A plot along the bottom counts as covered while the rest is shared out, but moves only a fitted camera.
	covered, strip := view.Covered, l.picture.low[1]-l.seen.low[1]
	view.Covered[bottomSide] += strip
	l.makeRoom(view, vars)
	view.Covered = covered
	view.Inset[bottomSide] += strip
}

// makeRoom moves axes out of the way of the captions at the top and the bottom that they would run into.
// Without axes, a caption is meant to lie over the picture.
func (l *layout) makeRoom(view *camera.Camera, vars formula.Vars) {
	for _, a := range l.axes {
		l.makeRoomForCoordinates(a, view.StartPose(vars, l.whole), vars)
	}
	view.Inset = l.inset
	if len(l.axes) == 0 {
		return
	}
	for range l.captions { // Making room for one may push the axes into another.
		before := view.Inset
		pose := view.StartPose(vars, l.whole)
		for _, a := range l.axes {
			g := a.arrange(l, pose, vars, projection(pose, rect{high: l.whole}), nil)
			covered := g.rects()
			for t, place := range l.captions {
				if t.anchor[1] == 0.5 || !place.reach.overlapsAny(covered) {
					continue
				}
				if t.anchor[1] == 0 {
					view.Inset[bottomSide] = max(view.Inset[bottomSide], l.inset[bottomSide]+g.overhang()+place.reach.high[1]-l.picture.low[1])
				} else {
					view.Inset[topSide] = max(view.Inset[topSide], l.inset[topSide]+l.picture.high[1]-place.reach.low[1])
				}
			}
		}
		if view.Inset == before {
			return
		}
	}
}

// settle adapts the layout to the values of one frame. It moves only what would otherwise be overprinted,
// and never the camera. The function ends gives the range of a colour bar.
func (l *layout) settle(overlays []part, vars formula.Vars, ends func(*colorbar) (low, high float64)) {
	for _, b := range drawingsOfType[*colorbar](overlays) {
		p := l.bars[b]
		low, high := ends(b)
		if _, note := p.scale(l, low, high, b.of.Log); note.vertical {
			l.barRects = append(l.barRects, note.padded())
		}
	}
	l.settleCaptions(drawingsOfType[*caption](overlays), vars)
}

func (r *Renderer) drawOverlays() {
	c := &r.canvas
	c.fonts().Sweep()
	overlays := r.canvas.view.orders[c.Pose.Flat].overlays
	c.overlay.layout = newLayout(c.fonts(), overlays, c.Vars, c.pictureSize(), c.Pose.Covered)
	for b, place := range c.overlay.layout.bars {
		place.origin = c.originOf(b.of.By)
		c.overlay.layout.bars[b] = place
	}
	c.overlay.layout.settle(overlays, c.Vars, func(b *colorbar) (low, high float64) { return b.ends(c) })
	c.record(&c.overlay.scene)
	if c.overlay.vector != nil { // Each tile draws the overlays of the whole picture.
		c.overlay.vector = figure.NewDrawing(c.fonts())
	}
	for _, p := range overlays {
		p.draw(c)
	}
	c.flushOverlay()
}
