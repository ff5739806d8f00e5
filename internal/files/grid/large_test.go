package grid

import (
	"runtime"
	"testing"
)

func TestFittingNeedsAtMostAByteForEachCell(t *testing.T) {
	const cells = 1 << 21
	ones := func(x, y int) Field { return Field{[3]int{x, y, 1}, func(int) float64 { return 1 }} }
	filled := 0
	resample := func(from, to int) error {
		return whole(Stretch, to).Resample(ones(from, 1), false, func(int, float64) error {
			filled++
			return nil
		})
	}
	// A small cube has few rays, so what it needs is in proportion to the grid.
	corner := whole(Contain, 128, 128, 128)
	corner.High = [3]float64{8, 8, 8}
	for name, c := range map[string]struct {
		fit    func() error
		filled int
	}{
		"a list that grows":   {func() error { return resample(2, cells) }, cells},
		"a list that shrinks": {func() error { return resample(cells, 2) }, 2},
		"a mask": {func() error {
			return whole(Stretch, 2048, 1024).Mask(ones(2, 2), 0.5, func(int, bool) error {
				filled++
				return nil
			})
		}, cells},
		"a mesh": {func() error {
			corner.Voxelise(*box(1, 1, 1), func(int) { filled++ })
			return nil
		}, 8 * 8 * 8},
	} {
		filled = 0
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := c.fit()
		runtime.ReadMemStats(&after)
		if perCell := float64(after.TotalAlloc-before.TotalAlloc) / cells; err != nil || filled != c.filled || perCell > 1.2 {
			t.Errorf("%s fills %d cells of %d, with %.1f bytes for each of the grid's (%v)", name, filled, c.filled, perCell, err)
		}
	}
}
