//go:build linux

package format

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
)

// precise has bits enough for any sum of squares of doubles.
func precise() *big.Float { return new(big.Float).SetPrec(5000) }

// reductionsOf gives what each reduction of the values is, and the sum of their magnitudes.
func reductionsOf(values []*big.Float) (want map[string]*big.Float, magnitudes *big.Float) {
	sum, squares, magnitudes := precise(), precise(), precise()
	for _, v := range values {
		sum.Add(sum, v)
		squares.Add(squares, precise().Mul(v, v))
		magnitudes.Add(magnitudes, precise().Abs(v))
	}
	count := big.NewFloat(float64(len(values)))
	return map[string]*big.Float{
		"sum": sum, "mean": precise().Quo(sum, count), "rms": precise().Sqrt(squares.Quo(squares, count)),
		"min": slices.MinFunc(values, (*big.Float).Cmp), "max": slices.MaxFunc(values, (*big.Float).Cmp),
	}, magnitudes
}

// measured is a batch whose buffers get every reduction, as a probe and as a pass.
type measured struct {
	*batch
	probes strings.Builder
	report struct {
		Scenes []struct{ Probes map[string]json.Number }
	}
}

// reduce checks the reductions of a buffer against those of its values. The passes give a float or a
// double, and have the tolerance of that. The probes of integers are exact.
func (m *measured) reduce(name, into string, values []*big.Float, integers bool) {
	want, magnitudes := reductionsOf(values)
	tolerance, largest, result := 1e-6, math.MaxFloat32, func() string { return given(m.batch, into, 1, []float32{0}) }
	if into == "double" {
		tolerance, largest, result = 2e-15, math.MaxFloat64, func() string { return given(m.batch, into, 1, []float64{0}) }
	}
	for _, by := range []string{"sum", "mean", "min", "max", "rms"} {
		// A sum is as precise as its terms are, however they cancel.
		scale := map[string]*big.Float{"sum": magnitudes, "mean": precise().Quo(magnitudes, big.NewFloat(float64(len(values))))}[by]
		if scale == nil {
			scale = precise().Abs(want[by])
		}
		near := func(what, text string, tolerance float64) {
			got, ok := precise().SetString(text)
			if !ok || precise().Abs(got.Sub(got, want[by])).Cmp(precise().Mul(scale, big.NewFloat(tolerance))) > 0 {
				m.t.Errorf("%s: the %s of %s is %q, want %.25g", what, by, name, text, want[by])
			}
		}
		probeTolerance := tolerance
		if integers && by != "rms" {
			probeTolerance = map[bool]float64{true: 0, false: 2e-16}[want[by].IsInt()]
		}
		nearest, _ := want[by].Float64()
		if !math.IsInf(nearest, 0) {
			fmt.Fprintf(&m.probes, "probes.%s_%s = { of = %[1]q, reduce = %[2]q }\n", name, by)
			m.checks = append(m.checks, func() { near("probe", m.report.Scenes[0].Probes[name+"_"+by].String(), probeTolerance) })
		}
		if math.Abs(nearest) < largest {
			out := result()
			m.pass("reduce = { of = %q, by = %q, into = %q }", name, by, out)
			m.checks = append(m.checks, func() { near("pass", fmt.Sprint(m.Array("out/" + out + ".npy").Values[0]), tolerance) })
		}
	}
}

func (m *measured) run() {
	m.flags.WriteString(" --report report.json")
	m.checks = slices.Insert(m.checks, 0, func() { m.JSON("report.json", &m.report) })
	m.batch.run(m.probes.String(), 1)
}

// reduceFloats checks scalars and vectors of up to a magnitude, and down to some powers of ten below it.
func reduceFloats[T float32 | float64](m *measured, kind string, magnitude float64) {
	n, decades := 1+m.IntN(300), float64(m.IntN(3))
	values := generate(2*n, func() T { return T((m.Float64() - 0.3) * magnitude * math.Pow(10, -decades*m.Float64())) })
	var scalars, lengths []*big.Float
	for pair := range slices.Chunk(values, 2) {
		x, y := big.NewFloat(float64(pair[0])), big.NewFloat(float64(pair[1]))
		scalars = append(scalars, x, y)
		lengths = append(lengths, new(big.Float).SetPrec(200).Sqrt(precise().Add(precise().Mul(x, x), precise().Mul(y, y))))
	}
	m.reduce(given(m.batch, kind, 1, values), kind, scalars, false)
	m.reduce(given(m.batch, kind, 2, values), kind, lengths, false)
}

// The magnitudes include those at which summary.h starts to scale, and those whose sums overflow.
func TestReductionsOfFloatsInAnyUnits(t *testing.T) { onEachDevice(t, reductionsOfFloatsInAnyUnits) }

func reductionsOfFloatsInAnyUnits(b *batch) {
	m := &measured{batch: b}
	for _, magnitude := range []float64{1e-33, 1e-25, 0x1p-38, 1, 0x1p42, 1e20, 1e35, 3e38, math.Pow(10, 60*m.Float64()-30)} {
		reduceFloats[float32](m, "float", magnitude)
	}
	m.reduce(given(m.batch, "float", 1, []float32{1e-35, 2e-35}), "float", []*big.Float{big.NewFloat(1e-35), big.NewFloat(2e-35)}, false)
	m.run()
}

func TestReductionsOfDoublesInAnyUnits(t *testing.T) { onEachDevice(t, reductionsOfDoublesInAnyUnits) }

func reductionsOfDoublesInAnyUnits(b *batch) {
	m := &measured{batch: b}
	for _, magnitude := range []float64{1e-300, 0x1p-398, 1e-35, 0x1p402, 1.5e308} {
		reduceFloats[float64](m, "double", magnitude)
	}
	m.run()
}

func TestReductionsOfLongIntegers(t *testing.T) { onEachDevice(t, reductionsOfLongIntegers) }

func reductionsOfLongIntegers(b *batch) {
	m := &measured{batch: b}
	for _, next := range []func() uint64{m.Uint64, func() uint64 { return 1700000000000000001 }, func() uint64 { return -m.Uint64N(5) }} {
		var signed []int64
		var asSigned, asUnsigned []*big.Float
		unsigned := generate(1000+m.IntN(30000), next)
		for _, v := range unsigned {
			signed = append(signed, int64(v))
			asSigned, asUnsigned = append(asSigned, new(big.Float).SetInt64(int64(v))), append(asUnsigned, new(big.Float).SetUint64(v))
		}
		m.reduce(given(m.batch, "long", 1, signed), "float", asSigned, true)
		m.reduce(given(m.batch, "ulong", 1, unsigned), "float", asUnsigned, true)
	}
	m.run()
}
