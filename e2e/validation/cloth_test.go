//go:build linux

package validation

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

const clothSide, clothSound = 1.8, 80

// clothSteps is how many of the scene's steps last so long.
func clothSteps(n int, seconds float64) int {
	return int(seconds * clothSound * float64(n-1) / (0.6 * clothSide))
}

func TestClothInWind(t *testing.T) {
	for _, wind := range []float64{3, 6} {
		t.Run(fmt.Sprint(wind), func(t *testing.T) {
			l := newLab(t)
			n, seconds := sized(21, 128), sized(3.0, 10)
			got := l.run(run{scene: "cloth", steps: clothSteps(n, seconds), set: map[string]any{"n": n, "wind": wind}, save: []string{"pos"}})
			pos, stretch, nearest := got.saved["pos"], 0.0, math.Inf(1)
			for i := range n * n {
				nearest = min(nearest, xyz(pos, i).Len())
				for _, j := range []int{i - min(i%n, 1), i - n*min(i/n, 1)} {
					stretch = max(stretch, xyz(pos, i).Sub(xyz(pos, j)).Len()*float64(n-1)/clothSide-1)
				}
			}
			if probe := got.last("stretch"); !(math.Abs(probe-stretch) < 0.05*stretch) { // which is one step older
				t.Errorf("the probe stretch is %v, and the saved positions give %v", probe, stretch)
			}
			if !(nearest > 0.42-1e-5) {
				t.Errorf("a mass is inside the ball, %v from its middle", nearest)
			}
			l.atMost(fmt.Sprintf("maximum relative stretch of a thread during %v s of wind at %v m/s, %d masses per side", seconds, wind, n), slices.Max(got.probes["stretch"]), 0.1)
		})
	}
}

// A hanging chain that is let go swings about a length greater by g n (n - 1) / 2ω², where ω is a spring's frequency.
func TestClothHangs(t *testing.T) {
	l := newLab(t)
	n := sized(21, 128)
	spacing := clothSide / float64(n-1)
	l.WriteArray("pos.npy", fmt.Sprintf("%d, %d, 4", n, n), float4s(n*n, func(i int) mgl64.Vec4 {
		return mgl64.Vec4{1, -spacing * float64(i/n), spacing * float64(i%n)}
	})...)
	period := 4 * (clothSide + spacing/2) / clothSound
	hems := l.run(run{
		scene: "cloth", steps: clothSteps(n, 8*period), load: map[string]string{"pos": "pos.npy"},
		set: map[string]any{"n": n, "wind": 0, "shear": 0, "steps_per_frame": 4},
	}).probes["hem"]
	var sag float64
	for _, hem := range hems {
		sag += (-hem - clothSide) / float64(len(hems))
	}
	want := 9.81 * float64(n*(n-1)) / 2 * (spacing * spacing) / (clothSound * clothSound)
	l.between(fmt.Sprintf("sag under its own weight, divided by the sag from Hooke's law, %d masses per side", n), sag/want, 0.99, 1.01)
}
