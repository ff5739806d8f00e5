//go:build linux

package format

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/standin"
)

// batch is one scene of many cases, since a process costs more than all of them.
type batch struct {
	box
	*rand.Rand
	buffers, passes, flags strings.Builder
	names                  int
	checks                 []func()
}

func newBatch(t *testing.T) *batch { return &batch{box: newBox(t), Rand: rand.New(rand.NewPCG(7, 11))} }

// devices are the machine's own, and two that get the kernels of GPUs. In small groups, short buffers
// have as many tiles and levels as long ones have on a real GPU.
var devices = map[string][]standin.Fault{"own": nil, "gpu": {standin.GPU}, "nvidia": {standin.NVIDIA, standin.GroupsStop(16)}}

func onEachDevice(t *testing.T, test func(*batch)) {
	onDevices(t, test, "own", "gpu", "nvidia")
}

func onDevices(t *testing.T, test func(*batch), names ...string) {
	t.Parallel()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			b := newBatch(t)
			if faults := devices[name]; faults != nil {
				standin.Use(t, b, faults...)
				b.Setenv("POCL_MAX_PTHREAD_COUNT", "1") // On a busy machine, groups that wait for each other would crawl.
			}
			test(b)
		})
	}
}

// lengths are those at the edges of runs, tiles and spans on either kind of device, and some at random.
func (b *batch) lengths() []int {
	return []int{1, 2, 2047, 2048, 2049, 3073, 5121, 6144, 8191, 8192, 8193, 1 + b.IntN(500), 1 + b.IntN(50000), 131073 + b.IntN(50000)}
}

// given declares a buffer that starts as values, and is saved at the end.
func given[T any](b *batch, kind string, width int, values []T) (name string) {
	b.names++
	name = fmt.Sprint("b", b.names)
	code := map[string]string{"uchar": "u1", "int": "i4", "uint": "u4", "long": "i8", "ulong": "u8", "float": "f4", "double": "f8"}[kind]
	shape := fmt.Sprint(len(values) / width)
	if width > 1 {
		kind, shape = fmt.Sprint(kind, width), fmt.Sprint(shape, ", ", width)
	}
	b.WriteTyped(name+".npy", code, shape, values)
	fmt.Fprintf(&b.buffers, "%s = { type = %q, size = %d, file = '%[1]s.npy', watch = false }\n", name, kind, len(values)/width)
	fmt.Fprintf(&b.flags, " --save %s=out/%[1]s.npy", name)
	return name
}

func (b *batch) pass(format string, args ...any) {
	fmt.Fprintf(&b.passes, "[[step]]\n"+format+"\n", args...)
}

// expect has the buffer end as exactly these values.
func (b *batch) expect(name, what string, values any) {
	b.checks = append(b.checks, func() {
		if want, _ := binary.Append(nil, binary.LittleEndian, values); !bytes.Equal(b.Array("out/"+name+".npy").Raw, want) {
			b.t.Errorf("%s: %s differs from Go's", what, name)
		}
	})
}

func (b *batch) run(head string, steps int) {
	b.render(head+"[buffers]\n"+b.buffers.String()+b.passes.String(), fmt.Sprint("--steps ", steps, b.flags.String()))
	for _, check := range b.checks {
		check()
	}
}

