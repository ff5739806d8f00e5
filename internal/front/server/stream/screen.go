package stream

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"sync"
	"time"
)

const (
	// A picture is compared in cells of this size. It is a multiple of JPEG's blocks, so that parts meet without seams.
	cellWidth, cellHeight = 64, 64
	// stillTime is how long a cell must have stayed the same before it is sent without loss.
	stillTime = 250 * time.Millisecond
	quality   = 85
)

// frame is a picture of a window, which nobody changes once it has been shown.
type frame struct {
	picture *image.RGBA
	step    int
}

// screen is what a viewer has been sent.
type screen struct {
	frame
	// changed says for each cell when it last did. It is zero for one that the viewer has exactly.
	changed []time.Time
}

type frameHeader struct {
	Type   string `json:"type"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Step   int    `json:"step"`
	Sharp  bool   `json:"sharp"`
	Parts  []part `json:"parts"`
}

// part is a run of cells in one row, all of which are sent in the same way.
type part struct {
	X     int `json:"x"`
	Y     int `json:"y"`
	Bytes int `json:"bytes"`

	area  image.Rectangle
	exact bool
}

// nextSharpening says when a cell will have been still for long enough, or gives the zero time if all are exact.
// It waits a little for those that have changed a moment later.
func (s *screen) nextSharpening() (due time.Time) {
	for _, changed := range s.changed {
		if at := changed.Add(stillTime + stillTime/4); !changed.IsZero() && (due.IsZero() || at.Before(due)) {
			due = at
		}
	}
	return due
}

// update gives the message that takes the viewer to a frame: the cells that have changed as JPEG, and those that have come to rest as PNG.
func (s *screen) update(f frame, now time.Time) (header frameHeader, data [][]byte, isNews bool) {
	size := f.picture.Rect.Size()
	parts := s.findParts(f.picture, now)
	isNews = len(parts) > 0 || f.step != s.step
	s.frame = f
	data = make([][]byte, len(parts))
	var encoders sync.WaitGroup
	for i := range parts {
		encoders.Go(func() {
			data[i] = parts[i].encode(f.picture)
			parts[i].Bytes = len(data[i])
		})
	}
	encoders.Wait()
	return frameHeader{"frame", size.X, size.Y, f.step, s.nextSharpening().IsZero(), parts}, data, isNews
}

func (s *screen) findParts(picture *image.RGBA, now time.Time) []part {
	size := picture.Rect.Size()
	across, down := (size.X+cellWidth-1)/cellWidth, (size.Y+cellHeight-1)/cellHeight
	isResized := s.picture == nil || s.picture.Rect != picture.Rect
	if isResized {
		s.changed = make([]time.Time, across*down)
	}
	parts := []part{}
	for i := range s.changed {
		corner := image.Pt(i%across*cellWidth, i/across*cellHeight)
		cell := part{X: corner.X, Y: corner.Y, area: image.Rect(0, 0, cellWidth, cellHeight).Add(corner).Intersect(picture.Rect)}
		switch {
		case isResized || picture != s.picture && differ(picture, s.picture, cell.area):
			s.changed[i] = now
		case !s.changed[i].IsZero() && now.Sub(s.changed[i]) >= stillTime:
			s.changed[i] = time.Time{}
			cell.exact = true
		default:
			continue
		}
		if n := len(parts); n > 0 && parts[n-1].exact == cell.exact && parts[n-1].Y == cell.Y && parts[n-1].area.Max.X == cell.X {
			parts[n-1].area.Max.X = cell.area.Max.X
		} else {
			parts = append(parts, cell)
		}
	}
	return parts
}

func differ(a, b *image.RGBA, area image.Rectangle) bool {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		from, to := a.PixOffset(area.Min.X, y), a.PixOffset(area.Max.X, y)
		if !bytes.Equal(a.Pix[from:to], b.Pix[from:to]) {
			return true
		}
	}
	return false
}

// encode leaves out the alpha, as a window on the desktop does. Neither encoder fails on memory and a picture that is not empty.
func (p part) encode(picture *image.RGBA) []byte {
	var file bytes.Buffer
	if !p.exact {
		_ = jpeg.Encode(&file, picture.SubImage(p.area), &jpeg.Options{Quality: quality})
		return file.Bytes()
	}
	opaque := image.NewRGBA(p.area)
	draw.Draw(opaque, p.area, picture, p.area.Min, draw.Src)
	for alpha := 3; alpha < len(opaque.Pix); alpha += 4 {
		opaque.Pix[alpha] = 0xff
	}
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, opaque)
	return file.Bytes()
}
