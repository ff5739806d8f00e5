package hdf5

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// unpacking turns stored numbers into the values that the CF conventions say they stand for.
type unpacking struct {
	stored, result elem.Scalar
	missing        []uint64 // Numbers with these bits become NaN.
	low, high      float64  // So do numbers outside this range.
	isScaled       bool
	scale, offset  float64
	malformed      string // This names an attribute that should be one number and is not.
}

func asStored(scalar elem.Scalar) unpacking {
	return unpacking{stored: scalar, result: scalar, low: math.Inf(-1), high: math.Inf(1)}
}

// unpackingOf goes by the attributes alone, so integers that may be missing become floats even if none is.
func unpackingOf(declared elem.Scalar, a attributes) unpacking {
	u := asStored(declared)
	if strings.EqualFold(a["_Unsigned"].text, "true") && !declared.Real() && !declared.Unsigned() {
		u = asStored("u" + declared)
	}
	for _, number := range slices.Concat(a["_FillValue"].numbers, a["missing_value"].numbers) {
		u.addMissing(declared, number)
	}

	fitsFloat := declared.Size() <= 2 || declared == elem.Float
	factor := func(name string, otherwise float64) float64 {
		if !a.has(name) {
			return otherwise
		}
		if len(a[name].numbers) != 1 {
			u.malformed = name
			return otherwise
		}
		u.isScaled = true
		fitsFloat = fitsFloat && a[name].scalar == elem.Float
		return a[name].numbers[0].Float()
	}
	u.scale = factor("scale_factor", 1)
	u.offset = factor("add_offset", 0)

	// A valid range, or the default that netCDF puts where nothing was written, is no reason to turn integers into floats.
	if declared.Real() || u.changesValues() {
		if fill, has := defaultFill(declared); has && !a.has("_FillValue") {
			u.addMissing(declared, fill)
		}
		u.setValidRange(declared, a)
	}
	if u.changesValues() {
		u.result = elem.Double
		if fitsFloat {
			u.result = elem.Float
		}
	}
	return u
}

func (u *unpacking) changesValues() bool { return u.isScaled || len(u.missing) > 0 || u.hasRange() }

func (u *unpacking) hasRange() bool { return !math.IsInf(u.low, -1) || !math.IsInf(u.high, 1) }

// setValidRange ignores a limit that is not of the stored numbers: some files give theirs for the scaled values.
func (u *unpacking) setValidRange(declared elem.Scalar, a attributes) {
	limit := func(from attribute, index int, otherwise float64) float64 {
		var word [8]byte
		if index >= len(from.numbers) || from.scalar.Real() && !declared.Real() && u.isScaled {
			return otherwise
		}
		if declared.PutNumber(word[:], from.numbers[index]) != nil || declared.GetNumber(word[:]) != from.numbers[index] {
			return otherwise
		}
		return u.stored.Get(word[:])
	}
	u.low = limit(a["valid_range"], 0, limit(a["valid_min"], 0, u.low))
	u.high = limit(a["valid_range"], 1, limit(a["valid_max"], 0, u.high))
}

// addMissing ignores NaN, which needs no change, and any number that the type cannot hold.
func (u *unpacking) addMissing(declared elem.Scalar, number elem.Number) {
	var word [8]byte
	if !math.IsNaN(number.Float()) && (declared.PutNumber(word[:], number) == nil || !declared.Real() && u.stored.PutNumber(word[:], number) == nil) {
		u.missing = append(u.missing, binary.LittleEndian.Uint64(word[:]))
	}
}

// defaultFill is netCDF's for a type. Bytes have too few values to spare one.
func defaultFill(scalar elem.Scalar) (fill elem.Number, has bool) {
	fill, has = map[elem.Scalar]elem.Number{
		elem.Short: {-math.MaxInt16}, elem.UShort: {math.MaxUint16},
		elem.Int: {-math.MaxInt32}, elem.UInt: {math.MaxUint32},
		elem.Long: {-(1 << 63), 2}, elem.ULong: {1 << 64, -2},
		elem.Float: {15 << 119}, elem.Double: {15 << 119},
	}[scalar]
	return fill, has
}

// reader unpacks count stored numbers of the array called name.
func (u *unpacking) reader(stored io.Reader, count int, name string) io.Reader {
	from, to := u.stored.Size(), u.result.Size()
	if !u.isScaled && !u.hasRange() && u.stored == u.result {
		return decode.NewBatches(count, to, func(batch []byte) error {
			_, err := io.ReadFull(stored, batch)
			u.maskFloats(batch)
			return err
		})
	}
	// Eight more bytes let every number be loaded as a whole word.
	buffer := make([]byte, min(count, decode.ChunkBytes/to)*from+8)
	return decode.NewBatches(count, to, func(batch []byte) error {
		if _, err := io.ReadFull(stored, buffer[:len(batch)/to*from]); err != nil {
			return err
		}
		if !u.convert(batch, buffer) {
			return decode.Refuse("%.80q has integers too long for the doubles that its missing values call for", name).
				Try("Save it without _FillValue and missing_value.")
		}
		return nil
	})
}

// maskFloats is the fast way for floats that need no scaling, as most netCDF variables are.
func (u *unpacking) maskFloats(batch []byte) {
	le := binary.LittleEndian
	for _, missing := range u.missing {
		if u.result == elem.Float {
			for rest := batch; len(rest) >= 4; rest = rest[4:] {
				if le.Uint32(rest) == uint32(missing) {
					le.PutUint32(rest, math.Float32bits(float32(math.NaN())))
				}
			}
			continue
		}
		for rest := batch; len(rest) >= 8; rest = rest[8:] {
			if le.Uint64(rest) == missing {
				le.PutUint64(rest, math.Float64bits(math.NaN()))
			}
		}
	}
}

// convert fills batch, and reports whether every number that is not scaled has stayed exact.
func (u *unpacking) convert(batch, stored []byte) bool {
	le := binary.LittleEndian
	from, to := u.stored.Size(), u.result.Size()
	mask := uint64(math.MaxUint64) >> (64 - 8*from)
	for ; len(batch) > 0; batch, stored = batch[to:], stored[from:] {
		v := u.stored.Get(stored)
		// The conversions round each product as NumPy does, where a processor could fuse it with the sum.
		switch {
		case v < u.low || v > u.high || slices.Contains(u.missing, le.Uint64(stored)&mask):
			v = math.NaN()
		case u.isScaled && to == 4:
			v = float64(float32(v*u.scale) + float32(u.offset))
		case u.isScaled:
			v = float64(v*u.scale) + u.offset
		case math.Abs(v) >= 1<<53 && !u.stored.GetNumber(stored).IsFloat():
			return false
		}
		if to == 4 {
			le.PutUint32(batch, math.Float32bits(float32(v)))
		} else {
			le.PutUint64(batch, math.Float64bits(v))
		}
	}
	return true
}
