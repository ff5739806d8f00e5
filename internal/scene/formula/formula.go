// Package formula is the scene's expression language. Text is compiled once, to closures
// over a slice of variables, so that evaluating in a step allocates nothing.
package formula

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// Vars holds every variable of a run; a vector takes one slot per component.
type Vars []float64

// Needs is the set of changing things that a value depends on. Zero means only on parameters.
type Needs uint8

// These are the things that a value may depend on.
const (
	Clock Needs = 1 << iota
	Mouse
	View
	Counter
	Probe
	Device // It reads a buffer, through value().
	Tile   // Only Tandem's own drawing depends on which tile of a picture is drawn. It comes with View.
)

// Part computes one component.
type Part func(Vars) float64

// ExactPart computes one component that is an integer, with all its bits.
type ExactPart func(Vars) elem.Number

// Formula is a number or a vector. True is 1 and false is 0.
type Formula struct {
	Parts []Part
	Needs Needs
	Reads []Read // These must be fetched, in order, before it is evaluated.
	Real  bool   // The value is written as a float, even if it is whole.
	Pos   fault.Pos

	// Continuous says that the value follows a quantity that may take any fraction, even if it is written as an integer.
	Continuous bool

	// Spare counts the last components, which may be left out: the axes that a buffer's size lacks.
	Spare int

	// exact has the ExactPart of each component that is an integer. It may be shorter than Parts.
	exact []ExactPart
}

func (f *Formula) component(i int) component {
	c := component{float: f.Parts[i]}
	if i < len(f.exact) {
		c.exact = f.exact[i]
	}
	return c
}

func (f *Formula) add(c component) {
	f.Parts, f.exact = append(f.Parts, c.float), append(f.exact, c.exact)
}

// Const returns a formula of fixed components.
func Const(values ...float64) *Formula {
	f := &Formula{}
	for _, v := range values {
		f.Parts = append(f.Parts, func(Vars) float64 { return v })
	}
	return f
}

// Int returns the formula of an integer literal.
func Int(v int64) *Formula { return integerOf(elem.FromInt(v)) }

func integerOf(n elem.Number) *Formula {
	f := &Formula{}
	f.add(exactly(func(Vars) elem.Number { return n }))
	return f
}

// Integers returns f with its components taken as integers, on which arithmetic is exact.
func (f *Formula) Integers() *Formula {
	out := &Formula{Needs: f.Needs, Reads: f.Reads, Pos: f.Pos, Spare: f.Spare}
	for _, part := range f.Parts {
		out.add(whole(part))
	}
	return out
}

// Float returns the formula of a floating-point literal.
func Float(v float64) *Formula {
	f := Const(v)
	f.Real = true
	return f
}

// Bool returns the formula of true or false.
func Bool(b bool) *Formula { return Const(truth(b)).Integers() }

// Slots returns a formula that reads width variables, from slot on.
func Slots(slot, width int, needs Needs) *Formula {
	f := &Formula{Needs: needs}
	for i := range width {
		f.Parts = append(f.Parts, func(v Vars) float64 { return v[slot+i] })
	}
	return f
}

// Join returns the vector of all the formulas' components.
func Join(items ...*Formula) *Formula {
	f := Following(items...)
	for _, item := range items {
		for i := range item.Parts {
			f.add(item.component(i))
		}
		f.Real = f.Real || item.Real
		f.Continuous = f.Continuous || item.Continuous
	}
	return f
}

// Color reads "#rrggbb" or "#rrggbbaa" as four components from 0 to 1, still in sRGB.
func Color(text string) (*Formula, error) {
	digits := text[1:]
	if len(digits) == 6 {
		digits += "ff"
	}
	rgba, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 8 {
		return nil, fault.Inputf(fault.Pos{}, "%q is not a colour", text).Try(`Write "#rrggbb" or "#rrggbbaa", as in "#ff8800".`)
	}
	channel := func(shift int) float64 { return float64(rgba>>shift&255) / 255 }
	return Const(channel(24), channel(16), channel(8), channel(0)), nil
}

// Width is the number of components.
func (f *Formula) Width() int { return len(f.Parts) }

// Component is the scalar formula of component i.
func (f *Formula) Component(i int) *Formula {
	out := &Formula{Needs: f.Needs, Reads: f.Reads, Real: f.Real, Continuous: f.Continuous, Pos: f.Pos}
	out.add(f.component(i))
	return out
}

// Narrowed returns f with only width components if it can spare the others, and otherwise f itself.
func (f *Formula) Narrowed(width int) *Formula {
	dropped := f.Width() - width
	if dropped <= 0 || dropped > f.Spare {
		return f
	}
	out := *f
	out.Parts, out.Spare = f.Parts[:width], f.Spare-dropped
	return &out
}

// IsInteger reports whether arithmetic on component i is that of integers.
func (f *Formula) IsInteger(i int) bool { return f.component(i).exact != nil }

// Map applies fn to each component.
func (f *Formula) Map(fn func(float64) float64) *Formula {
	out := &Formula{Needs: f.Needs, Reads: f.Reads, Real: f.Real, Continuous: f.Continuous, Pos: f.Pos}
	for _, part := range f.Parts {
		out.Parts = append(out.Parts, func(v Vars) float64 { return fn(part(v)) })
	}
	return out
}

// At evaluates component i. A scalar has the same value at every i.
func (f *Formula) At(v Vars, i int) float64 {
	if len(f.Parts) == 1 {
		i = 0
	}
	return f.Parts[i](v)
}

// Number is like At, and keeps all the bits of an integer.
func (f *Formula) Number(v Vars, i int) elem.Number {
	if len(f.Parts) == 1 {
		i = 0
	}
	c := f.component(i)
	if c.exact != nil {
		return c.exact(v)
	}
	return elem.FromFloat(c.float(v))
}

// Value evaluates a scalar.
func (f *Formula) Value(v Vars) float64 { return f.Parts[0](v) }

// Text evaluates it for a message, as in "3" or "[1, 2]".
func (f *Formula) Text(v Vars) string {
	numbers := make([]string, f.Width())
	for i := range numbers {
		numbers[i] = f.Number(v, i).String()
	}
	if len(numbers) == 1 {
		return numbers[0]
	}
	return "[" + strings.Join(numbers, ", ") + "]"
}

// Count evaluates a scalar that must be a whole number, and no less than least. what names the value
// in the error.
func (f *Formula) Count(v Vars, least int, what string) (int, error) {
	x := f.Value(v)
	if x == math.Trunc(x) && x >= float64(least) && x <= 1<<53 {
		return int(x), nil
	}
	fix := fmt.Sprintf("It must be a whole number, at least %d.", least)
	if x > 1<<53 {
		fix = "That is more than any device can count to. Make it smaller."
	} else if x > 0 && x != math.Trunc(x) {
		fix += " Division is real: round with floor() or ceil()."
	}
	return 0, fault.Inputf(f.Pos, "%s is %v", what, x).Try("%s", fix)
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// AtMost makes of a stated count a whole number from 0 to all.
func AtMost(count, all *Formula) *Formula {
	f := Following(count, all)
	f.Parts = []Part{func(v Vars) float64 {
		if n := math.Floor(count.Value(v)); n > 0 {
			return min(n, all.Value(v))
		}
		return 0
	}}
	return f
}
