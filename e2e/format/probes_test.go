//go:build linux

package format

import (
	"math"
	"testing"
)

func TestProbes(t *testing.T) {
	type answer struct {
		probe string
		want  float64
	}
	for name, c := range map[string]struct {
		scene     string
		tolerance float64 // relative
		answers   []answer
	}{
		"floats": {`buffers.u = { type = "float", values = [[3, -4, 0], [1, 12, 6]] }
			buffers.f = { type = "float", size = [2, 1], planes = 2, values = [1, 2, 3, 4] }
			buffers.bad = { type = "float", values = [1, nan, 3] }`, 0, []answer{
			{`{ of = "u", reduce = "sum" }`, 18}, {`{ of = "u", reduce = "mean" }`, 3}, {`{ of = "u", reduce = "min" }`, -4},
			{`{ of = "u", reduce = "max" }`, 12}, {`{ of = "u", reduce = "rms" }`, math.Sqrt(206.0 / 6)},
			{`{ of = "u", at = [1, 0] }`, -4}, {`{ of = "u", at = ["size(u).x - 1", 1] }`, 6},
			{`{ of = "f", reduce = "sum" }`, 10}, {`{ of = "f", at = [0, 0, 1] }`, 3}, {`"a / len(u) + d"`, 15},
			{`{ of = "bad", reduce = "sum" }`, math.NaN()}, {`{ of = "bad", reduce = "min" }`, math.NaN()}, {`{ of = "bad", reduce = "max" }`, math.NaN()},
		}},
		// Added one by one in float32, these would be 10% off.
		"pairwise sums": {`buffers.u = { type = "float", size = 10000019, fill = 0.1 }`, 3e-7, []answer{
			{`{ of = "u", reduce = "sum" }`, 10000019 * float64(float32(0.1))}, {`{ of = "u", reduce = "rms" }`, 0.1},
		}},
		"components": {`buffers.v = { type = "float4", values = [[3, 4, 12, 100], [0, -2, 0, 200]] }`, 0, []answer{
			{`{ of = "v", reduce = "min", component = "y" }`, -2}, {`{ of = "v", reduce = "sum", component = "w" }`, 300},
			{`{ of = "v", reduce = "max", component = "length" }`, 13}, {`{ of = "v", reduce = "sum" }`, 15}, {`{ of = "v", at = 0, component = "z" }`, 12},
		}},
		"integers in 64 bits": {`buffers.i = { type = "int3", size = 100003, fill = [2147483647, -2147483648, 1] }`, 0, []answer{
			{`{ of = "i", reduce = "sum", component = "x" }`, 100003 * (1<<31 - 1)}, {`{ of = "i", reduce = "sum", component = "y" }`, -100003 << 31},
			{`{ of = "i", reduce = "max", component = "y" }`, -1 << 31}, {`{ of = "i", reduce = "mean", component = "z" }`, 1},
		}},
		"any units": {`buffers.tiny = { type = "float", size = 1000, fill = 1e-25 }
			buffers.far = { type = "float4", size = 3, fill = [1e20, 1e20, 0, 0] }
			buffers.v = { type = "float2", values = [[3e-24, 4e-24]] }
			buffers.cancel = { type = "float", values = [3e38, 3e38, -3e38, -3e38, 1e-30] }
			buffers.half = { type = "half2", size = 1, fill = 60000 }`, 3e-7, []answer{
			{`{ of = "tiny", reduce = "rms" }`, 1e-25}, {`{ of = "far", reduce = "max" }`, math.Sqrt2 * 1e20}, {`{ of = "far", reduce = "rms", component = "x" }`, 1e20},
			{`{ of = "v", reduce = "max" }`, 5e-24}, {`{ of = "cancel", reduce = "sum" }`, 1e-30}, {`{ of = "half", at = 0 }`, math.Sqrt2 * 60000},
		}},
		"doubles": {`buffers.u = { type = "double", values = [1e200, 0.1] }`, 0, []answer{{`{ of = "u", reduce = "min" }`, 0.1}, {`{ of = "u", reduce = "sum" }`, 1e200}}},
		"halves":  {`buffers.u = { type = "half", size = 1000, fill = 1000 }`, 0, []answer{{`{ of = "u", reduce = "sum" }`, 1e6}}},
		"2D image": {`images.u = { format = "rgba8", values = [[[0, 1, 0, 0], [0, 0.2, 0, 0]]] }`, 1e-6, []answer{
			{`{ of = "u", reduce = "mean", component = "y" }`, 0.6}, {`{ of = "u", at = [1, 0], component = "y" }`, 0.2},
		}},
		"3D image": {`images.u = { format = "r32ui", values = [[[1, 2], [3, 4]], [[5, 4294967295], [7, 8]]] }`, 0, []answer{
			{`{ of = "u", reduce = "sum" }`, 4294967295 + 30}, {`{ of = "u", at = [0, 1, 1] }`, 7},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			scene := c.scene + "\n[probes]\n"
			names := []string{"a", "b", "c", "d", "e", "g", "h", "j", "k", "l", "m", "n", "o"}
			for i, a := range c.answers {
				scene += names[i] + " = " + a.probe + "\n"
			}
			b.render(scene, "--report report.json")
			r := b.report()
			for i, a := range c.answers {
				if got, listed := r.Probes[names[i]]; !math.IsNaN(a.want) {
					b.near(a.probe, r.probe(names[i]), a.want, c.tolerance*math.Abs(a.want))
				} else if got != nil || !listed {
					t.Errorf("%s is not null in the report", a.probe)
				}
			}
		})
	}
}

func TestProbeHistory(t *testing.T) {
	b := newBox(t)
	b.render(`dt = 0.5
		steps_per_frame = 2
		buffers.u = { type = "float", size = 1, fill = 5 }
		step = [{ fill = { buffer = "u", value = "(step - 3) ^ 2" } }]
		[probes]
		change = "p - first(p)"
		p = { of = "u", at = 0 }
		low = "lowest(p)"
		high = "highest(p)"`, "--steps 7 --probes probes.csv")
	const want = "step,time,change,p,low,high\n0,0,0,5,5,5\n2,1,-1,4,4,9\n4,2,-5,0,0,9\n6,3,-1,4,0,9\n7,3.5,4,9,0,9\n"
	if got := string(b.Read("probes.csv")); got != want {
		t.Errorf("the samples are\n%s\nwant\n%s", got, want)
	}
	b.must("render scene.toml --steps 7 --report report.json")
	b.near("the lowest sample, with no file of samples", b.report().probe("low"), 0, 0)
}

func TestTimeIsSummedInDoubles(t *testing.T) {
	b := newBox(t)
	b.render("dt = 0.1\nprobes.t = 'time'", "--steps 100000 --report report.json")
	want := 0.0
	for range 100000 {
		want += 0.1
	}
	b.near("time", b.report().probe("t"), want, 0)
}
