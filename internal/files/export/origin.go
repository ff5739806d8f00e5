package export

import (
	"math"
	"math/big"
	"sort"
	"strconv"

	"tandem/internal/elem"
	"tandem/internal/files/data"
)

// reach says what a format can write a recentred field as, beside doubles.
type reach int

const (
	onlyDoubles reach = iota
	longIntegers
	anyDigits
)

// withOrigins returns the set with the type chosen in which each recentred field is written.
// It refuses a field whose digits the format would lose.
func withOrigins(s Set, format reach) (Set, error) {
	fields := make([]Field, len(s.Fields))
	for i, f := range s.Fields {
		f.shiftedType = elem.Double
		isInteger := !f.Type.Scalar.Real() && f.Unit <= 1
		if f.shifted() && (isInteger || f.Origin.Fine) {
			doubles, integers := f.exactTypes()
			switch {
			case integers != "" && format >= longIntegers && (isInteger || !doubles):
				f.shiftedType = integers
			case doubles || !f.Origin.Fine && integers == "":
			case format == anyDigits:
				f.allDigits = true
			default:
				return s, refuse("%s cannot be saved in this format: with its origin %s added back, it has more digits than a double", f.Name, data.List(f.Origin.At)).
					Try("Save it as .csv, which keeps them. Or copy it to another buffer in a kernel, and save that without the origin.")
			}
		}
		fields[i] = f
	}
	s.Fields = fields
	return s, nil
}

// exactTypes reports whether doubles hold all the field's values with the origin added back, and
// returns the type of 64-bit integer that does, if any.
func (f Field) exactTypes() (doubles bool, integers elem.Scalar) {
	doubles = true
	long, ulong := true, true
	var room [8]byte
	for _, a := range arraysOf([]Field{f}) {
		for _, c := range a.columns {
			largest, lost := 0.0, 0.0
			for i := range f.count() {
				src := c.from[i*c.stride:]
				n := c.exact(src)
				if size := math.Abs(c.scalar.Get(src)); size < math.Inf(1) {
					largest, lost = max(largest, size), max(lost, math.Abs(n[1]))
				}
				whole := n.IsWhole() && n[1] == math.Trunc(n[1])
				long = long && whole && elem.Long.PutNumber(room[:], n) == nil
				ulong = ulong && whole && elem.ULong.PutNumber(room[:], n) == nil
			}
			// A float has more digits near zero than elsewhere, which the file need not keep.
			doubles = doubles && (lost == 0 || c.scalar == elem.Float && lost <= largest*0x1p-25)
		}
	}
	switch {
	case ulong && (!long || f.Type.Scalar == elem.ULong):
		return doubles, elem.ULong
	case long:
		return doubles, elem.Long
	}
	return doubles, ""
}

// exact returns a stored value with the origin added back, without rounding.
func (c column) exact(src []byte) elem.Number {
	n := c.scalar.GetNumber(src)
	n[0] /= c.unit
	return data.Sum(n, c.origin)
}

// ShiftedText writes a stored value plus an origin, with the fewest decimals that give the same
// stored value when the origin is subtracted again. Unless fine is set, the text is read as a double for that.
func ShiftedText(stored elem.Number, t elem.Scalar, origin elem.Number, fine bool) string {
	v := stored.Float()
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	from := rational(origin)
	sum := new(big.Rat).Add(rational(stored), from)
	same := func(d float64) bool { return d == v || t != elem.Double && float64(float32(d)) == v }
	comesBack := func(decimals int) bool {
		back, _ := new(big.Rat).SetString(sum.FloatString(decimals)) // It reads its own text.
		if asDouble, _ := back.Float64(); !fine && t.Real() && same(asDouble-origin[0]-origin[1]) {
			return true
		}
		difference, _ := back.Sub(back, from).Float64()
		return same(difference)
	}
	// So many decimals give the stored value 17 digits, or the origin if that value is zero.
	size := math.Abs(v)
	if size == 0 {
		size = math.Abs(origin.Float()) / 1e3
	}
	most := max(0, 17-int(math.Floor(math.Log10(max(size, 1e-320)))))
	return sum.FloatString(sort.Search(most, comesBack))
}

func rational(n elem.Number) *big.Rat {
	sum := new(big.Rat)
	for _, term := range n {
		sum.Add(sum, new(big.Rat).SetFloat64(term))
	}
	return sum
}
