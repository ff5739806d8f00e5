package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still give another
	m.Run()
}

func decode(file []byte) (h Header, contents [][]byte, err error) {
	f := &File{path: "sample", source: bytes.NewReader(file)}
	err = f.parse(int64(len(file)))
	for i := 0; err == nil && i < len(f.Buffers); i++ {
		err = f.Contents(i, func(r io.Reader) error {
			all, err := io.ReadAll(r)
			contents = append(contents, all)
			return err
		})
	}
	return f.Header, contents, err
}

func encode(t rapid.TB, h Header, contents [][]byte) []byte {
	var file bytes.Buffer
	if err := Write(&file, &h, func(i int, w io.Writer) error { _, err := w.Write(contents[i]); return err }); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func refusedByName(err error) bool {
	e, ok := errors.AsType[*fault.Error](err)
	return ok && e.Kind == fault.Input && e.Pos.File == "sample" && e.Fix != ""
}

func sample(t testing.TB) []byte {
	file, err := os.ReadFile("testdata/format1.checkpoint")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// sealed puts a header in a file as the manual says.
func sealed(header, rest []byte) []byte {
	file := append(binary.LittleEndian.AppendUint32([]byte("\x89TANDEM\n\x01\x00\x00\x00"), uint32(len(header))), header...)
	return append(binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file)), rest...)
}

func TestFormat1StillReads(t *testing.T) {
	h, contents, err := decode(sample(t))
	if err != nil || h.Title != "Format 1" || h.Step != 3 || h.Time != 0.75 || h.Params["top"] != "10" || h.Probes["now"] != [3]Sample{{0}, {0}, {10}} ||
		fmt.Sprintf("%v %d %d", h.Buffers[2], contents[0], contents[2]) != "{tint rgba8 image [1 2] 8  false false false <nil>} [8 0 0 0] [51 102 153 255 51 102 153 255]" {
		t.Errorf("got %+v, %v, %v", h, contents, err)
	}
}

func TestFormat1AllowsBothNaNAndInfinityWhereItDidNotWatch(t *testing.T) {
	h, _, err := decode(sealed([]byte(`{"buffers":[{"name":"a","unwatched":true},{"name":"b"}]}`), make([]byte, 2*sumBytes)))
	if err != nil || !h.Buffers[0].AllowsNaN || !h.Buffers[0].AllowsInfinity || h.Buffers[1].AllowsNaN || h.Buffers[1].AllowsInfinity {
		t.Errorf("got %+v, %v", h, err)
	}
}

func TestRoundTrip(t *testing.T) {
	number := rapid.Map(rapid.OneOf(rapid.Uint64(), rapid.SampledFrom([]uint64{0x7FF << 52, 0xFFF << 52, 0x7FF8 << 48, 1 << 63})), func(bits uint64) Number { return Number(math.Float64frombits(bits)) })
	rapid.Check(t, func(t *rapid.T) {
		h := Header{
			Format: format, Title: rapid.String().Draw(t, "title"), Params: rapid.MapOf(rapid.String(), rapid.String()).Draw(t, "params"), Run: Digest(rapid.Uint64().Draw(t, "run")),
			State: State{
				Step: rapid.IntRange(0, 1<<53).Draw(t, "step"), Time: number.Draw(t, "time"),
				Probes: Probes{"p": {{float64(number.Draw(t, "first"))}, {float64(number.Draw(t, "lowest"))}, Sample(elem.FromInt(rapid.Int64().Draw(t, "highest")))}},
			},
		}
		contents := rapid.SliceOf(rapid.SliceOf(rapid.Byte())).Draw(t, "contents")
		for i, c := range contents {
			h.Buffers = append(h.Buffers, Buffer{Name: fmt.Sprint(i), Shape: []int{len(c)}, Bytes: int64(len(c)), AllowsNaN: i%2 == 0})
		}
		back, again, err := decode(encode(t, h, contents))
		if err != nil || fmt.Sprint(back) != fmt.Sprint(h) || !slices.EqualFunc(again, contents, bytes.Equal) {
			t.Fatalf("got %+v, %v, %v", back, again, err)
		}
	})
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	good := sample(t)
	for size := range good {
		if _, _, err := decode(good[:size]); !refusedByName(err) || !bytes.Contains([]byte(err.Error()), []byte("cut short")) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
		for bit := range 8 {
			bad := slices.Clone(good)
			bad[size] ^= 1 << bit
			if _, _, err := decode(bad); !refusedByName(err) {
				t.Fatalf("bit %d of byte %d: %v", bit, size, err)
			}
		}
	}
	if _, _, err := decode(append(good, 0)); !refusedByName(err) {
		t.Errorf("with a byte more: %v", err)
	}
}

func TestClaimsAreNotAllocated(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, file := range [][]byte{
		[]byte(magic + "\x01\x00\x00\x00\xff\xff\xff\x00"),
		sealed([]byte(`{"buffers":[{"bytes":9223372036854775807}]}`), make([]byte, 9)),
		sealed([]byte(`{"buffers":[{"bytes":-4}]}`), nil),
	} {
		if _, _, err := decode(file); !refusedByName(err) {
			t.Errorf("%q: %v", file, err)
		}
	}
	runtime.ReadMemStats(&after)
	if after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("%d bytes were allocated", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestSchedule(t *testing.T) {
	s := Schedule{Steps: 10}
	s.Restart(25)
	if s.Next() != 30 || s.Due(29) || !s.Due(32) {
		t.Error("it should be due past each multiple")
	}
	s.Restart(0)
	if s.Due(0) || !s.Due(10) {
		t.Error("it should be due again after a reset")
	}
	s = Schedule{Interval: time.Hour}
	s.Restart(5)
	if s.Due(6) {
		t.Error("due at once")
	}
	s.began = s.began.Add(-time.Hour)
	if s.Due(5) || !s.Due(6) {
		t.Error("after the hour it should be due once there is a new step")
	}
}

// FuzzRead also seals its input, or next to nothing would get past the header's checksum.
func FuzzRead(f *testing.F) {
	good := sample(f)
	end := leadBytes + int(binary.LittleEndian.Uint32(good[leadBytes-4:]))
	f.Add(good[leadBytes:end], good[end+sumBytes:])
	f.Add([]byte(`{"time":"NaN","buffers":[{"name":"a","bytes":0}]}`), []byte{0, 0, 0, 0})
	f.Add(good, []byte{})
	f.Fuzz(func(t *testing.T, header, rest []byte) {
		for _, file := range [][]byte{header, sealed(header, rest)} {
			h, contents, err := decode(file)
			if err != nil {
				if !refusedByName(err) {
					t.Fatal(err)
				}
			} else if back, _, err := decode(encode(t, h, contents)); err != nil || !bytes.Equal(encode(t, back, contents), encode(t, h, contents)) {
				t.Fatalf("%+v came back as %+v, %v", h, back, err)
			}
		}
	})
}
