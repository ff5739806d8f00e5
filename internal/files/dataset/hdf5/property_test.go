package hdf5

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// eachElement visits a box in C order.
func eachElement(start, count, at []int, visit func(at []int)) {
	if len(start) == 0 {
		visit(at)
		return
	}
	for i := range count[0] {
		eachElement(start[1:], count[1:], append(at, start[0]+i), visit)
	}
}

func TestSlabsCoverTheBoxInOrderAndSpareItsChunks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.IntRange(1, 9), 1, 4).Draw(t, "shape")
		chunk := rapid.SliceOfN(rapid.IntRange(1, 10), len(shape), len(shape)).Draw(t, "chunk")
		first := make([]int, len(shape))
		if shape[0] == 1 {
			first[0] = rapid.IntRange(0, 20).Draw(t, "frame")
		}
		small := rapid.IntRange(1, 100).Draw(t, "small")
		large := rapid.SampledFrom([]int{small, 1 << 20}).Draw(t, "large")
		plan := planSlabs(first, shape, chunk, 1, small, large)

		var got, want []int
		eachElement(first, shape, nil, func(at []int) { want = append(want, at...) })
		unpacked, cached := map[string]int{}, ""
		for start, count := plan.next(); count != nil; start, count = plan.next() {
			if n := decode.Count(count); n > plan.largest() || n > max(large, decode.Count(shape)/4) {
				t.Fatalf("a slab has the shape %v", count)
			}
			touched := map[string]bool{cached: true}
			eachElement(start, count, nil, func(at []int) {
				got = append(got, at...)
				place := slices.Clone(at)
				for axis := range place {
					place[axis] /= chunk[axis]
				}
				if key := fmt.Sprint(place); !touched[key] {
					touched[key], cached = true, key
					unpacked[key]++
				}
			})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the slabs have %v", got)
		}
		for key, times := range unpacked {
			if times > 9 || times > 1 && large > small {
				t.Fatalf("the chunk %s is unpacked %d times", key, times)
			}
		}
	})
}

func FuzzSuperblock(f *testing.F) {
	f.Add([]byte(signature + "\x02\x02\x08\x00" + "\x00\x00\xff\xff\x12\x00"))
	f.Add(append([]byte(signature+"\x00\x00\x00\x00\x00\x08"), make([]byte, 50)...))
	f.Add(append(make([]byte, 512), signature+"\x03\x08\x08"...))
	f.Fuzz(func(t *testing.T, contents []byte) {
		if err := checkSuperblock(bytes.NewReader(contents), int64(len(contents))); err != nil {
			wantRefusal(t, err)
		} else if !Is(contents) {
			t.Error("a file with no signature passes")
		}
	})
}

func FuzzUnpacking(f *testing.F) {
	f.Add([]byte("\x01\x80\xff\xff\x00\x00\xf0\x7c"), []byte("\xff\xff"), []byte("\x00\x00\x00\x3f"), uint8(2), uint8(2), uint8(9), "true")
	f.Add([]byte("\x00\x00\x80\x3f"), []byte("\x01"), []byte{}, uint8(9), uint8(0), uint8(0), "")
	types := slices.DeleteFunc(elem.Types(), func(t elem.Type) bool { return t.Width > 1 })
	f.Fuzz(func(t *testing.T, stored, fill, scale []byte, storedType, fillType, scaleType uint8, unsigned string) {
		scalarOf := func(n uint8) elem.Scalar { return types[int(n)%len(types)].Scalar }
		numbers := func(raw []byte, scalar elem.Scalar) attribute {
			return numbersOf(raw[:len(raw)-len(raw)%scalar.Size()], scalar, false)
		}
		a := attributes{"missing_value": numbers(fill, scalarOf(fillType)), "_Unsigned": {text: unsigned}}
		if len(scale) > 0 {
			a["scale_factor"] = numbers(scale, scalarOf(scaleType))
		}
		u := unpackingOf(scalarOf(storedType), a)
		if !u.changesValues() {
			if u.result != u.stored {
				t.Fatalf("%s becomes %s with no unpacking", u.stored, u.result)
			}
			return
		}
		count := min(len(stored), decode.ChunkBytes) / u.stored.Size()
		got, err := io.ReadAll(u.reader(bytes.NewReader(stored), count, "x"))
		if err != nil {
			wantRefusal(t, err)
			return
		}
		if len(got) != count*u.result.Size() {
			t.Fatalf("%d values become %d bytes of %s", count, len(got), u.result)
		}
		for i := range count {
			from, to := u.stored.GetNumber(stored[i*u.stored.Size():]), u.result.GetNumber(got[i*u.result.Size():])
			if !u.isScaled && to.String() != "NaN" && to != from {
				t.Fatalf("%v becomes %v", from, to)
			}
		}
	})
}
