package picture

import (
	"bytes"
	"fmt"
	"image"
)

// rounding is the difference, in levels, that any pixel may have.
const rounding = 2

// Result is the outcome of a comparison.
type Result struct {
	Same bool
	Why  string       // It is one line, with the figures.
	Diff *image.NRGBA // It shows the reference dimmed, with orange where got is brighter and blue where it is darker.
}

// Compare judges whether got shows what want does, as the package's comment describes.
func Compare(want, got *image.NRGBA) Result {
	a, b := split(want), split(got)
	diff, differing, worst := difference(a, b)
	if w, g := want.Rect.Size(), got.Rect.Size(); w != g {
		return Result{Why: fmt.Sprintf("the size is %dx%d, and the reference's is %dx%d", g.X, g.Y, w.X, w.Y), Diff: diff}
	}
	figures := fmt.Sprintf("%d of %d pixels are over %d levels off; the worst is %d", differing, len(a[0].pix), rounding, worst)
	if found := firstChange(a, b); found != "" {
		return Result{Why: found + " (" + figures + ")", Diff: diff}
	}
	return Result{Same: true, Why: figures, Diff: diff}
}

// firstChange describes the first real change that it finds, or returns "".
func firstChange(want, got [4]plane) string {
	wantBlank, gotBlank := blank(want), blank(got)
	if gotBlank && !wantBlank {
		return "the picture is blank, and the reference is not"
	}
	if wantBlank && !gotBlank {
		return "the reference is blank, and the picture is not"
	}
	for _, check := range []func(want, got plane) string{checkMove, checkHaze, checkStrays, checkSpecks, checkGain, checkGrain, checkGrowth} {
		for c, name := range []string{"red", "green", "blue", "alpha"} {
			if bytes.Equal(want[c].pix, got[c].pix) {
				continue
			}
			if found := check(want[c], got[c]); found != "" {
				return "in the " + name + " channel, " + found
			}
		}
	}
	return checkSpots(want, got)
}
