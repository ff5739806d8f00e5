package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/plan"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui/ticks"
)

// piece is fixed text, or else a value.
type piece struct {
	text   string
	value  *formula.Formula
	format string // This is the value's verb for fmt. If it is empty, the value is written as suits it.
}

var (
	placeholder  = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}`)
	numberFormat = regexp.MustCompile(`^\+?(\.\d{1,2}[feg]|d)$`)
)

// readPieces cuts a text at each {expression} or {expression:format}. A doubled brace stands for itself.
func readPieces(r *plan.LayerReader, n *tomldoc.Node) []piece {
	text := n.Text("")
	var pieces []piece
	done := 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		pieces = append(pieces, piece{text: text[done:at[0]]})
		done = at[1]
		found := text[at[0]:at[1]]
		if found == "{{" || found == "}}" {
			pieces = append(pieces, piece{text: found[:1]})
			continue
		}
		expression, format, stated := cutFormat(strings.Trim(found, "{}"))
		if stated {
			if !numberFormat.MatchString(format) {
				n.Errorf("%q in %s is not a number format", format, found).
					Try("The formats are .2f for decimals, .2e for an exponent and .3g for significant digits, with any count, and d for a whole number. A + before one shows the sign.")
			}
			format = "%" + strings.Replace(format, "d", ".0f", 1)
		}
		pieces = append(pieces, piece{value: r.Expression(expression, n.Pos), format: format})
	}
	return append(pieces, piece{text: text[done:]})
}

// cutFormat cuts text at its last colon, unless that belongs to a conditional.
func cutFormat(text string) (expression, format string, found bool) {
	if strings.Count(text, ":") <= strings.Count(text, "?") {
		return text, "", false
	}
	colon := strings.LastIndex(text, ":")
	return text[:colon], text[colon+1:], true
}

// evaluate returns the piece as it reads with these variables.
func (p piece) evaluate(vars formula.Vars) string {
	if p.value == nil {
		return p.text
	}
	numbers := make([]string, p.value.Width())
	for i := range numbers {
		numbers[i] = p.number(vars, i)
	}
	return strings.Join(numbers, ", ")
}

// number writes one component of the value.
func (p piece) number(vars formula.Vars, i int) string {
	v, exact := p.value.At(vars, i), p.value.Number(vars, i)
	integer := p.value.IsInteger(i) && exact.IsWhole()
	switch {
	case integer && p.format == "%+.0f" && v >= 0:
		return "+" + exact.String()
	case integer && (p.format == "" || strings.HasSuffix(p.format, ".0f")):
		return ticks.Label(exact.String())
	case p.format != "":
		return ticks.Label(fmt.Sprintf(p.format, v))
	}
	return ticks.Value(v, p.digitsFor(v))
}

// digitsFor gives a changing value four digits, since its last ones are noise that differs between devices.
// A whole number keeps its digits, unless it has so many that it is whole only because it is large.
func (p piece) digitsFor(v float64) int {
	digits, mostWhole := 4, 10
	if !p.changes() {
		digits, mostWhole = ticks.SettingDigits(v, 4), 15
	}
	if whole := ticks.WholeDigits(v); whole > 0 && whole <= mostWhole {
		return whole
	}
	return digits
}

func (p piece) changes() bool { return p.value != nil && p.value.Needs != 0 }

// typical is like evaluate, but has a number of the usual length for each value that changes.
func (p piece) typical(vars formula.Vars) string {
	if !p.changes() {
		return p.evaluate(vars)
	}
	number := ticks.Label(fmt.Sprintf(cmp.Or(p.format, "%.3f"), 0.0))
	return strings.Join(slices.Repeat([]string{number}, p.value.Width()), ", ")
}
