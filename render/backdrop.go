package render

import "tandem/internal/gpu/ogl"

// backdrop is a copy of the HDR buffer's planes, for a drawing that reads the picture while it replaces it.
type backdrop struct {
	copied target
	format hdrFormat
}

func backdropFormat(hdr hdrFormat) hdrFormat {
	hdr.samples, hdr.depth = 1, false
	return hdr
}

// backdropBytes returns the memory that a view's backdrop needs beside an HDR buffer.
func backdropBytes(parts []part, hdr hdrFormat) int64 {
	if !hasPart(parts, func(p part) bool { return p.traits().refracts }) {
		return 0
	}
	return backdropFormat(hdr).bytes()
}

// take copies what has been drawn so far, and leaves the HDR buffer bound.
func (b *backdrop) take(h *hdrBuffer) (err error) {
	if format := backdropFormat(h.format); b.format != format {
		b.release()
		b.copied = newTarget(format.size, 1, false, format.planes()...)
		b.format = format
		err = ogl.Check("making room for what is behind a liquid")
	}
	h.copyPlanes(&b.copied)
	h.drawn.bind()
	return err
}

func (b *backdrop) release() {
	b.copied.release()
	*b = backdrop{}
}
