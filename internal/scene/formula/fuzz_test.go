package formula

import (
	"math"
	"strings"
	"testing"
)

func TestLongExpressionsAreRefused(t *testing.T) {
	deep := func(n int) string { return strings.Repeat("(", n) + "7" + strings.Repeat(")", n) }
	if got := compile(t, deep(2000)).Value(nil); got != 7 {
		t.Errorf("got %v", got)
	}
	if _, err := Compile(deep(1<<20), names{}); err == nil || !strings.Contains(err.Error(), "longer than 4096") {
		t.Errorf("got %.200v", err)
	}
}

// FuzzCompile holds that what compiles can be evaluated, and means the same in brackets.
func FuzzCompile(f *testing.F) {
	for _, text := range []string{
		"-2 ^ 2 + 7.5 % n", "n > 5 && !false ? v : [1, 2, 3]", "max(v, 2, 1e-3).y", "size(u).x / len(u)", "#ff880080", "0x1f + 1_000", "1.5f", "[v, [n]]", "ceil(é)",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain, err := Compile(text, names{})
		if err != nil {
			return
		}
		if plain.Width() < 1 || plain.Width() > 16 {
			t.Fatalf("%d components", plain.Width())
		}
		if text[0] == '#' || len(text) > maxLength-2 {
			return
		}
		wrapped := compile(t, "("+text+")")
		for i := range plain.Width() {
			if a, b := plain.At(variables(), i), wrapped.At(variables(), i); math.Float64bits(a) != math.Float64bits(b) {
				t.Errorf("component %d is %v, and %v in brackets", i, a, b)
			}
		}
	})
}
