package data

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// sink stores numbers as a layout says, and notes what narrowing them loses.
type sink struct {
	Layout
	dst         []byte
	step, width int   // the bytes of an element, and of a component
	thin        uint8 // of each 2^thin elements, only the last is kept
	lanes       []lane
	warn        func(*fault.Error)
}

// lane is one component.
type lane struct {
	to            elem.Scalar
	single        bool // to is float
	origin, scale float64
	low, high     float64 // of the finite values, less the origin
	lost          float64 // the greatest rounding
	whole         bool    // the file has integers
	measures      bool    // it must see every value
}

func newSink(dst []byte, to Layout, warn func(*fault.Error)) *sink {
	s := &sink{Layout: to, dst: dst, step: to.Type.Size(), width: to.Type.Scalar.Size(), warn: warn}
	for c := range to.Type.Width {
		l := lane{to: to.Type.Scalar, single: to.Type.Scalar == elem.Float, scale: to.Scale, low: math.Inf(1), high: math.Inf(-1)}
		if c < len(to.Origin) {
			l.origin = to.Origin[c]
		}
		s.lanes = append(s.lanes, l)
	}
	return s
}

func (s *sink) at(element, component int) []byte {
	return s.dst[element>>(s.thin&63)*s.step+component*s.width:]
}

func (s *sink) put(element, component int, v float64) error {
	return s.lanes[component].put(s.at(element, component), v)
}

func (l *lane) put(dst []byte, v float64) error {
	if v -= l.origin; l.scale != 0 {
		return l.to.Put(dst, math.Round(v*l.scale))
	}
	stored := float64(float32(v))
	if l.single && math.Abs(v) <= math.MaxFloat32 { // the common case: NumPy's default is float64, and a GPU's float32
		binary.LittleEndian.PutUint32(dst, math.Float32bits(float32(v)))
	} else {
		if err := l.to.Put(dst, v); err != nil || math.IsInf(v, 0) {
			return err
		}
		stored = l.to.Get(dst)
	}
	if v < l.low {
		l.low = v
	}
	if v > l.high {
		l.high = v
	}
	if lost := math.Abs(stored - v); lost > l.lost {
		l.lost = lost
	}
	return nil
}

// blurred reports whether rounding moved a value by much of the values' spread: for a float, by a
// pixel of a 4K picture of them that is enlarged eight times. A spread that is only the noise of
// float64 does not count.
func (l *lane) blurred() bool {
	share, spread, size := 1.0/30000, l.high-l.low, max(l.high, -l.low)
	if l.to == elem.Half {
		share = 1.0 / 200
	}
	return l.lost > 0 && (l.whole || l.lost == size || l.lost > share*spread && spread > 1e-14*size)
}

// checkLoss warns of the lane that narrowing blurs most.
func (s *sink) checkLoss(label func(column int) string) {
	worst := -1
	share := func(c int) float64 { return s.lanes[c].lost / (s.lanes[c].high - s.lanes[c].low) }
	for c := range s.lanes {
		if s.lanes[c].blurred() && (worst < 0 || share(c) > share(worst)) {
			worst = c
		}
	}
	if worst < 0 {
		return
	}
	l, what := s.lanes[worst], "the file"
	if s.Stride > 1 && !s.Spread {
		what = label(s.Columns[worst])
	}
	e := refuse("%s runs from %.12g to %.12g, and a %s rounds its values by up to %.2g", what, l.low+l.origin, l.high+l.origin, l.to, l.lost)
	if max(l.high, -l.low) < 4*(l.high-l.low) || l.high == l.low {
		s.warn(e.Try("Use a type that holds them, or change their unit."))
		return
	}
	s.warn(e.Try("To keep them apart, recentre them on %s: %s.", List(s.survey().Centre()), HowTo("origin", `"centre"`)))
}

// List prints numbers as a scene writes them.
func List(values []float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = fmt.Sprintf("%.15g", v)
	}
	return "[" + strings.Join(words, ", ") + "]"
}
