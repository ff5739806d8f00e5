package picture

import (
	"fmt"
	"image"
	"math"
	"slices"
)

// These are the thresholds of the check on spots, which the package's comment explains.
const (
	spotLevels = 2 * rounding // So much of each pixel's difference is not counted.
	spotReach  = 3            // A spot is a square, and reaches so far from its middle.
	plainRough = 8
	slipLength = 16

	plainSpot, detailSpot = 30, 250 // These weights are allowed in pictures that otherwise agree.

	// Each block that differs elsewhere adds a third to those. At the most, they stay below the 900 levels
	// that lie between the two most similar digits.
	blocksToDouble, mostBlocks = 3, 7

	// They also grow by a multiple of the weight that so many spots reach, anywhere or within some blocks.
	noiseFactor                  = 4
	commonAnywhere, commonNearby = 7, 3
	nearbyBlocks                 = 6
)

// spot is the heaviest difference of one kind, measured against what it may weigh.
type spot struct {
	at              image.Point
	weight, allowed int
}

func (s spot) share() float64 { return float64(s.weight) / float64(max(s.allowed, 1)) }

// checkSpots describes what the package's comment calls Spot, or returns "".
func checkSpots(want, got [4]plane) string {
	s := worstSpot(want, got)
	if s.weight <= s.allowed {
		return ""
	}
	return fmt.Sprintf("the spot about (%d, %d) differs by %d levels in all, more than the %d allowed", s.at.X, s.at.Y, s.weight, s.allowed)
}

func worstSpot(want, got [4]plane) spot {
	all, novel, onPlain := excesses(want, got)
	forgiveSlips(all, novel)
	spots := heaviestByBlock(all)
	s, plain := judge(spots, spots, detailSpot), judge(heaviestByBlock(onPlain), spots, plainSpot)
	if plain.share() > s.share() {
		return plain
	}
	return s
}

// excesses measures each pixel in its worst channel, less spotLevels. The plane all has its difference,
// and novel how far it is outside the range of the other picture's 3x3 pixels. The plane onPlain has
// the same where those lie on a slope.
func excesses(want, got [4]plane) (all, novel, onPlain plane) {
	w, h := want[0].w, want[0].h
	all, novel, onPlain = newPlane(w, h), newPlane(w, h), newPlane(w, h)
	raise := func(p plane, i, levels int) { p.pix[i] = max(p.pix[i], uint8(max(levels-spotLevels, 0))) }
	for c := range want {
		for i, v := range want[c].pix {
			d := abs(int(got[c].pix[i]) - int(v))
			if d <= spotLevels {
				continue
			}
			raise(all, i, d)
			for _, pair := range [2][2]plane{{want[c], got[c]}, {got[c], want[c]}} {
				level := int(pair[0].pix[i])
				low, high, rough := pair[1].around(i%w, i/w)
				outside := max(low-level, level-high)
				raise(novel, i, outside)
				if rough <= plainRough {
					raise(onPlain, i, outside)
				}
			}
		}
	}
	return all, novel, onPlain
}

// forgiveSlips clears the long rows and columns of differences that hold no new colour. An edge that
// lies just between two pixels goes to either, along its whole length.
func forgiveSlips(all, novel plane) {
	var slips []int
	follow := func(first, stride, count int) {
		start := 0
		for k := range count + 1 {
			if i := first + k*stride; k < count && all.pix[i] > 0 && novel.pix[i] == 0 {
				continue
			}
			if k-start >= slipLength {
				for j := start; j < k; j++ {
					slips = append(slips, first+j*stride)
				}
			}
			start = k + 1
		}
	}
	for y := range all.h {
		follow(y*all.w, 1, all.w)
	}
	for x := range all.w {
		follow(x, all.w, all.h)
	}
	for _, i := range slips {
		all.pix[i] = 0
	}
}

// weigh sums the spot about a pixel. It leaves out the two largest differences, which may be a point
// that has landed on the next pixel.
func weigh(p plane, at image.Point) int {
	var sum, largest, second int
	for y := max(at.Y-spotReach, 0); y <= min(at.Y+spotReach, p.h-1); y++ {
		for x := max(at.X-spotReach, 0); x <= min(at.X+spotReach, p.w-1); x++ {
			v := int(p.pix[y*p.w+x])
			sum += v
			second = max(second, min(v, largest))
			largest = max(largest, v)
		}
	}
	return sum - largest - second
}

// judge finds the heaviest spot that weighs more than it may, or else the one that comes nearest.
// The pictures differ in all the blocks that have one of the differing spots.
func judge(spots, differing []spot, base int) (worst spot) {
	for _, s := range spots {
		noise := max(commonWeight(spots, s.at, commonAnywhere, math.MaxInt), commonWeight(spots, s.at, commonNearby, nearbyBlocks))
		s.allowed = base*lenience(differing, s.at)/blocksToDouble + noiseFactor*noise
		if s.weight > s.allowed {
			return s
		}
		if s.share() > worst.share() {
			worst = s
		}
	}
	return worst
}

// heaviestByBlock returns the heaviest spot of each block that has one, the heaviest first.
func heaviestByBlock(excess plane) (spots []spot) {
	index := map[image.Point]int{}
	for i, v := range excess.pix {
		if v == 0 {
			continue
		}
		s := spot{at: image.Pt(i%excess.w, i/excess.w)}
		s.weight = weigh(excess, s.at)
		k, known := index[s.at.Div(blockSide)]
		switch {
		case !known:
			index[s.at.Div(blockSide)] = len(spots)
			spots = append(spots, s)
		case s.weight > spots[k].weight:
			spots[k] = s
		}
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return b.weight - a.weight })
	return spots
}

// lenience grows from blocksToDouble with each block that differs, apart from those about a spot.
func lenience(differing []spot, at image.Point) int {
	count := blocksToDouble
	for _, s := range differing {
		if d := s.at.Div(blockSide).Sub(at.Div(blockSide)); max(abs(d.X), abs(d.Y)) > 1 {
			count++
		}
		if count == blocksToDouble+mostBlocks {
			break
		}
	}
	return count
}

// commonWeight is the weight that so many of the spots reach, within some blocks of a place. Labels stand
// in rows and columns, and change together. So only one spot counts in each row and each column of
// blocks, and none in those about the place.
func commonWeight(spots []spot, at image.Point, count, reach int) int {
	var counted []image.Point
	for _, s := range spots {
		d := s.at.Div(blockSide).Sub(at.Div(blockSide))
		if min(abs(d.X), abs(d.Y)) <= 1 || max(abs(d.X), abs(d.Y)) > reach {
			continue
		}
		if slices.ContainsFunc(counted, func(other image.Point) bool { return other.X == d.X || other.Y == d.Y }) {
			continue
		}
		counted = append(counted, d)
		if len(counted) == count {
			return s.weight
		}
	}
	return 0
}