func generate[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

func sorts[T cmp.Ordered](b *batch, kind, bits string, next func() T, rank func(T) T) {
	for _, n := range b.lengths() {
		keys, order, pairs := generate(n, next), make([]uint32, n), generate(2*n, b.Float32)
		for i := range order {
			order[i] = uint32(i)
		}
		k, o, p := given(b, kind, 1, keys), given(b, "uint", 1, order), given(b, "float", 2, pairs)
		b.pass("sort = { keys = %q, values = [%q, %q]%s }", k, o, p, bits)
		// Values of one word take another way, since they move with the keys.
		carriers, carried := given(b, kind, 1, keys), given(b, "float", 1, pairs[:n])
		b.pass("sort = { keys = %q, values = %q%s }", carriers, carried, bits)
		slices.SortStableFunc(order, func(i, j uint32) int { return cmp.Compare(rank(keys[i]), rank(keys[j])) })
		var wantKeys []T
		var wantPairs, wantCarried []float32
		for _, i := range order {
			wantKeys, wantPairs = append(wantKeys, keys[i]), append(wantPairs, pairs[2*i:][:2]...)
			wantCarried = append(wantCarried, pairs[i])
		}
		what := fmt.Sprintf("%d of %s%s", n, kind, bits)
		b.expect(k, what, wantKeys)
		b.expect(o, what, order)
		b.expect(p, what, wantPairs)
		b.expect(carriers, what, wantKeys)
		b.expect(carried, what, wantCarried)
	}
}

func same[T any](v T) T { return v }

func TestSortIsStableAtAnyLength(t *testing.T) {
	t.Parallel()
	for name, addCases := range map[string]func(*batch){
		"uint": func(b *batch) { sorts(b, "uint", "", func() uint32 { return b.Uint32() >> b.IntN(32) }, same) },
		"17 bits": func(b *batch) {
			sorts(b, "uint", ", bits = 17", b.Uint32, func(k uint32) uint32 { return k % (1 << 17) })
		},
		"54 bits": func(b *batch) {
			sorts(b, "ulong", ", bits = 54", b.Uint64, func(k uint64) uint64 { return k % (1 << 54) })
		},
		"long": func(b *batch) { sorts(b, "long", "", func() int64 { return int64(b.Uint64()) >> b.IntN(64) }, same) },
		// These have infinities too.
		"float": func(b *batch) {
			sorts(b, "float", "", func() float32 { return float32(math.Sinh(30 * b.NormFloat64())) }, same)
		},
		// The largest key is also what a GPU fills up its last tile with.
		"largest int": func(b *batch) { sorts(b, "int", "", func() int32 { return math.MaxInt32 - b.Int32N(8)/7 }, same) },
		"few":         sortsOfAFewKeys,
	} {
		test := func(b *batch) {
			addCases(b)
			b.run("", 1)
		}
		// PoCL takes long to compile a GPU's sort for each type of key, so only one GPU is played.
		t.Run(name, func(t *testing.T) { onDevices(t, test, "own", "gpu") })
	}
}

func sortsOfAFewKeys(b *batch) {
	alone := given(b, "int", 1, []int32{3, -1, math.MinInt32, 0, math.MaxInt32})
	b.pass("sort.keys = %q", alone)
	b.expect(alone, "keys alone", []int32{math.MinInt32, -1, 0, 3, math.MaxInt32})
	// These values are one word each, but two of them go with a key.
	b.WriteTyped("planes.npy", "u4", "2, 3", []uint32{10, 20, 30, 11, 21, 31})
	b.buffers.WriteString("planes = { type = 'uint', size = 3, planes = 2, file = 'planes.npy' }\n")
	b.flags.WriteString(" --save planes=out/planes.npy")
	b.pass("sort = { keys = %q, values = 'planes' }", given(b, "uint", 1, []uint32{9, 4, 7}))
	b.expect("planes", "two planes", []uint32{20, 30, 10, 21, 31, 11})
}

func TestScanAtAnyLength(t *testing.T) { onEachDevice(t, scanAtAnyLength) }

func scanAtAnyLength(b *batch) {
	for _, n := range b.lengths() {
		flags, signed := generate(n, func() uint8 { return uint8(b.Uint32()) }), generate(n, func() int64 { return b.Int64N(1<<44) - 1<<43 })
		quarters := generate(n, func() float32 { return float32(b.IntN(9)) / 4 }) // whose sums are exact in any order
		offsets, running, before := make([]uint32, n+1), slices.Clone(signed), make([]float32, n)
		into, own, floats := given(b, "uint", 1, offsets), given(b, "long", 1, signed), given(b, "float", 1, quarters)
		b.pass("scan = { of = %q, into = %q }", given(b, "uchar", 1, flags), into)
		b.pass("scan = { of = %q, into = %[1]q, inclusive = true }", own)
		b.pass("scan = { of = %q, into = %[1]q }", floats)
		for i := range n {
			offsets[i+1] = offsets[i] + uint32(flags[i])
			if i > 0 {
				running[i], before[i] = running[i]+running[i-1], before[i-1]+quarters[i-1]
			}
		}
		b.expect(into, fmt.Sprint(n, " flags"), offsets)
		b.expect(own, fmt.Sprint(n, " longs"), running)
		b.expect(floats, fmt.Sprint(n, " floats"), before)
	}
	b.run("", 1)
}

// The groups of a GPU finish in another order each time, which must not show in the sums' rounding.
func TestLongScansOfFloatsRepeat(t *testing.T) { onEachDevice(t, longScansOfFloatsRepeat) }

func longScansOfFloatsRepeat(b *batch) {
	terms := generate(2_200_003, b.Float32)
	of := given(b, "float", 1, terms)
	first, again, doubles := given(b, "float", 1, terms), given(b, "float", 1, terms), given(b, "double", 1, make([]float64, len(terms)))
	for _, into := range []string{first, again, doubles} {
		b.pass("scan = { of = %q, into = %q, inclusive = true }", of, into)
	}
	b.run("", 1)
	sums := b.Array("out/" + first + ".npy")
	if !bytes.Equal(sums.Raw, b.Array("out/"+again+".npy").Raw) {
		b.t.Error("two scans of the same floats differ")
	}
	exact := 0.0 // The terms are multiples of 2^-24, so a double holds their sums.
	for i, wide := range b.Array("out/" + doubles + ".npy").Values {
		exact += float64(terms[i])
		if wide != exact || !(math.Abs(sums.Values[i]-exact) <= 1e-5*exact) {
			b.t.Fatalf("sum %d is %v as a float and %v as a double, want %v", i, sums.Values[i], wide, exact)
		}
	}
}

func TestReduceAtAnyLength(t *testing.T) { onEachDevice(t, reduceAtAnyLength) }

func reduceAtAnyLength(b *batch) {
	for _, n := range b.lengths() {
		counts, points := generate(n, b.Uint32), generate(2*n, func() float32 { return 1 + b.Float32() })
		var total uint64
		var sum, squares float64
		low := []float32{2, 2}
		for i, count := range counts {
			x, y := float64(points[2*i]), float64(points[2*i+1])
			total, sum, squares = total+uint64(count), sum+y, squares+x*x+y*y
			low[0], low[1] = min(low[0], points[2*i]), min(low[1], points[2*i+1])
		}
		c, p := given(b, "uint", 1, counts), given(b, "float", 2, points)
		exact := func(of, by, into string, want any) {
			b.pass("reduce = { of = %q, by = %q, into = %q }", of, by, into)
			b.expect(into, fmt.Sprint(by, " of ", n), want)
		}
		exact(c, "sum", given(b, "ulong", 1, []uint64{0}), total)
		exact(c, "max", given(b, "uint", 1, []uint32{0}), slices.Max(counts))
		exact(p, "min", given(b, "float", 2, []float32{0, 0}), low)
		fours, totals := generate(4*n, b.Uint32), make([]uint64, 4)
		into := given(b, "ulong", 4, totals)
		for i, v := range fours {
			totals[i%4] += uint64(v)
		}
		exact(given(b, "uint", 4, fours), "sum", into, totals)
		mean, rms := given(b, "float", 1, []float32{0}), given(b, "float", 1, []float32{0})
		b.pass("reduce = { of = %q, by = 'mean', component = 'y', into = %q }", p, mean)
		b.pass("reduce = { of = %q, by = 'rms', into = %q }", p, rms)
		b.checks = append(b.checks, func() {
			b.near("the mean", b.Array("out/" + mean + ".npy").Values[0], sum/float64(n), 1e-6)
			b.near("the rms", b.Array("out/" + rms + ".npy").Values[0], math.Sqrt(squares/float64(n)), 1e-6)
		})
	}
	b.run("", 1)
}

// A GPU first sums up a whole tile as if all its values were ordinary.
func TestReduceNoticesOneOddValue(t *testing.T) { onEachDevice(t, reduceNoticesOneOddValue) }

func reduceNoticesOneOddValue(b *batch) {
	const n, large = 1 << 14, 0x1p127
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		odd  []float64
		want map[string]float64
	}{
		{[]float64{nan}, map[string]float64{"mean": nan, "min": nan, "max": nan, "rms": nan}},
		{[]float64{inf, -inf}, map[string]float64{"mean": nan, "min": -inf, "max": inf, "rms": inf}},
		{[]float64{large, large, large, large}, map[string]float64{"mean": large / (n / 4), "min": 1, "max": large, "rms": large / 64}},
	} {
		values := generate(n, func() float32 { return 1 })
		for i, v := range c.odd {
			values[777+256*i] = float32(v) // One work-item gets them all.
		}
		of := given(b, "float", 1, values)
		for by, want := range c.want {
			into := given(b, "float", 1, []float32{0})
			b.pass("reduce = { of = %q, by = %q, into = %q }", of, by, into)
			b.checks = append(b.checks, func() {
				got := b.Array("out/" + into + ".npy").Values[0]
				if cmp.Compare(got, want) != 0 && !(math.Abs(got/want-1) < 1e-6) {
					b.t.Errorf("the %s of ones and %v is %v, want %v", by, c.odd, got, want)
				}
			})
		}
	}
	b.run("", 1)
}

