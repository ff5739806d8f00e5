// Package edits turns what a user does in a window into edits of the scene's text: adding a layer,
// saving a camera, making a probe. It changes nothing itself, and any thread may call it.
package edits

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui/ticks"
)

// Set is the edit that gives a key a value, or removes it if the value is empty.
func Set(table []string, key, value string) tomldoc.Edit {
	return tomldoc.Edit{Path: append(slices.Clone(table), key), Value: value}
}

// Floats writes one number, or a list of several, as TOML with so many significant digits.
func Floats(digits int, values ...float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = strconv.FormatFloat(ticks.Round(v, digits)+0, 'g', -1, 64)
		if !strings.ContainsAny(words[i], ".e") {
			words[i] += ".0"
		}
	}
	return oneOrList(words)
}

// Integers is Floats for whole numbers.
func Integers(values ...float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = strconv.FormatFloat(v, 'f', 0, 64)
	}
	return oneOrList(words)
}

// Rounded is Floats for places, which keep no more digits than tell apart a thousandth of a length.
func Rounded(length float64, values ...float64) string {
	step := math.Pow(10, math.Floor(math.Log10(length/1000)))
	rounded := slices.Clone(values)
	for i, v := range values {
		if steps := v / step; math.Abs(steps) < 1e15 {
			rounded[i] = math.Round(steps) * step
		}
	}
	return Floats(15, rounded...)
}

func oneOrList(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	return List(words)
}

// List writes values, which are TOML already, as a list.
func List(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

// Typed turns what the user typed into TOML, as --set does. It is empty for nothing.
func Typed(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	return tomldoc.ParseValue("", "", text, new(fault.List)).Inline()
}

// Taken gives a function that reports whether a name means something in a scene already.
func Taken(p *plan.Plan) func(name string) bool {
	return func(name string) bool {
		_, isConstant := formula.Constant(name)
		return isConstant || scene.BuiltinValue(name) != nil ||
			slices.ContainsFunc(p.Params, func(param *scene.Param) bool { return param.Name == name }) ||
			slices.ContainsFunc(p.Buffers, func(b *scene.Buffer) bool { return b.Name == name }) ||
			slices.ContainsFunc(p.Probes, func(probe *scene.Probe) bool { return probe.Name == name })
	}
}
