package compute

import (
	"cmp"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// withDoubleDefines returns the program's text with each floating-point define as a double literal in
// the statements that have a double. It stays a float in all others, which therefore need no fp64.
// One macro cannot be both, so such a text has been preprocessed. Its lines keep their numbers.
func (p *program) withDoubleDefines(u *unit) (string, error) {
	defines := slices.DeleteFunc(slices.Clone(p.source.Defines), func(d scene.Define) bool { return d.Float == nil })
	mayMatter := func(d scene.Define) bool { return strings.Contains(p.text+p.options, "double") || asFloat(d) != nil }
	if !slices.ContainsFunc(defines, mayMatter) {
		return p.text, nil
	}
	macros := optionMacros(p.source.Options)
	code, err := p.preprocess(macros+p.text, defineOption.ReplaceAllString(p.options, ""))
	if err != nil {
		return p.text, nil //nolint:nilerr // The build of the text then fails too, and says where.
	}
	var errs fault.List
	widened := false
	for i, hasDouble := range ctext.WithDoubles(code) {
		t := &code[i]
		t.Line = max(0, t.Line-strings.Count(macros, "\n"))
		found := slices.IndexFunc(defines, func(d scene.Define) bool { return t.From(d.Name) && t.Text == strings.Trim(d.Text, "(-)") })
		if found < 0 {
			continue
		}
		if hasDouble {
			t.Text = strings.TrimSuffix(t.Text, "f")
			widened = true
		} else if err := asFloat(defines[found]); err != nil {
			errs.Inputf(u.places[t.Line], "%s is a float here, and %v", defines[found].Name, err).Try("Choose other units, or compute this in doubles.")
		}
	}
	if !widened {
		return p.text, errs.Err()
	}
	return onTheirLines(code, len(u.lines)), errs.Err()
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