// Coordinates are sixteenths, so that a distance is the same here and on the device.
func TestGridFindsWhatBruteForceFinds(t *testing.T) { onEachDevice(t, gridFindsWhatBruteForceFinds) }

func gridFindsWhatBruteForceFinds(b *batch) {
	for i, c := range []struct {
		n, side, period int
		flat            bool
		cells           string
	}{
		{n: 1, side: 1}, {n: 2, side: 1}, {n: 300, side: 1}, {n: 3001, side: 12}, {n: 997, side: 4000},
		{n: 1500, side: 30, flat: true, cells: ", cells = [7, 3]"},
		{n: 2500, side: 9, period: 9, cells: ", cells = [9, 9, 9]"},
	} {
		pos := generate(4*c.n, func() float32 { return float32(b.IntN(16*c.side)-8*c.side) / 16 })
		want := make([]uint32, 2*c.n)
		for k := 0; c.flat && k < c.n; k++ {
			pos[4*k+2] = 0
		}
		if c.n > 2 {
			pos[4], pos[9] = float32(math.NaN()), float32(math.Inf(1))
		}
		for p := range c.n {
			for q := range c.n {
				var r2 float64
				for axis := range 3 {
					d := float64(pos[4*p+axis] - pos[4*q+axis])
					if c.period > 0 {
						d = math.Remainder(d, float64(c.period))
					}
					r2 += d * d
				}
				if r2 < 1 {
					want[2*p], want[2*p+1] = want[2*p]+1, want[2*p+1]+uint32(q*q)
				}
			}
		}
		p, found, bySlot := given(b, "float", 4, pos), given(b, "uint", 2, make([]uint32, 2*c.n)), given(b, "uint", 2, make([]uint32, 2*c.n))
		b.pass("grid = { position = %q, radius = 1, into = 'g%d'%s }", p, i, c.cells)
		b.pass("kernel = 'neighbours'\nover = %q\nargs = [%[1]q, 'g%d', %q, %q, %d]", p, i, found, bySlot, c.period)
		b.expect(found, fmt.Sprintf("%+v", c), want)
		b.expect(bySlot, fmt.Sprintf("%+v", c), want)
	}
	// All of the third case's particles are in a few cells, where threads race for their turns.
	b.flags.WriteString(" --save g2=grid.npy")
	b.run(using("neighbours.cl"), 2)
	grid := b.Array("grid.npy").Values
	cells := int(grid[0] * grid[1] * grid[2])
	for cell, starts := 0, grid[4:]; cell < cells; cell++ {
		if members := starts[cells+1:][int(starts[cell]):int(starts[cell+1])]; !slices.IsSorted(members) {
			b.t.Errorf("cell %d has %v", cell, members)
		}
	}
}

