package compute

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
	"tandem/internal/scene/formula"
)

// withTypedDefines returns the program's text with each define in the type that its place needs.
// A floating-point define is a double among doubles. It stays a float elsewhere, so that functions of
// floats need no fp64. One that is whole only by chance is not truncated by a division among floats.
// One macro cannot be all of these, so such a text has been preprocessed. Its lines keep their numbers.
func (p *program) withTypedDefines(u *unit) (string, error) {
	defines := slices.DeleteFunc(slices.Clone(p.source.Defines), func(d scene.Define) bool { return d.Float == nil && d.Whole == scene.AsWritten })
	mayMatter := func(d scene.Define) bool {
		return d.Float == nil || strings.Contains(p.ownText+p.options, "double") || asFloat(d) != nil
	}
	if !slices.ContainsFunc(defines, mayMatter) {
		return p.text, nil
	}
	macros := optionMacros(p.source.Options)
	code, err := p.preprocess(macros+p.text, defineOption.ReplaceAllString(p.options, ""))
	if err != nil {
		return p.text, nil //nolint:nilerr // The build of the text then fails too, and says where.
	}
	r := retyper{unit: u, literals: map[*ctext.Token]scene.Define{}}
	for i := range code {
		t := &code[i]
		t.Line = max(0, t.Line-strings.Count(macros, "\n"))
		found := slices.IndexFunc(defines, func(d scene.Define) bool { return t.From(d.Name) && t.Text == strings.Trim(d.Text, "(-)") })
		if found >= 0 {
			r.literals[t] = defines[found]
		}
	}
	before := ctext.Words(code)
	arithmetic := ctext.ReadArithmetic(code, func(t *ctext.Token) bool { return r.literals[t].Name != "" })
	for _, division := range arithmetic.Divisions {
		r.settle(division)
	}
	for i, inDoubles := range arithmetic.InDoubles {
		r.setPrecision(&code[i], inDoubles)
	}
	if slices.Equal(before, ctext.Words(code)) {
		return p.text, r.errs.Err()
	}
	return onTheirLines(code, len(u.lines)), r.errs.Err()
}

// retyper rewrites the literals that defines have expanded to.
type retyper struct {
	unit     *unit
	literals map[*ctext.Token]scene.Define
	errs     fault.List
}

func (r *retyper) setPrecision(t *ctext.Token, inDoubles bool) {
	d, isDefine := r.literals[t]
	switch {
	case !isDefine:
	case inDoubles:
		t.Text = strings.TrimSuffix(t.Text, "f")
	case d.Float != nil:
		if err := asFloat(d); err != nil {
			r.errs.Inputf(r.unit.places[t.Line], "%s is a float here, and %v", d.Name, err).Try("Choose other units, or compute this in doubles.")
		}
	}
}

// settle makes a division real if that is certainly meant, and refuses it if either meaning is possible.
func (r *retyper) settle(division ctext.Division) {
	isFloat := func(t *ctext.Token) bool { return strings.HasSuffix(t.Text, "f") }
	takesFractions := func(t *ctext.Token) bool { return r.literals[t].Whole == scene.ForNow }
	dividend := strings.Trim(strings.Join(ctext.Words(division.Dividend), ""), "(-)")
	quotient := constantQuotient(division)
	switch {
	case slices.ContainsFunc(division.Marked, isFloat): // A division within it has been made real.
	case slices.ContainsFunc(division.Marked, takesFractions), dividend == "1", math.Abs(quotient) < 1, math.IsInf(quotient, 0):
		// Nobody divides integers to get a certain zero, or by zero.
		for _, t := range division.Marked {
			t.Text += ".0f"
		}
	case math.Mod(quotient, 1) == 0: // Both meanings give the same number.
	case division.HasRemainder: // The two split an index, and would not compile with a fraction.
	default:
		t := division.Marked[0]
		d := r.literals[t]
		r.errs.Inputf(r.unit.places[t.Line], "%s is %s, a whole number only by chance, so this division may be meant to drop its remainder or to keep it", d.Name, strings.Trim(d.Text, "()")).
			Try("For an integer, put floor(...) around the expression of %s.\nFor a real number, write one of its numbers or params with a point, as in 16.0.", d.Name)
	}
}

// plainQuotient matches one division of sums and products of integers, which C and formulas write alike.
var plainQuotient = regexp.MustCompile(`^[-+*()\d ]+/[-+*()\d ]+$`)

// constantQuotient returns the real result of a division of numbers, and NaN for any other division.
func constantQuotient(division ctext.Division) float64 {
	text := strings.Join(ctext.Words(division.Dividend), " ") + " / " + strings.Join(ctext.Words(division.Divisor), " ")
	if !plainQuotient.MatchString(text) {
		return math.NaN()
	}
	f, err := formula.Compile(text, nil)
	if err != nil {
		return math.NaN()
	}
	return f.Value(nil)
}

// asFloat says why a float cannot hold a define, if it cannot.
func asFloat(d scene.Define) error {
	return cmp.Or(elem.Float.Put(make([]byte, 4), *d.Float), elem.Float.CheckUnderflow(*d.Float))
}

// onTheirLines writes preprocessed code as a text of so many lines.
func onTheirLines(code []ctext.Token, count int) string {
	lines := make([][]string, count)
	line := 0
	for _, t := range code {
		line = max(line, t.Line)
		lines[line] = append(lines[line], t.Text)
	}
	var text strings.Builder
	for _, words := range lines {
		// A directive has line ends around it, which it needs only beside other tokens.
		text.WriteString(strings.Trim(strings.Join(words, " "), "\n") + "\n")
	}
	return text.String()
}
