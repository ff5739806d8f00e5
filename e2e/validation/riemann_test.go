//go:build linux

package validation

import (
	"fmt"
	"math"
	"testing"
)

// gas is an ideal gas with γ = 1.4. The formulas below have the numbers that follow from that.
type gas struct{ density, velocity, pressure float64 }

// String gives the gas as --set takes it.
func (g gas) String() string { return fmt.Sprintf("[%g,%g,%g]", g.density, g.velocity, g.pressure) }

func (g gas) sound() float64 {
	if g.density == 0 {
		return 0
	}
	return math.Sqrt(1.4 * g.pressure / g.density)
}

// wave is a shock or a rarefaction, which runs into a gas on the left (way -1) or on the right (way 1).
type wave struct {
	way           float64
	ahead, behind gas
	head, tail    float64 // The speeds of its two ends are equal for a shock.
}

// newWave finds the wave that brings a gas to a pressure. A shock follows from its Mach number.
func newWave(way float64, ahead gas, pressure float64) wave {
	w, sound := wave{way: way, ahead: ahead}, ahead.sound()
	if pressure > ahead.pressure {
		mach := math.Sqrt((6*pressure/ahead.pressure + 1) / 7)
		w.behind = gas{ahead.density * 6 / (1 + 5/(mach*mach)), ahead.velocity + way*sound*(mach-1/mach)/1.2, pressure}
		w.head = ahead.velocity + way*sound*mach
		w.tail = w.head
		return w
	}
	soundBehind := 0.0
	if pressure > 0 {
		w.behind = gas{density: ahead.density * math.Pow(pressure/ahead.pressure, 1/1.4), pressure: pressure}
		soundBehind = w.behind.sound()
	}
	w.behind.velocity = ahead.velocity - way*5*(sound-soundBehind)
	w.head, w.tail = ahead.velocity+way*sound, w.behind.velocity+way*soundBehind
	return w
}

// at is the gas at x / t = speed, on the wave's side of the contact.
func (w wave) at(speed float64) gas {
	switch {
	case w.way*speed >= w.way*w.head:
		return w.ahead
	case w.way*speed <= w.way*w.tail:
		return w.behind
	}
	// Across a fan, the speed of sound is linear in x.
	sound := w.ahead.sound() - w.way*(w.head-speed)/6
	ratio := sound / w.ahead.sound()
	return gas{w.ahead.density * math.Pow(ratio, 5), speed - w.way*sound, w.ahead.pressure * math.Pow(ratio, 7)}
}

// riemann is the exact solution for two gases that meet at x = 0 at time 0.
type riemann struct{ left, right wave }

func solveRiemann(left, right gas) riemann {
	at := func(pressure float64) riemann {
		return riemann{newWave(-1, left, pressure), newWave(1, right, pressure)}
	}
	closing := func(r riemann) bool { return r.left.behind.velocity > r.right.behind.velocity }

	vacuum := at(0)
	switch {
	case left.density == 0:
		edge := vacuum.right.tail
		vacuum.left = wave{way: -1, behind: gas{velocity: edge}, head: edge, tail: edge}
		return vacuum
	case right.density == 0:
		edge := vacuum.left.tail
		vacuum.right = wave{way: 1, behind: gas{velocity: edge}, head: edge, tail: edge}
		return vacuum
	case !closing(vacuum):
		return vacuum
	}

	low, high := 0.0, max(left.pressure, right.pressure)
	for closing(at(high)) {
		high *= 2
	}
	for range 300 {
		if middle := (low + high) / 2; closing(at(middle)) {
			low = middle
		} else {
			high = middle
		}
	}
	return at(high)
}

func (r riemann) at(speed float64) gas {
	if speed < r.left.behind.velocity {
		return r.left.at(speed)
	}
	return r.right.at(speed)
}

// reach is the speed of the wave that is the first to come to an end of the tube.
func (r riemann) reach() float64 { return max(math.Abs(r.left.head), math.Abs(r.right.head)) }

// toro has the five tests of Toro's "Riemann Solvers and Numerical Methods for Fluid Dynamics", chapter 4.
// star is his pressure and velocity between the waves, and the densities left and right of the contact.
var toro = []struct {
	shot
	star [4]float64
}{
	{shot{gas{1, 0, 1}, gas{0.125, 0, 0.1}, 0.25}, [4]float64{0.30313, 0.92745, 0.42632, 0.26557}},
	{shot{gas{1, -2, 0.4}, gas{1, 2, 0.4}, 0.15}, [4]float64{0.00189, 0, 0.02185, 0.02185}},
	{shot{gas{1, 0, 1000}, gas{1, 0, 0.01}, 0.012}, [4]float64{460.894, 19.5975, 0.57506, 5.99924}},
	{shot{gas{1, 0, 0.01}, gas{1, 0, 100}, 0.035}, [4]float64{46.0950, -6.19633, 5.99242, 0.57511}},
	{shot{gas{5.99924, 19.5975, 460.894}, gas{5.99242, -6.19633, 46.0950}, 0.035}, [4]float64{1691.64, 8.68975, 14.2823, 31.0426}},
}

func TestTheExactRiemannSolverGivesTorosValues(t *testing.T) {
	for i, c := range toro {
		r := solveRiemann(c.left, c.right)
		got := [4]float64{r.left.behind.pressure, r.left.behind.velocity, r.left.behind.density, r.right.behind.density}
		for k, want := range c.star {
			// He prints six digits, or five decimals.
			if !(math.Abs(got[k]-want) <= 1e-5*max(math.Abs(want), 0.5)) {
				t.Errorf("test %d: got %v, want %v", i+1, got, c.star)
			}
		}
	}
}
