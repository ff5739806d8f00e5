package curve

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"
)

// TraceCapacity is the most points that a Trace holds.
const TraceCapacity = 1 << 14

// Trace is a curve that grows without end in bounded memory. What it holds depends only on the points
// that were added, and not on when it was copied or stored.
//
// A point never changes once it is in the slice, so any thread may read an earlier value of a Trace.
// Only one owner may add to it: others take a Copy.
type Trace []Point

// Copy returns a trace that grows independently of t.
func (t Trace) Copy() Trace { return slices.Clip(t) }

// Add returns the trace with one more point. A full one is thinned first.
func (t Trace) Add(p Point) Trace {
	if len(t) >= TraceCapacity {
		t = t.thinned()
	}
	return append(t, p)
}

// thinned keeps the extremes in each of 2,048 columns. A quarter of those are spaced logarithmically,
// so that the start of a long run keeps its detail for a log axis. A curve that goes to and fro cannot
// be thinned so, and loses its oldest points.
func (t Trace) thinned() Trace {
	const linearColumns, logColumns, mostKept = 1536, 512, TraceCapacity * 3 / 4
	xs, logs := NoExtent(), NoExtent()
	for _, p := range t {
		if p.IsGap() {
			continue
		}
		xs.Add(p.X)
		if p.X > 0 {
			logs.Add(math.Log(p.X))
		}
	}
	column := func(x float64) (at float64) {
		if xs.Low < xs.High {
			at += math.Floor(linearColumns * xs.Share(x))
		}
		if x > 0 && logs.Low < logs.High {
			at += math.Floor(logColumns * logs.Share(math.Log(x)))
		}
		return at
	}
	kept := Thin(make([]Point, 0, TraceCapacity), t, column)
	kept = slices.CompactFunc(kept, func(a, b Point) bool { return a.IsGap() && b.IsGap() })
	return slices.Delete(kept, 0, max(0, len(kept)-mostKept))
}

// pointBytes is the size of a stored point: x and y as little-endian doubles.
const pointBytes = 16

// MarshalJSON writes the points' bytes in base 64, since JSON has no NaN.
func (t Trace) MarshalJSON() ([]byte, error) {
	stored := make([]byte, 0, pointBytes*len(t))
	for _, p := range t {
		stored = binary.LittleEndian.AppendUint64(stored, math.Float64bits(p.X))
		stored = binary.LittleEndian.AppendUint64(stored, math.Float64bits(p.Y))
	}
	return json.Marshal(stored)
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Trace) UnmarshalJSON(text []byte) error {
	var stored []byte
	if err := json.Unmarshal(text, &stored); err != nil {
		return err
	}
	if len(stored)%pointBytes != 0 {
		return errors.New("a trace ends within a point")
	}
	*t = nil
	for point := range slices.Chunk(stored, pointBytes) {
		x, y := binary.LittleEndian.Uint64(point), binary.LittleEndian.Uint64(point[8:])
		*t = append(*t, Point{math.Float64frombits(x), math.Float64frombits(y)})
	}
	return nil
}
