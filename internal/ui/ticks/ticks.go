// Package ticks chooses round numbers for an axis or a colour bar.
package ticks

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Tick is a labelled place.
type Tick struct {
	At    float64 // It runs from 0 at the range's first end to 1 at its second.
	Label string
}

// Linear returns ticks at the multiples of a step, which is 1, 2 or 5 times a power of ten. They divide
// the range into at most maxIntervals parts, or into more if that is needed for two ticks, since one
// is no scale. The ends may be in either order.
func Linear(first, second float64, maxIntervals int) []Tick {
	all := multiples(first, second, maxIntervals)
	for more := maxIntervals + 1; len(all) < 2 && more <= 6; more++ {
		all = multiples(first, second, more)
	}
	return all
}

func multiples(first, second float64, maxIntervals int) []Tick {
	low, high := min(first, second), max(first, second)
	span := high - low
	if math.IsNaN(span) || math.IsInf(span, 0) {
		return nil
	}
	if span <= 1e-12*math.Abs(high) {
		return []Tick{{0.5, Label(strconv.FormatFloat(low, 'g', 6, 64))}}
	}
	exponent := math.Floor(math.Log10((high - low) / float64(max(maxIntervals, 1))))
	step := math.Pow(10, exponent)
	for _, factor := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*factor) <= float64(max(maxIntervals, 1))+1e-6 {
			step *= factor
			if factor == 10 {
				exponent++
			}
			break
		}
	}
	magnitude := math.Floor(math.Log10(max(-low, high)))
	var all []Tick
	// The slack keeps an end that single precision has left just short of a round number.
	for i := math.Ceil(low/step - 1e-4); i <= high/step+1e-4; i++ {
		text := strconv.FormatFloat(i*step, 'f', max(0, -int(exponent)), 64)
		if i == 0 {
			text = "0"
		} else if magnitude > 5 || magnitude < -3 {
			decimals := int(math.Floor(math.Log10(math.Abs(i*step))+1e-9) - exponent)
			text = strconv.FormatFloat(i*step, 'e', max(0, decimals), 64)
		}
		all = append(all, Tick{(i*step - first) / (second - first), Label(text)})
	}
	return all
}

// Log returns ticks at powers of ten, and at 2 and 5 times those if the range is short. A range of
// less than about a decade gets linear ticks, at their logarithmic places.
func Log(first, second float64, maxIntervals int) []Tick {
	from, to := math.Log10(first), math.Log10(second)
	low, high := min(from, to), max(from, to)
	if !(high-low >= 0.8 && high-low < 700) {
		all := Linear(first, second, maxIntervals)
		for i := 0; i < len(all) && high > low; i++ {
			all[i].At = (math.Log10(first+all[i].At*(second-first)) - from) / (to - from)
		}
		return all
	}
	stride := math.Ceil((high-low)/float64(max(maxIntervals, 1)) - 1e-6) // Ticks are this many decades apart.
	factors := []float64{1}
	if 3*(high-low) <= float64(maxIntervals)+1 {
		factors = []float64{1, 2, 5}
	}
	for stride > 1 && math.Floor(high/stride) <= math.Ceil(low/stride) { // One tick is no scale.
		stride--
	}
	if math.Floor(high+1e-4) <= math.Ceil(low-1e-4) {
		factors = []float64{1, 2, 5}
	}
	var all []Tick
	for decade := math.Floor(low/stride) * stride; decade <= high+1e-4; decade += stride {
		for _, factor := range factors {
			if at := decade + math.Log10(factor); at >= low-1e-4 && at <= high+1e-4 {
				text := strconv.FormatFloat(factor*math.Pow(10, decade), 'f', max(0, -int(decade)), 64)
				if high > 5 || low < -3.5 {
					text = strconv.FormatFloat(factor, 'f', 0, 64) + "e" + strconv.Itoa(int(decade))
				}
				all = append(all, Tick{(at - from) / (to - from), Label(text)})
			}
		}
	}
	return all
}

var exponentPadding = regexp.MustCompile(`e\+?(-?)0*(\d)`)

// Label typesets a number, with a true minus sign and no padding in its exponent.
func Label(number string) string {
	return strings.ReplaceAll(exponentPadding.ReplaceAllString(number, "e$1$2"), "-", "−")
}