func TestBlocksInDeriveRunWhenNeeded(t *testing.T) {
	b := newBox(t)
	b.render(`
derive = [{ copy = ["u", "ranked"] }, { sort.keys = "ranked" }, { scan = { of = "ranked", into = "sums" } }]
[buffers]
u = { type = "int", values = [3, 1, 2] }
ranked = { type = "int", size = 3 }
sums = { type = "int", size = 4 }`, "--save sums=sums.npy")
	b.holds("sums.npy", 0, 1, 3, 6)
}

func TestWrongBlocksAndBrokenRequirements(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", `step = [
  { sort = { keys = "pos" } },
  { sort = { keys = "u", values = "one", bits = 4 } },
  { scan = { of = "u", into = "one" } },
  { reduce = { of = "u", by = "sum", into = "one" } },
  { grid = { position = "u", radius = 0, into = "pos" } },
  { grid = { position = "pos", radius = 1, into = "g", cells = 5 } },
  { sort = 3 },
]
require = [{ that = "rate * n < 1", why = "It is unstable." }, { that = "sqrt(-n)", why = "Not a number." }, { that = "n > 0", why = "Met." }]
params = { rate = 0.25, n = 4 }
[buffers]
u = { type = "float", size = 5 }
pos = { type = "float4", size = 5 }
one = { type = "int", size = 1 }`)
	r := b.fails(2, "check scene.toml", ":2: pos is a float4 buffer", ":3: one, an int buffer of 1, does not go with u", ":3: u cannot be sorted by its lowest 4 bits",
		":4: cannot scan u", ":5: one cannot hold the fractions", ":6: u is a float buffer", ":6: the radius is 0", `:6: "pos" is already the name`, ":7: a grid cannot have [5] cells", ":8: ",
		":10: the scene requires rate * n < 1, but rate is 0.25 and n is 4", "It is unstable.", "Not a number.")
	if strings.Contains(r.Stderr, "Met.") {
		t.Error("a requirement that holds was reported")
	}
}
