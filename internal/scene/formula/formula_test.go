package formula

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// names has n = 10, v = (1, 2, 3), and "in", which is a keyword elsewhere.
type names struct{}

func variables() Vars { return Vars{10, 1, 2, 3} }

func (names) Value(name string) (*Formula, error) {
	switch name {
	case "n", "in":
		return Slots(0, 1, Clock), nil
	case "v":
		return Slots(1, 3, Mouse), nil
	}
	if f, ok := Constant(name); ok {
		return f, nil
	}
	return nil, fmt.Errorf("unknown %s", name)
}

func (names) About(function, name string) (*Formula, error) {
	return Const(float64(len(function)), float64(len(name))), nil
}

func (names) Element(string, *Formula) (*Formula, error) { return Const(0), nil }

func compile(t *testing.T, text string) *Formula {
	t.Helper()
	f, err := Compile(text, names{})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return f
}

func TestKnownAnswers(t *testing.T) {
	for text, want := range map[string][]float64{
		"1 + 2 * 3": {7}, "(1 + 2) * 3": {9}, "7 / 2": {3.5}, "8 / 4 / 2": {1}, "1 - 2 - 3": {-4}, "7.5 % 2": {1.5}, "-7 % 3": {-1},
		"2 ^ 3 ^ 2": {512}, "-2 ^ 2": {-4}, "2 ^ -1": {0.5}, "2 * -3": {-6}, "1e-3": {0.001}, ".5": {0.5}, "2.": {2}, "007": {7}, "0xff": {255}, "0x1f": {31}, "1_000": {1000},
		"n < 10": {0}, "n <= 10": {1}, "n > 9": {1}, "n >= 11": {0}, "n == 10": {1}, "n != 10": {0}, "1 || 0 && 0": {1}, "!n": {0}, "!0 + 1": {2}, "true + true": {2},
		"n > 5 ? 1 : 2": {1}, "0 ? 1 : 0 ? 2 : 3": {3}, "n % 2 == 0 && !false": {1}, "in + 1": {11}, " n\n* 2 ": {20},
		"abs(-2)": {2}, "min(3, 1, 2)": {1}, "max(v, 2)": {2, 2, 3}, "floor(-1.5)": {-2}, "ceil(n / 16)": {1}, "round(2.5)": {3}, "round(-2.5)": {-3},
		"sqrt(16)": {4}, "exp(0)": {1}, "log(1)": {0}, "log2(1024)": {10}, "sin(pi / 2)": {1}, "cos(pi)": {-1}, "1 / 0": {math.Inf(1)},
		"v.y": {2}, "v * 2 + v": {3, 6, 9}, "[v, n]": {1, 2, 3, 10}, "(v + 1).z": {4}, "size(abc).y": {3}, "highest(p).x": {7},
		"!0 * 0.25": {0.25}, "!3 % 3": {0}, "0 > 0 == 3 < 0": {1}, "2 * 1.e-3": {0.002}, "1 ?.5 : 1": {0.5}, "(3 > 2) > 1": {0}, "n--1": {11},
		"2 ^ -1 * 3": {1.5}, "!2 ^ 0": {0}, "0b101": {5}, "[1, 2,]": {1, 2}, "1 / -0": {math.Inf(1)}, "1 / -0.0": {math.Inf(-1)},
		"#ff0033": {1, 0, 0.2, 1}, "#00000033": {0, 0, 0, 0.2},
	} {
		f := compile(t, text)
		got := make([]float64, f.Width())
		for i := range got {
			got[i] = f.At(variables(), i)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"": "unexpected end", "1 +": "unexpected end", "(1": "unexpected end", "1 2": `unexpected "2"`, "2 ** 3": `"**" has no meaning`,
		"7 // 2": `"//"`, "1..3": `"1..3" is no number`, "n ?? 1": `"??"`, "n ?: 1": `"?:"`, "n | abs()": `"|"`, "n & 1": "&", "'a'": `"'"`, "n; 1": `";"`, "n and 1": `"and"`, "n = 1": `"="`,
		"0.5f": "Write 0.5.", "2 * 1e3F": "Write 1e3.", "tan(1)": `no function "tan"`, "sqrt(1, 2)": "one value", "min(1)": "two or more", "len(1)": "one name",
		"v.w": "no .w", "v.xy": "a component is", "v[0]": "a component is", "v + [1, 2]": "mixes vectors", "[]": "1 to 16", "#12345": "not a colour",
		"n ** 2": "as a^b", "pow(n, 2)": "Write pow(a, b) as a^b", "mean(p)": "Over time", "erf(1)": "Expressions have",
		"1u": "Write 1.", "0xFFul": "Write 0xFF.", "1.f": "Write 1..", "010": "Write 010 as 10", "2n": "as in 2 * n", "--n": `"--"`, "1 << 2": `"<<"`,
		"1e999": "does not fit", "1e-999": "does not fit", "0 < n < 1": "a < b && b < c", "1 >= n + 1 > 0": "cannot be chained", "~n": `"~"`,
		"p + q": "unknown p\nunknown q",
	} {
		if _, err := Compile(text, names{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestFormulaKnowsWhatItNeedsAndHowItIsWritten(t *testing.T) {
	if got := compile(t, "1 ? n : v.x").Needs; got != Clock|Mouse {
		t.Errorf("it needs %b", got)
	}
	for text, want := range map[string]bool{"2": false, "2.0": true, "4 / 2": false, "2 * pi": true, "floor(2.5)": false, "1.5 > 1": false} {
		if got := compile(t, text).Real; got != want {
			t.Errorf("%q is real: %v", text, got)
		}
	}
}

func TestIntegersAreExact(t *testing.T) {
	for text, want := range map[string]string{
		"-9007199254740993": "-9007199254740993", "0x9E3779B97F4A7C15": "11400714819323198485", "2^63 - 1": "9223372036854775807",
		"3^40": "12157665459056928801", "[1.5, 2^53 + 1].y": "9007199254740993", "abs(-2^53 - 1)": "9007199254740993",
		"max(2^53, 2^53 + 1)": "9007199254740993", "min(2^53 + 1, 2^54)": "9007199254740993", "floor(2^53 + 1)": "9007199254740993",
		"floor(3.5) * 3002399751580331": "9007199254740993", "(2^64 - 1) * (2^64 - 3) % 2^64": "3",
		"2^53 + 1.0": "9007199254740992", "(2^53 + 1) / 1": "9007199254740992", "3^200 % 7": "NaN", "5 % 0": "NaN", "10^400": "+Inf",
	} {
		if got := compile(t, text).Number(nil, 0).String(); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestNumbersHoldNoNames(t *testing.T) {
	if got := Names("1.e-3 * n + 1.f - 0x1p-2 * size(u_2).x"); !slices.Equal(got, []string{"n", "size", "u_2", "x"}) {
		t.Errorf("got %q", got)
	}
}

func TestCount(t *testing.T) {
	if n, err := Const(3).Count(nil, 3, "it"); n != 3 || err != nil {
		t.Errorf("3 counts as %d, %v", n, err)
	}
	for _, v := range []float64{0, -1, 1.5, math.NaN(), math.Inf(1), 1e30} {
		if _, err := Const(v).Count(nil, 1, "it"); err == nil {
			t.Errorf("%v counts", v)
		}
	}
}

func TestEvaluationAllocatesNothing(t *testing.T) {
	f, vars := compile(t, "n > 1 && floor(n) * 3 % 2 == 0 ? max(v.x, sqrt(n)) : 0"), variables()
	if n := testing.AllocsPerRun(10, func() { f.Value(vars) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSubstitutesGiveWhatTheyStandFor(t *testing.T) {
	const a, b, c = 0.75, 0.5, 0.625
	want := map[string]float64{
		"pow": math.Pow(a, b), "fabs": a, "fmod": 0.25, "mod": 0.25, "int": 0, "sign": 1, "clamp": c, "mix": a*(1-c) + b*c,
		"ln": math.Log(a), "log10": math.Log10(a), "tan": math.Tan(a), "sech": 2 / (math.Exp(a) + math.Exp(-a)),
		"radians": 0.013089969389957471, "degrees": 42.97183463481174, "hypot": math.Hypot(a, b), "length": math.Sqrt(14),
	}
	numbers := map[string]string{"a": "0.75", "b": "0.5", "c": "0.625"}
	for call, substitute := range substitutes {
		text := tokens.ReplaceAllStringFunc(substitute, func(w string) string { return cmp.Or(numbers[w], w) })
		if got := compile(t, text).Value(variables()); !(math.Abs(got-want[Names(call)[0]]) <= 1e-12) {
			t.Errorf("%s as %s is %v", call, text, got)
		}
	}
}
