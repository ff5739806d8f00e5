// Package validation holds what the tests of e2e/validation measure, and makes the tables and plots of docs/validation.md from it.
package validation

// Record is what one test measured.
type Record struct {
	Device  string
	Interop string
	Full    bool // This is true if the test ran at the full sizes.
	Figures []Figure
	Plots   []Plot
}

// Figure is a measured number beside the range that it must lie in.
type Figure struct {
	Scene, What        string
	Measured, Expected string // These are text, since JSON has no NaN.
	Holds              bool
}

// Plot becomes docs/validation/NAME.svg.
type Plot struct {
	Name, Title string
	X, Y        string // These are the labels of the axes.
	LogY        bool
	Curves      []Curve
}

// Curve is a series of points. Tandem's results are drawn as a line, and Known reference values as rings.
// In a plot, the nth line and the nth series of rings have the same colour.
type Curve struct {
	Label string
	Known bool
	X, Y  []float64
}
