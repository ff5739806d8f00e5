//go:build linux

package validation

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/validation"
)

// chamber is the box of a maxwell scene, with its antenna off.
type chamber struct {
	*lab
	scene string
	size  [3]int
}

func (c chamber) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%d × %d × %d", c.size[0], c.size[1], c.size[2]), " × 1")
}

// ring fills the box with one material, starts a pulse with no charge at a share of each side, and runs for a time.
func (c chamber) ring(at [3]float64, duration float64, absorber int, permittivity, conductivity float64) outcome {
	c.t.Helper()
	nx, ny, nz := c.size[0], c.size[1], c.size[2]
	bump := func(x, y, z int) float64 {
		dx, dy, dz := float64(x)-at[0]*float64(nx), float64(y)-at[1]*float64(ny), float64(z)-at[2]*float64(nz)
		if nz == 1 {
			dz = 0
		}
		return math.Exp(-(dx*dx + dy*dy + dz*dz) / math.Pow(0.09*float64(ny), 2))
	}
	var field, material []float64
	for i := range nx * ny * nz {
		x, y, z := i%nx, i/nx%ny, i/nx/ny
		field = append(field, bump(x, y, z-1)-bump(x, y, z), 0, bump(x, y, z)-bump(x-1, y, z), 0)
		material = append(material, permittivity, conductivity)
	}
	const dt = 0.55
	set, shape := map[string]any{"dt": dt, "steps_per_frame": ny / 10, "absorber": absorber, "n": ny, "strength": 0}, fmt.Sprint(ny, ", ", nx)
	if nz == 1 {
		set["aspect"] = float64(nx) / float64(ny)
	} else {
		shape = fmt.Sprint(nz, ", ", shape)
	}
	c.WriteArray("E.npy", shape+", 4", field...)
	c.WriteArray("material.npy", shape+", 2", material...)
	return c.run(run{scene: c.scene, steps: int(duration / dt), set: set, load: map[string]string{"E": "E.npy", "material": "material.npy"}})
}

// resonance is the frequency of a mode of a conducting box in vacuum.
func (c chamber) resonance(mode [3]int) float64 {
	var sum float64
	for axis, halfWaves := range mode {
		sum += math.Pow(float64(halfWaves)/float64(c.size[axis]), 2)
	}
	return math.Sqrt(sum) / 2
}

// loudness is the sensor's amplitude at a frequency, through Hann's window.
func (o outcome) loudness(frequency float64) float64 {
	var sum complex128
	for i, time := range o.probes["time"] {
		window := math.Pow(math.Sin(math.Pi*time/o.last("time")), 2)
		sum += cmplx.Rect(window*o.probes["sensor"][i], 2*math.Pi*frequency*time)
	}
	return cmplx.Abs(sum)
}

// detuning is how far, in percent, the loudest frequency within 4% lies from the one given.
func (o outcome) detuning(frequency float64) (percent float64) {
	loudest := 0.0
	for p := -4.0; p <= 4; p += 0.004 {
		if loudness := o.loudness(frequency * (1 + p/100)); loudness > loudest {
			loudest, percent = loudness, p
		}
	}
	if loudest == 0 {
		return math.NaN()
	}
	return math.Round(percent*1000) / 1000
}

// decayRate is the slope of the least-squares line through the logarithm of the energy, with its sign turned.
func (o outcome) decayRate() float64 {
	var across, along float64
	times := o.probes["time"]
	var mean float64
	for _, time := range times {
		mean += time / float64(len(times))
	}
	for i, time := range times {
		across, along = across+(time-mean)*math.Log(o.probes["energy"][i]), along+(time-mean)*(time-mean)
	}
	return -across / along
}

func TestMaxwell(t *testing.T) {
	for scene, box := range map[string]struct {
		size  [3]int
		modes [][3]int
	}{
		"maxwell":    {sized([3]int{59, 41, 1}, [3]int{283, 201, 1}), [][3]int{{1, 1, 0}, {2, 1, 0}, {1, 2, 0}}},
		"maxwell-3d": {sized([3]int{27, 27, 27}, [3]int{83, 83, 83}), [][3]int{{1, 1, 0}, {1, 1, 1}, {2, 1, 0}}},
	} {
		t.Run(scene, func(t *testing.T) {
			c := chamber{newLab(t), scene, box.size}
			lowest := c.resonance(box.modes[0])
			duration := sized(30., 60.) / lowest
			aside := [3]float64{0.36, 0.28, 0.3} // where it stirs each of the modes

			empty := c.ring(aside, duration, 0, 1, 0)
			spectrum, formula := validation.Curve{Label: "Tandem"}, validation.Curve{Label: "exact resonant frequencies", Known: true}
			for ratio := 0.8; ratio < 1.05*c.resonance(box.modes[2])/lowest; ratio += 0.002 {
				spectrum.X, spectrum.Y = append(spectrum.X, ratio), append(spectrum.Y, empty.loudness(ratio*lowest))
			}
			for _, mode := range box.modes {
				f := c.resonance(mode)
				c.between(fmt.Sprintf("error in %% of the resonant frequency of mode %v, in a metal box of %v cells", mode, c), empty.detuning(f), -0.5, 0.5)
				formula.X, formula.Y = append(formula.X, f/lowest), append(formula.Y, empty.loudness(f))
			}
			top := slices.Max(spectrum.Y)
			for _, curve := range [][]float64{spectrum.Y, formula.Y} {
				for i := range curve {
					curve[i] /= top
				}
			}
			c.plot(validation.Plot{
				Name: scene, Title: fmt.Sprintf("Spectrum of a metal box of %v cells", c), X: "frequency / lowest exact resonant frequency", Y: "amplitude",
				Curves: []validation.Curve{spectrum, formula},
			})

			const index = 1.5
			rate := 4 / duration
			glass := c.ring(aside, duration, 0, index*index, rate*index*index)
			c.between("error in % of the lowest resonant frequency, with the box filled with lossy glass of refractive index 1.5", glass.detuning(lowest/index), -0.5, 0.5)
			c.between("energy decay rate in that glass, divided by σ / ε", glass.decayRate()/rate, 0.99, 1.01)

			open := c.ring([3]float64{0.5, 0.5, 0.5}, 4*float64(c.size[0]), sized(7, 12), 1, 0)
			c.atMost("fraction of a pulse's energy that remains with absorbing boundaries, after four crossing times", open.last("energy")/open.probes["energy"][0], 1e-6)
		})
	}
}
