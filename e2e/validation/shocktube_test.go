//go:build linux

package validation

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"tandem/e2e/internal/validation"
)

// shot is one run of the shock tube.
type shot struct {
	left, right gas
	end         float64
}

// aimed is a shot that ends when its fastest wave has gone a distance. The ends of the tube are 0.5 away.
func aimed(left, right gas, distance float64) shot {
	return shot{left, right, distance / solveRiemann(left, right).reach()}
}

// fired is what a shot left in the tube, and what it should have left.
type fired struct {
	shot
	outcome
	solution riemann
	n        int
}

func (l *lab) fire(s shot, n int) fired {
	l.t.Helper()
	o := l.run(run{
		scene: "shock-tube", steps: 500 * n,
		set:  map[string]any{"n": n, "left": s.left, "right": s.right, "end": s.end, "steps_per_frame": 500 * n},
		save: []string{"density", "velocity", "pressure", "exact_density"},
	})
	if o.last("time") != s.end {
		l.t.Errorf("%v stopped at time %v, in step %v", s, o.last("time"), o.last("step"))
	}
	return fired{s, o, solveRiemann(s.left, s.right), n}
}

func (f fired) x(cell int) float64 { return (float64(cell) + 0.5) / float64(f.n) }

func (f fired) exact(cell int) gas { return f.solution.at((f.x(cell) - 0.5) / f.end) }

// plateauError is the worst error, in percent, of any cell in the middle half of any of the four plateaus.
// A plateau counts if 20 of its cells lie in the tube, since a captured contact is about 10 wide.
// The velocity's error is taken against the plateau's speed plus that of its sound. Beyond Mach 85 the pressure's
// is taken against 10⁻⁴ ρu², since it is the small difference of two energies in floats. The error is NaN with no plateau.
func (f fired) plateauError() (worst float64) {
	cell := func(speed float64) float64 { return min(max(0.5+speed*f.end, 0), 1) * float64(f.n) }
	left, right, compared := f.solution.left, f.solution.right, 0
	for _, speeds := range [][2]float64{
		{math.Inf(-1), left.head}, {left.tail, left.behind.velocity}, {right.behind.velocity, right.tail}, {right.head, math.Inf(1)},
	} {
		from, to := cell(speeds[0]), cell(speeds[1])
		if to-from < 20 {
			continue
		}
		for i := int(from + (to-from)/4); i < int(to-(to-from)/4); i++ {
			want := f.exact(i)
			if want.density == 0 {
				continue
			}
			compared++
			worst = max(worst,
				math.Abs(f.saved["density"][i]/want.density-1),
				math.Abs(f.saved["pressure"][i]-want.pressure)/max(want.pressure, 1e-4*want.density*want.velocity*want.velocity),
				math.Abs(f.saved["velocity"][i]-want.velocity)/(math.Abs(want.velocity)+want.sound()))
		}
	}
	if compared == 0 {
		return math.NaN()
	}
	return 100 * worst
}

// meanError is the sum of the errors of a buffer of densities, over the sum of the exact ones.
func (f fired) meanError(buffer string) float64 {
	var errors, mass float64
	for i, density := range f.saved[buffer] {
		errors += math.Abs(density - f.exact(i).density)
		mass += f.exact(i).density
	}
	return errors / mass
}

// worstOf fires shots at 800 cells, and records the worst of their plateaus.
// Each must also be near the exact density along the whole tube, and the scene's own exact curve must be right.
func (l *lab) worstOf(what string, shots ...shot) {
	l.t.Helper()
	var worst float64
	for _, s := range shots {
		f := l.fire(s, 800)
		l.t.Logf("%v: %v steps, plateaus within %.3f%%, mean error %.2g", s, f.last("step"), f.plateauError(), f.meanError("density"))
		worst = max(worst, f.plateauError())
		if off := f.meanError("density"); !(off < 0.02) {
			l.t.Errorf("%v: the density's mean error is %v", s, off)
		}
		if off := f.meanError("exact_density"); !(off < 1e-5) {
			l.t.Errorf("%v: the plotted exact density is off by %v", s, off)
		}
	}
	l.atMost("maximum error in % of density, velocity and pressure on the plateaus, 800 cells: "+what, worst, 1)
}

