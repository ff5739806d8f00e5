package elem

import (
	"encoding/hex"
	"math"
	"testing"
)

func TestBytes(t *testing.T) {
	for _, c := range []struct {
		scalar Scalar
		value  float64
		want   string
	}{
		{Char, -128, "80"}, {UChar, 255, "ff"}, {Short, -2, "feff"}, {UShort, 258, "0201"}, {Int, math.MinInt32, "00000080"}, {UInt, math.MaxUint32, "ffffffff"},
		{Long, math.MinInt64, "0000000000000080"}, {ULong, 1 << 63, "0000000000000080"},
		{Half, 65504, "ff7b"}, {Half, -2, "00c0"}, {Float, 1, "0000803f"}, {Float, math.Inf(-1), "000080ff"}, {Double, 0.1, "9a9999999999b93f"},
	} {
		got := make([]byte, c.scalar.Size())
		if err := c.scalar.Put(got, c.value); err != nil || hex.EncodeToString(got) != c.want || c.scalar.Get(got) != c.value {
			t.Errorf("%s %v is %x (%v), and reads as %v; want %s", c.scalar, c.value, got, err, c.scalar.Get(got), c.want)
		}
	}
}

func TestFractionsAndOverflowsAreRefused(t *testing.T) {
	for scalar, values := range map[Scalar][]float64{
		Char: {128, -129}, UChar: {256, -1}, Short: {32768}, UShort: {65536}, Int: {1 << 31, 0.5, math.NaN(), math.Inf(1)}, UInt: {1 << 32, -1},
		Long: {1 << 63}, ULong: {1 << 64, -1}, Half: {65520}, Float: {1e39},
	} {
		for _, v := range values {
			if scalar.Put(make([]byte, 8), v) == nil {
				t.Errorf("%v went into %s", v, scalar)
			}
		}
	}
	got := make([]byte, 8)
	if err := ULong.PutInt(got, math.MaxInt64); err != nil || hex.EncodeToString(got) != "ffffffffffffff7f" || ULong.PutInt(got, -1) == nil || Int.PutInt(got, 1<<60) == nil {
		t.Errorf("PutInt gave %x (%v), or took what does not fit", got, err)
	}
}

func TestTypeNames(t *testing.T) {
	for name, size := range map[string]int{"float": 4, "float3": 16, "uchar3": 4, "half2": 4, "double16": 128, "unsigned int": 4, "float1": 0, "float5": 0, "bool": 0, "": 0} {
		if got, ok := Parse(name); ok != (size != 0) || got.Size() != size {
			t.Errorf("%q is %+v (%v), want %d bytes", name, got, ok, size)
		}
	}
}

func TestFormats(t *testing.T) {
	for name, want := range map[string][2]float64{"rgba8": {4, 255}, "r16": {2, 65535}, "rg16f": {4, 1}, "r8ui": {1, 1}, "rgba32f": {16, 1}} {
		if f, ok := ParseFormat(name); !ok || [2]float64{float64(f.Type.Size()), f.Unit()} != want {
			t.Errorf("%s is %+v, want bytes and unit %v", name, f, want)
		}
	}
	if _, ok := ParseFormat("rgb8"); ok {
		t.Error("there is a format of three channels")
	}
}
