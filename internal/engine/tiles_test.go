package engine

import (
	"image"
	"testing"

	"tandem/internal/plan"
)

func TestTilesCoverThePictureOnce(t *testing.T) {
	for supersample := 1; supersample <= 8; supersample++ {
		for width := 8193/supersample + 1; width < 14000; width += 37 {
			o := Viewport{Plan: &plan.View{}, Rect: image.Rect(0, 0, width, 3), Supersample: supersample}
			whole, size, next := o.Drawn()[0], o.Tile()[0], 0
			for _, tile := range o.tiles() {
				left, right := tile.corner[0], tile.corner[0]+size
				inside := left >= 0 && right <= whole && size <= tileSide
				overlaps := (left == 0 || next-left >= tileMargin) && (right == whole || right-tile.core.Max.X >= tileMargin)
				if tile.core.Min.X != next || !inside || !overlaps || left%o.tileGrid() != 0 || next%supersample != 0 {
					t.Fatalf("%+v has the tile %+v, of width %d, after %d", o, tile, size, next)
				}
				next = tile.core.Max.X
			}
			if next != whole {
				t.Fatalf("the tiles of %+v end at %d", o, next)
			}
		}
	}
}