func TestShockTubeOnTorosProblems(t *testing.T) {
	l := newLab(t)
	for i, c := range toro {
		l.worstOf(fmt.Sprint("Toro's test ", i+1), c.shot)
	}
}

func TestShockTubeOnHardProblems(t *testing.T) {
	sod := toro[0].shot
	for _, c := range []struct {
		name, what string
		shots      []shot
	}{
		{"strong", "shocks of Mach 100 and more, and density ratios up to 10¹²", []shot{
			aimed(gas{1, 0, 0.1}, gas{1e-3, 0, 1e-10}, 0.45),
			aimed(gas{1, 1, 1e-4}, gas{1, -1, 1e-4}, 0.3),
			aimed(gas{1e-6, 0, 1e-6}, gas{1, 0, 1}, 0.45),
			aimed(gas{1, 0, 1}, gas{1e-12, 0, 1e-12}, 0.45),
		}},
		{"vacuum", "a vacuum on either side, between the gases, and nearly so", []shot{
			aimed(gas{1, 0, 1}, gas{}, 0.45),
			aimed(gas{}, gas{2, 1, 5}, 0.45),
			aimed(gas{1, -5, 0.4}, gas{1, 5, 0.4}, 0.45),
			aimed(gas{1, -2.7, 0.4}, gas{1, 2.7, 0.4}, 0.45),
		}},
		{"moving", "supersonic flow, a sonic rarefaction, and a lone contact", []shot{
			aimed(gas{1, 8, 1}, gas{0.125, 8, 0.1}, 0.45),
			aimed(gas{1, 0.75, 1}, sod.right, 0.45),
			aimed(gas{1, -1, 1}, gas{100, -1, 1}, 0.3),
		}},
		{"units", "units from 10⁻³⁰ to 10³⁰", []shot{
			aimed(gas{1e-30, 0, 1e-12}, gas{1e-31, 0, 1e-14}, 0.45),
			aimed(gas{1e30, 1e-15, 1}, gas{3e29, 0, 0.2}, 0.45),
			aimed(gas{1e5, 0, 1e30}, gas{1e5, -1e12, 1e28}, 0.45),
		}},
		{"ends", "early, and after waves have left the tube", []shot{
			{sod.left, sod.right, 0.05},
			{sod.left, sod.right, 1},
			aimed(gas{1, 1, 1}, gas{2, -1, 1}, 1),
		}},
	} {
		t.Run(c.name, func(t *testing.T) { newLab(t).worstOf(c.what, c.shots...) })
	}
}

func TestShockTubeOnRandomProblems(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	within := func(limit float64) float64 { return limit * (2*random.Float64() - 1) }
	shots := make([]shot, sized(6, 24))
	for i := range shots {
		left := gas{density: math.Pow(10, within(2)), pressure: math.Pow(10, within(3))}
		right := gas{density: math.Pow(10, within(2)), pressure: math.Pow(10, within(3))}
		left.velocity, right.velocity = within(left.sound()+right.sound()), within(left.sound()+right.sound())
		shots[i] = aimed(left, right, 0.3+within(0.17))
	}
	newLab(t).worstOf(fmt.Sprint(len(shots), " random pairs of gases"), shots...)
}

// A captured contact limits the order: to 1/2 for a scheme of first order, and to 2/3 for one of second order.
func TestShockTubeConverges(t *testing.T) {
	l := newLab(t)
	coarse, fine := l.fire(toro[0].shot, 101), l.fire(toro[0].shot, 808)
	l.atLeast("order of convergence of the density's mean error in Sod's problem, from 101 to 808 cells",
		math.Log(coarse.meanError("density")/fine.meanError("density"))/math.Log(8), 2.0/3)
	l.atMost("relative change of the mass in that problem, 808 cells", math.Abs(fine.last("mass")/0.5625-1), 1e-5)

	ours, known := validation.Curve{Label: "Tandem", Y: fine.saved["density"]}, validation.Curve{Label: "exact", Known: true}
	for i := range fine.n {
		ours.X = append(ours.X, fine.x(i))
		if i%16 == 8 {
			known.X, known.Y = append(known.X, fine.x(i)), append(known.Y, fine.exact(i).density)
		}
	}
	l.plot(validation.Plot{Name: "shock-tube", Title: "Sod's shock tube at t = 0.25", X: "x", Y: "density", Curves: []validation.Curve{ours, known}})
}
