package ticks

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tandem/internal/ui/glyphs"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line can still give another.
	m.Run()
}

type chooser func(first, second float64, room Room) Scale

func TestLabels(t *testing.T) {
	for _, c := range []struct {
		choose        chooser
		first, second float64
		most, letters int
		want          string
	}{
		{Linear, 0, 1, 5, 5, "0 0.2 0.4 0.6 0.8 1.0"},
		{Linear, 1.2, -1.2, 5, 5, "−1.0 −0.5 0 0.5 1.0"},
		{Linear, 0, float64(float32(0.7)), 7, 5, "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7"},
		{Linear, 1000.1, 1000.3, 2, 6, "1000.1 1000.2 1000.3"},
		{Linear, 1000.1, 1000.3, 2, 5, "0.1 0.2 0.3 +1000"},
		{Linear, 1234, 1236, 4, 5, "1234 1235 1236"},
		{Linear, 0, 1.5e7, 3, 5, "0 0.5 1.0 1.5 ×10⁷"},
		{Linear, -2e-9, 2e-9, 2, 5, "−2 0 2 ×10⁻⁹"},
		{Linear, -0.004, 0.004, 2, 5, "−4 −2 0 2 4 ×10⁻³"},
		{Linear, -1.6036e-19, -1.602e-19, 4, 7, "−1.6035 −1.6030 −1.6025 −1.6020 ×10⁻¹⁹"},
		{Linear, -1.6036e-19, -1.602e-19, 4, 5, "−3.5 −3.0 −2.5 −2.0 ×10⁻²² −1.6×10⁻¹⁹"},
		{Linear, 100000000, 100000003, 3, 5, "0 1 2 3 +10⁸"},
		{Linear, 5648349, 5648351, 2, 5, "49 50 51 +5648300"},
		{Linear, 0.99999997, 0.99999999, 2, 5, "−3 −2 −1 ×10⁻⁸ +1"},
		{Linear, 1, 1.00000000000002, 2, 5, "0 1 2 ×10⁻¹⁴ +1"},
		{Linear, -math.MaxFloat64, math.MaxFloat64, 4, 5, "−1 0 1 ×10³⁰⁸"},
		{Linear, 0, 1e-323, 2, 5, "0 0.5 1.0 ×10⁻³²³"},
		{Linear, 0.3, 4.7, 1, 5, "2 4"},
		{Linear, 3, 3, 5, 5, "3"},
		{Linear, 0, 0, 5, 5, "0"},
		{Linear, -1.602e-19, -1.602e-19, 5, 5, "−1.6 ×10⁻¹⁹"},
		{Linear, 0, math.Inf(1), 5, 5, ""},
		{Linear, math.NaN(), 1, 5, 5, ""},
		{Log, 0.01, 100, 5, 5, "0.01 0.1 1 10 100"},
		{Log, 1, 100, 6, 5, "1 2 5 10 20 50 100"},
		{Log, 1e-10, 1e-8, 6, 5, "10⁻¹⁰ 10⁻⁹ 10⁻⁸"},
		{Log, 2e-10, 5e-9, 6, 5, "0.2 0.5 1 2 5 ×10⁻⁹"},
		{Log, 1e-12, 1e12, 4, 5, "10⁻¹² 10⁻⁶ 10⁰ 10⁶ 10¹²"},
		{Log, 2, 4, 2, 5, "2 3 4"},
		{Log, 7, 7, 5, 5, "7"},
		{Log, -1, 10, 5, 5, ""},
	} {
		scale := c.choose(c.first, c.second, Room{Intervals: c.most, Fits: func(tick Tick) bool { return len([]rune(tick.Label)) <= c.letters }})
		got := ""
		for _, tick := range scale.Ticks {
			got += tick.Label + " "
		}
		if got = strings.TrimSpace(got + scale.Note); got != c.want {
			t.Errorf("%v to %v in %d gives %q, want %q", c.first, c.second, c.most, got, c.want)
		}
	}
}

func TestAShortAxisIsLabelledNearItsEnds(t *testing.T) {
	scale := Linear(0.3, 4.7, Room{Intervals: 2, Apart: func(a, b Tick) bool { return b.At-a.At > 0.7 }})
	if len(scale.Ticks) != 2 || scale.Ticks[0].Label != "0.5" || scale.Ticks[1].Label != "4.5" {
		t.Errorf("the scale is %v", scale)
	}
}

// read parses a number as a reader would, exactly.
func read(t *rapid.T, text string) *big.Rat {
	pairs := []string{"−", "-"}
	for i, r := range []rune("⁻⁰¹²³⁴⁵⁶⁷⁸⁹") {
		pairs = append(pairs, string(r), "-0123456789"[i:i+1])
	}
	if at := strings.IndexAny(text, "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"); at >= 0 {
		mantissa, found := strings.CutSuffix(strings.TrimSuffix(text[:at], "10"), "×")
		if !found || mantissa == "" {
			mantissa += "1"
		}
		text = mantissa + "e" + text[at:]
	}
	v, ok := new(big.Rat).SetString(strings.NewReplacer(pairs...).Replace(text))
	if !ok {
		t.Fatalf("%q is no number", text)
	}
	return v
}

