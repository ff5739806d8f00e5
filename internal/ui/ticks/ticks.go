// Package ticks chooses round numbers for an axis or a colour bar, and writes numbers for people to read.
package ticks

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
)

// Tick is a labelled place.
type Tick struct {
	At    float64 // It runs from 0 at the range's first end to 1 at its second.
	Label string
}

// Scale is the ticks of a range.
type Scale struct {
	Ticks []Tick
	// Note is what the labels leave out so as to be short: a factor, an offset or both. With the note
	// "×10⁻⁹ +1", the label 2 stands for 1.000000002. It is empty if the labels are the values.
	Note string
}

// Room is what an axis has to offer. The zero functions accept anything.
type Room struct {
	// Origin is added to both ends of the range, without rounding.
	Origin elem.Number
	// Intervals is the most parts into which the ticks divide the range. They make more if that is
	// needed for two ticks, since one is no scale.
	Intervals int
	// Fits reports whether a label is short enough. One of two digits, a sign and a point is used regardless.
	Fits func(Tick) bool
	// Apart reports whether the labels of two neighbours keep clear of each other.
	Apart func(a, b Tick) bool
	// Powers has Log write powers of ten, even short ones, if the range holds two of them.
	Powers bool
}

func (r Room) holds(s Scale) bool {
	for i, tick := range s.Ticks {
		if r.Fits != nil && !r.Fits(tick) || r.Apart != nil && i > 0 && !r.Apart(s.Ticks[i-1], tick) {
			return false
		}
	}
	return true
}

