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
	At    float64 // from 0 at the range's first end to 1 at its second
	Label string
}

// Linear gives the multiples of 1, 2 or 5 times a power of ten that make at most most+1 ticks,
// or as few more as make two, without which there is no scale. The ends may be in either order.
func Linear(first, second float64, most int) []Tick {
	all := multiples(first, second, most)
	for more := most + 1; len(all) < 2 && more <= 6; more++ {
		all = multiples(first, second, more)
	}
	return all
}

func multiples(first, second float64, most int) []Tick {
	low, high := min(first, second), max(first, second)
	if span := high - low; math.IsNaN(span) || math.IsInf(span, 0) {
		return nil
	} else if span <= 1e-12*math.Abs(high) {
		return []Tick{{0.5, Label(strconv.FormatFloat(low, 'g', 6, 64))}}
	}
	exponent := math.Floor(math.Log10((high - low) / float64(max(most, 1))))
	step := math.Pow(10, exponent)
	for _, factor := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*factor) <= float64(max(most, 1))+1e-6 {
			if step *= factor; factor == 10 {
				exponent++
			}
			break
		}
	}
	largest := math.Floor(math.Log10(max(-low, high)))
	var all []Tick
	// The slack keeps an end that single precision has left just short of a round number.
	for i := math.Ceil(low/step - 1e-4); i <= high/step+1e-4; i++ {
		text := strconv.FormatFloat(i*step, 'f', max(0, -int(exponent)), 64)
		if i == 0 {
			text = "0"
		} else if largest > 5 || largest < -3 {
			text = strconv.FormatFloat(i*step, 'e', max(0, int(math.Floor(math.Log10(math.Abs(i*step))+1e-9)-exponent)), 64)
		}
		all = append(all, Tick{(i*step - first) / (second - first), Label(text)})
	}
	return all
}

// Log gives powers of ten, with their doubles and halves where the range is short.
func Log(first, second float64, most int) []Tick {
	from, to := math.Log10(first), math.Log10(second)
	low, high := min(from, to), max(from, to)
	if !(high-low >= 0.8 && high-low < 700) {
		all := Linear(first, second, most)
		for i := 0; i < len(all) && high > low; i++ {
			all[i].At = (math.Log10(first+all[i].At*(second-first)) - from) / (to - from)
		}
		return all
	}
	factors, stride := []float64{1}, math.Ceil((high-low)/float64(max(most, 1))-1e-6)
	if 3*(high-low) <= float64(most)+1 {
		factors = []float64{1, 2, 5}
	}
	for stride > 1 && math.Floor(high/stride) <= math.Ceil(low/stride) { // one tick is no scale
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

// Label sets a number as type: a true minus, and no padding in its exponent.
func Label(number string) string {
	return strings.ReplaceAll(exponentPadding.ReplaceAllString(number, "e$1$2"), "-", "−")
}