// placeOf returns where on a range the value of a label lies.
func placeOf(t *rapid.T, label, note string, first, second float64, log bool) float64 {
	v := read(t, label)
	for part := range strings.FieldsSeq(note) {
		if strings.HasPrefix(part, "×") {
			v.Mul(v, read(t, part))
		} else {
			v.Add(v, read(t, part))
		}
	}
	start, end := read(t, strconv.FormatFloat(first, 'e', -1, 64)), read(t, strconv.FormatFloat(second, 'e', -1, 64))
	if !log {
		at, _ := v.Quo(v.Sub(v, start), end.Sub(end, start)).Float64()
		return at
	}
	logOfRatio := func(v *big.Rat) float64 {
		ratio := new(big.Rat).Quo(v, start)
		if growth, _ := new(big.Rat).Sub(ratio, big.NewRat(1, 1)).Float64(); math.Abs(growth) < 0.5 {
			return math.Log1p(growth)
		}
		var mantissa big.Float
		exponent := new(big.Float).SetRat(ratio).MantExp(&mantissa)
		fraction, _ := mantissa.Float64()
		return math.Log(fraction) + float64(exponent)*math.Ln2
	}
	return logOfRatio(v) / logOfRatio(end)
}

// A reader needs two ticks for a scale. Their labels must differ, be the values at their places, and fit.
func TestEveryRangeGetsATrueScale(t *testing.T) {
	fonts := glyphs.NewShaper()
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			checkARange(t, fonts)
		}
	})
}

func checkARange(t *rapid.T, fonts *glyphs.Shaper) {
	number := func() float64 {
		exponent := rapid.OneOf(rapid.IntRange(-7, 7), rapid.IntRange(-300, 300)).Draw(t, "exponent")
		v, _ := strconv.ParseFloat(fmt.Sprintf("%.*fe%d", rapid.IntRange(0, 16).Draw(t, "decimals"), rapid.Float64Range(1, 10).Draw(t, "mantissa"), exponent), 64)
		return v
	}
	first, second := number(), number()
	if rapid.Bool().Draw(t, "close") {
		second = first * (1 + rapid.Float64Range(-0.9, 9).Draw(t, "difference")*math.Pow10(-rapid.IntRange(0, 16).Draw(t, "digit")))
	}
	if first == second {
		second = math.Nextafter(first, 0)
	}
	choose, log := chooser(Log), rapid.Bool().Draw(t, "log")
	if !log {
		signs := rapid.SampledFrom([][2]float64{{1, 1}, {-1, -1}, {-1, 1}, {1, 0}}).Draw(t, "signs")
		choose, first, second = Linear, first*signs[0], second*signs[1]
	}

	// The labels stand side by side along the axis. Lengths are multiples of their size.
	length, widest := rapid.Float64Range(16, 100).Draw(t, "length"), rapid.Float64Range(2.85, 5).Draw(t, "widest")
	room := Room{Intervals: rapid.IntRange(2, 9).Draw(t, "intervals")}
	room.Fits = func(tick Tick) bool { return fonts.Width(tick.Label) <= widest }
	room.Apart = func(a, b Tick) bool {
		return length*math.Abs(a.At-b.At) > (fonts.Width(a.Label)+fonts.Width(b.Label))/2
	}
	scale := choose(first, second, room)
	if n := len(scale.Ticks); n < 2 || n > max(room.Intervals+2, 6) {
		t.Fatalf("%v to %v in %d gives %v", first, second, room.Intervals, scale)
	}
	for i, tick := range scale.Ticks {
		if at := placeOf(t, tick.Label, scale.Note, first, second, log); !(math.Abs(at-tick.At) < 1e-6 && math.Abs(at-0.5) < 0.501) {
			t.Fatalf("%v to %v gives %v, but %s is at %v", first, second, scale, tick.Label, at)
		}
		if !room.Fits(tick) || i > 0 && (tick.Label == scale.Ticks[i-1].Label || !room.Apart(tick, scale.Ticks[i-1])) {
			t.Fatalf("%v to %v gives %v, where %s does not fit", first, second, scale, tick.Label)
		}
	}
}

func TestDigits(t *testing.T) {
	for _, c := range []struct {
		first, second float64
		want          int
	}{{0, 1.0 / 3, 4}, {100000000, 100000003, 9}, {1, 1.00000000000002, 15}, {1000.123456, 1001.123456, 6}, {2, 2, 4}, {math.NaN(), 1, 4}} {
		if got := Digits(c.first, c.second, 0.01, 4); got != c.want {
			t.Errorf("%v to %v takes %d digits, want %d", c.first, c.second, got, c.want)
		}
	}
	for v, want := range map[float64]string{1.0 / 3: "0.3333", 1.00000001: "1.00000001", 0.30000000000000004: "0.3", 9.80665: "9.807", 0.99999: "0.99999", 1e-300: "1e-300"} {
		if got := fmt.Sprintf("%.*g", SettingDigits(v, 4), v); got != want {
			t.Errorf("the setting %v is shown as %s, want %s", v, got, want)
		}
	}
}