// thin keeps every second tick, every third and so on, until their labels are apart.
func (r Room) thin(s Scale) Scale {
	all := s.Ticks
	for stride := 2; !(Room{Apart: r.Apart}).holds(s); stride++ {
		s.Ticks = nil
		for group := range slices.Chunk(all, stride) {
			s.Ticks = append(s.Ticks, group[0])
		}
	}
	return s
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// Linear returns ticks at the multiples of a step, which is 1, 2 or 5 times a power of ten. The ends may
// be in either order, of any size, and as close as two numbers can be.
func Linear(first, second float64, room Room) Scale {
	return linear(first, second, room, func(at float64) float64 { return at })
}

// linear takes the plainest notation in which the labels fit, even if that costs some ticks.
// It moves each tick from its share of the range to where place says.
func linear(first, second float64, room Room, place func(at float64) float64) Scale {
	if !finite(first) || !finite(second) {
		return Scale{}
	}
	// A grid counts in 64 bits, which is too few for a range that is this narrow beside its origin.
	if origin := room.Origin.Float(); origin != 0 && math.Abs(origin) >= 1e16*math.Abs(second-first) {
		return room.fromOrigin(func(room Room) Scale { return linear(first, second, room, place) })
	}
	if first == second {
		return single(first, room)
	}
	span := newSpan(first, second, room.Origin)
	most := max(room.Intervals, 1)
	grids := make([]*grid, most+1) // These are found as they are needed, by the number of intervals.
	var scale Scale
	for _, notation := range []notation{plain, factored, offset} {
		insist := notation == plain && span.coordinates
		for intervals := most; intervals > 0; intervals-- {
			if grids[intervals] == nil {
				grids[intervals] = span.grid(intervals, place)
			}
			// Each notation but the last gives way to the next, rather than go below three ticks.
			// Coordinates stay plain as long as two fit.
			if notation != offset && !insist && len(grids[intervals].counts) < min(3, len(grids[most].counts)) {
				break
			}
			candidate, suits := grids[intervals].label(notation)
			if !suits {
				continue
			}
			scale = candidate
			if room.holds(scale) {
				return scale
			}
		}
		if insist {
			if candidate, found := room.nearEnds(span.grid(9, place), plain); found {
				return candidate
			}
		}
	}
	for _, notation := range []notation{plain, factored, offset} {
		if candidate, found := room.nearEnds(span.grid(9, place), notation); found {
			return candidate
		}
	}
	return room.thin(scale)
}

// fromOrigin labels a range as it is, and leaves the origin to the note.
func (r Room) fromOrigin(choose func(Room) Scale) Scale {
	origin := r.Origin.String()
	if r.Origin.IsFloat() && !r.Origin.IsWhole() {
		origin = strconv.FormatFloat(r.Origin.Float(), 'f', -1, 64)
	}
	r.Origin = elem.Number{}
	scale := choose(r)
	if len(scale.Ticks) > 0 {
		scale.Note = strings.TrimSpace(scale.Note + " " + strings.Replace("+"+origin, "+-", "−", 1))
	}
	return scale
}

// nearEnds labels an axis that is too short for even steps. It keeps the first and the last tick of a grid,
// and zero if there is room for it.
func (r Room) nearEnds(g *grid, in notation) (scale Scale, found bool) {
	scale, suits := g.label(in)
	if !suits {
		return Scale{}, false
	}
	all := scale.Ticks
	first, last := all[0], all[len(all)-1]
	if zero := slices.IndexFunc(all, func(t Tick) bool { return t.Label == "0" }); zero > 0 && zero < len(all)-1 {
		scale.Ticks = []Tick{first, all[zero], last}
		if r.holds(scale) {
			return scale, true
		}
	}
	scale.Ticks = []Tick{first, last}
	return scale, r.holds(scale)
}

// single labels a range whose ends are the same, with up to six digits.
func single(v float64, room Room) (scale Scale) {
	for digits := 6; digits > 1; digits-- {
		for _, notation := range []notation{plain, factored} {
			candidate, suits := gridAt(v, digits).label(notation)
			if !suits {
				continue
			}
			scale = candidate
			if room.holds(scale) {
				return scale
			}
		}
	}
	return scale
}

// Log returns ticks at powers of ten, and at 2 and 5 times those if the range is short. A range of
// less than about a decade gets linear ticks, at their logarithmic places. Both ends must be positive.
func Log(first, second float64, room Room) Scale {
	if !(first > 0 && second > 0 && finite(first) && finite(second)) {
		return Scale{}
	}
	if room.Origin.Float() != 0 { // The logarithms are of the distances from the origin.
		return room.fromOrigin(func(room Room) Scale { return Log(first, second, room) })
	}
	from, to := log10(first), log10(second)
	if math.Abs(to-from) < 0.8 {
		growth := (second - first) / first // The difference of two close logarithms would be all rounding.
		return linear(first, second, room, func(at float64) float64 { return math.Log1p(at*growth) / math.Log1p(growth) })
	}
	powers := room.Powers && math.Floor(max(from, to)+slack) > math.Ceil(min(from, to)-slack)
	var scale Scale
	for intervals := max(room.Intervals, 1); intervals > 0; intervals-- {
		for _, short := range []bool{false, true} {
			scale = decades(from, to, intervals, short || powers)
			if room.holds(scale) {
				return scale
			}
		}
	}
	return room.thin(scale)
}

// log10 is right for subnormal numbers too, which math.Log10 is not on every processor.
func log10(v float64) float64 {
	fraction, exponent := math.Frexp(v)
	return math.Log10(fraction) + float64(exponent)*math.Log10(2)
}

// decades returns the ticks between two logarithms. Their labels are plain numbers unless those would be
// long, or short is set. Then they are powers of ten, or share a factor if the range has fewer than two of those.
func decades(from, to float64, intervals int, short bool) (scale Scale) {
	low, high := min(from, to), max(from, to)
	stride := max(1, math.Ceil((high-low)/float64(intervals)-1e-6))                // Ticks are this many decades apart.
	for stride > 1 && math.Floor(high/stride+1e-9) <= math.Ceil(low/stride-1e-9) { // One tick is no scale.
		stride--
	}
	short = short || high > 5+1e-9 || low < -3.5
	factors := []int64{1}
	if !short && 3*(high-low) <= float64(intervals)+1 || math.Floor(high+slack) <= math.Ceil(low-slack) {
		factors = []int64{1, 2, 5}
	}
	common := 0 // Labels between the powers of ten share this exponent.
	if short && len(factors) > 1 {
		common = int(math.Round((low + high) / 2))
		scale.Note = factorNote(common)
	}
	for decade := math.Floor(low/stride) * stride; decade <= high+slack; decade += stride {
		for _, factor := range factors {
			at := decade + math.Log10(float64(factor))
			if at < low-slack || at > high+slack {
				continue
			}
			label := fixed(factor, int(decade)-common)
			if short && len(factors) == 1 {
				label = power(int(decade))
			}
			scale.Ticks = append(scale.Ticks, Tick{(at - from) / (to - from), label})
		}
	}
	return scale
}
