package grid

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

// masked shrinks a square picture of 240 pixels to n cells.
func masked(n int, dark func(x, y int) bool) (solid []bool, count int) {
	picture := Field{[3]int{240, 240, 1}, func(i int) float64 {
		if dark(i%240, i/240) {
			return 1
		}
		return 0
	}}
	solid = make([]bool, n*n)
	_ = whole(Contain, n, n).Mask(picture, 0.5, func(cell int, is bool) error { // put never fails
		solid[cell] = is
		if is {
			count++
		}
		return nil
	})
	return solid, count
}

func TestMaskKeepsAWallOneCellThick(t *testing.T) {
	for left := range 240 - 3 {
		if _, count := masked(24, func(x, _ int) bool { return x >= left && x < left+4 }); count != 24 {
			t.Errorf("a wall at %d has %d cells", left, count)
		}
	}
	if _, count := masked(24, func(x, y int) bool { return x%5 == 0 && y%5 == 0 }); count != 0 {
		t.Errorf("dust has %d cells", count)
	}
}

// Not even a diagonal step leads out of a thin ring.
func TestMaskKeepsARingTight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, radius, width := rapid.IntRange(16, 60).Draw(t, "cells"), rapid.Float64Range(50, 90).Draw(t, "radius"), rapid.Float64Range(1.1, 12).Draw(t, "width")
		solid, _ := masked(n, func(x, y int) bool { return math.Abs(math.Hypot(float64(x)-121, float64(y)-118)-radius) < width/2 })
		reached := 0
		for stack := []int{n/2*n + n/2}; len(stack) > 0; {
			cell := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if solid[cell] {
				continue
			}
			solid[cell] = true
			reached++
			if x, y := cell%n, cell/n; min(x, y) == 0 || max(x, y) == n-1 {
				t.Fatal("the ring leaks")
			}
			for i := range 9 {
				stack = append(stack, cell+i%3-1+(i/3-1)*n)
			}
		}
		if free := (radius-width/2)*float64(n)/240 - 1; float64(reached) < math.Pi*free*free {
			t.Errorf("only %d cells are inside the ring", reached)
		}
	})
}
