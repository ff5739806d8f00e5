// Package validation holds what the tests of e2e/validation measure, and makes the tables and plots of docs/validation.md from it.
package validation

// Record is what one test measured.
type Record struct {
	Device  string
	Interop string
	Full    bool // at the full sizes
	Figures []Figure
	Plots   []Plot
}

// Figure is a measured number beside the range that it must lie in.
type Figure struct {
	Scene, What        string
	Measured, Expected string // text, since JSON has no NaN
	Holds              bool
}

// Plot becomes docs/validation/NAME.svg.
type Plot struct {
	Name, Title string
	X, Y        string // the axes' labels
	LogY        bool
	Curves      []Curve
}

// Curve is a line of Tandem's results, or dots where they are known without it.
// The first line and the first dots of a plot share a colour, and so on.
type Curve struct {
	Label string
	Known bool
	X, Y  []float64
}
