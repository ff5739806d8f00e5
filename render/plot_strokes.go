package render

import (
	"math"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/plot/vg"
)

// segment has the four attributes of strokes.glsl.
type segment struct{ own, neighbours, paint, pen [4]float32 }

const segmentBytes = int(unsafe.Sizeof(segment{}))

// shortestSegment is in device pixels. The ends of a shorter one might be the same floats.
const shortestSegment = 1.0 / 16

// drawSegments draws lines, as one more batch of the list being recorded.
func (c *canvas) drawSegments(segments []segment) {
	if len(segments) == 0 {
		return
	}
	c.flushOverlay()
	b := c.overlay.recording.add()
	*b = batch{buffer: b.buffer, segments: len(segments), clip: c.overlay.clip}
	gl.BindBuffer(gl.ARRAY_BUFFER, b.buffer)
	gl.BufferData(gl.ARRAY_BUFFER, segmentBytes*len(segments), gl.Ptr(&segments[0].own[0]), gl.STREAM_DRAW)
	c.drawBatches(*b)
}

// drawSegmentBatch draws a batch whose buffer is bound.
func (c *canvas) drawSegmentBatch(b batch) {
	const attributes = 4
	c.use("strokes.glsl")
	c.setFloats("window", float64(c.Size[0]), float64(c.Size[1]))
	for i := range uint32(attributes) {
		gl.VertexAttribPointerWithOffset(i, 4, gl.FLOAT, false, int32(segmentBytes), uintptr(int(i)*segmentBytes/attributes))
		gl.VertexAttribDivisor(i, 1)
		gl.EnableVertexAttribArray(i)
	}
	if c.err == nil {
		gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, int32(b.segments))
	}
	for i := range uint32(attributes) {
		gl.VertexAttribDivisor(i, 0)
		gl.DisableVertexAttribArray(i)
	}
}

// Stroke draws a level or upright line, or a rectangle, on whole pixels, so that axes are sharp.
func (p *plotCanvas) Stroke(path vg.Path) {
	width := p.width * p.magnification()
	if !(width > 0) {
		return
	}
	p.eachOutline(path, func(o outline) {
		switch {
		case p.isDashed():
			p.addDashes(o, width)
		case o.isUpright():
			p.strokeSharply(o, width)
		default:
			p.addLine(o, width)
		}
	})
}

func (p *plotCanvas) strokeSharply(o outline, width float64) {
	pixel := float64(max(p.canvas.Supersample, 1))
	half := pixel * max(1, math.Round(width/pixel)) / 2
	for i, a := range o.points {
		if i == 1 && len(o.points) == 2 {
			return
		}
		b := o.points[(i+1)%len(o.points)]
		along := b.Sub(a).Normalize().Mul(half)
		across := mgl64.Vec2{-along[1], along[0]}
		if o.closed { // Each side takes one corner.
			a, b = a.Sub(along), b.Sub(along)
		}
		p.fillSharply(a.Sub(across), b.Add(across))
	}
}

func (p *plotCanvas) addLine(o outline, width float64) {
	n := len(o.points)
	at := func(i int) mgl64.Vec2 {
		if o.closed {
			return o.points[(i+n)%n]
		}
		return o.points[max(0, min(n-1, i))]
	}
	for i := range n {
		if o.closed || i+1 < n {
			p.addSegment(at(i-1), at(i), at(i+1), at(i+2), width)
		}
	}
}

func (p *plotCanvas) addSegment(before, from, to, after mgl64.Vec2, width float64) {
	// A panel has thousands of these, so they are written in place.
	p.segments = append(p.segments, segment{})
	s, x, y := &p.segments[len(p.segments)-1], float64(p.canvas.Corner[0]), float64(p.canvas.Corner[1])
	s.own[0], s.own[1], s.own[2], s.own[3] = float32(from[0]-x), float32(from[1]-y), float32(to[0]-x), float32(to[1]-y)
	s.neighbours[0], s.neighbours[1] = float32(before[0]-x), float32(before[1]-y)
	s.neighbours[2], s.neighbours[3] = float32(after[0]-x), float32(after[1]-y)
	for i, level := range &p.color {
		s.paint[i] = float32(level)
	}
	s.pen[0] = float32(width / 2)
}

// isDashed reports whether the line has dashes that are long enough to be seen.
func (p *plotCanvas) isDashed() bool {
	var period vg.Length
	for _, length := range p.dashes {
		period += length
	}
	return float64(period)*p.magnification() >= 1
}

// addDashes walks along an outline, and adds the parts of it on which the pen is down.
func (p *plotCanvas) addDashes(o outline, width float64) {
	if o.closed {
		o.points = append(o.points, o.points[0])
	}
	scale := p.magnification()
	turn := 0 // The pen is down in the even turns.
	left := float64(p.dashes[0]-p.dashStart) * scale
	at, dash := o.points[0], []mgl64.Vec2{o.points[0]}
	moveTo := func(to mgl64.Vec2) {
		left -= to.Sub(at).Len()
		at = to
		if to.Sub(dash[len(dash)-1]).Len() > shortestSegment {
			dash = append(dash, to)
		}
	}
	endTurn := func() {
		if turn%2 == 0 {
			p.addLine(outline{points: dash}, width)
		}
		turn++
		left += float64(p.dashes[turn%len(p.dashes)]) * scale
		dash = append(dash[:0], at)
	}
	for _, to := range o.points[1:] {
		for way := to.Sub(at); way.Len() > left; way = to.Sub(at) {
			if left > 0 {
				moveTo(at.Add(way.Mul(left / way.Len())))
			}
			endTurn()
		}
		moveTo(to)
	}
	endTurn()
}
