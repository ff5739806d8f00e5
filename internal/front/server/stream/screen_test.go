package stream

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// TestAViewerEndsUpWithTheExactPicture plays the part of the page, for any changes at any times.
func TestAViewerEndsUpWithTheExactPicture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s screen
		var picture, shown *image.RGBA
		now := time.Now()
		show := func() frameHeader {
			header, data, _ := s.update(frame{picture: picture}, now)
			if shown == nil || shown.Rect.Size() != image.Pt(header.Width, header.Height) {
				shown = image.NewRGBA(picture.Rect)
			}
			for i, p := range header.Parts {
				img, _, err := image.Decode(bytes.NewReader(data[i]))
				if err != nil || p.Bytes != len(data[i]) {
					t.Fatalf("part %+v: %v", p, err)
				}
				draw.Draw(shown, img.Bounds().Add(image.Pt(p.X, p.Y)), img, image.Point{}, draw.Src)
			}
			if header.Sharp && !bytes.Equal(shown.Pix, picture.Pix) {
				t.Fatal("a frame that is called sharp is not exact")
			}
			return header
		}
		side := rapid.IntRange(1, 200)
		for range rapid.IntRange(1, 6).Draw(t, "frames") {
			if picture == nil || rapid.IntRange(0, 5).Draw(t, "resize") == 0 {
				picture = image.NewRGBA(image.Rect(0, 0, side.Draw(t, "width"), side.Draw(t, "height")))
				draw.Draw(picture, picture.Rect, image.Black, image.Point{}, draw.Src)
			}
			picture = &image.RGBA{Pix: bytes.Clone(picture.Pix), Stride: picture.Stride, Rect: picture.Rect}
			picture.SetRGBA(side.Draw(t, "x"), side.Draw(t, "y"), color.RGBA{R: rapid.Byte().Draw(t, "red"), G: 200, A: 255})
			now = now.Add(time.Duration(rapid.IntRange(0, 400).Draw(t, "ms")) * time.Millisecond)
			show()
		}
		now = now.Add(stillTime)
		if !show().Sharp || len(show().Parts) > 0 {
			t.Fatal("a still picture has not come to rest")
		}
	})
}
