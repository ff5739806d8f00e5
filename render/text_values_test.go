package render

import (
	"math"
	"testing"

	"tandem/internal/scene/formula"
)

func TestACaptionWritesEachNumberReadably(t *testing.T) {
	probe := formula.Slots(0, 1, formula.Probe)
	for _, c := range []struct {
		value  *formula.Formula
		v      float64
		format string
		want   string
	}{
		{probe, 0, "", "0"},
		{probe, 1.0 / 3, "", "0.3333"},
		{probe, -0.00012344, "", "−0.0001234"},
		{probe, 1000000, "", "1000000"},
		{probe, 123456789, "", "123456789"},
		{probe, 101325.002, "", "101325"},
		{probe, 9999.7, "", "10000"},
		{probe, 252480000000000, "", "2.5248×10¹⁴"},
		{probe, float64(float32(1e16)), "", "1×10¹⁶"},
		{probe, -9.64e-22, "", "−9.64×10⁻²²"},
		{probe, math.NaN(), "", "NaN"},
		{probe, 9.64e-22, "%.2e", "9.64e−22"},
		{probe, 9.64e22, "%+.2g", "+9.6e22"},
		{probe.Integers(), 252480000000000, "", "252480000000000"},
		{formula.Float(1e16), 0, "", "1×10¹⁶"},
		{formula.Float(123456789012), 0, "", "123456789012"},
		{formula.Float(1.00000001), 0, "", "1.00000001"},
		{formula.Int(1<<53 + 1), 0, "%+.0f", "+9007199254740993"},
		{formula.Int(-3), 0, "%+.0f", "−3"},
	} {
		if got := (piece{value: c.value, format: c.format}).evaluate(formula.Vars{c.v}); got != c.want {
			t.Errorf("a caption has %q, want %q", got, c.want)
		}
	}
}

func TestAFormatIsToldFromAConditional(t *testing.T) {
	for text, want := range map[string]string{"a": "", "a:.3E": ".3E", "a ? b:d": "", "a ? 1 : 2:+d": "+d"} {
		if _, format, _ := cutFormat(text); format != want {
			t.Errorf("{%s} has the format %q, want %q", text, format, want)
		}
	}
}
