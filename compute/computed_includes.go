package compute

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// maxChoices limits how many meanings of an include's macros are followed.
const maxChoices = 64

// choice is one way to read macros that have several definitions.
type choice struct {
	macros     ctext.Macros
	conditions []string // The compiler has taken those definitions if all of these hold.
}

// includeComputed appends the header of an include that names a macro. Only the compiler knows
// which #if is true, so where the macro has several definitions, each header gets a condition.
func (u *unit) includeComputed(from scene.File, operand []ctext.Token, pos fault.Pos) error {
	directive := "#if "
	for _, c := range u.choices(operand) {
		name := strings.Trim(ctext.Spell(c.macros.Expand(operand)), `"<>`)
		header, found := u.find(from, name)
		if !found {
			continue
		}
		if c.conditions == nil {
			return u.include(header, pos)
		}
		u.add(directive+strings.Join(c.conditions, " && "), pos)
		directive = "#elif "
		u.ifDepth++
		if err := u.include(header, pos); err != nil {
			return err
		}
		u.ifDepth--
	}
	// This is an error only if the compiler reaches it.
	notFound := "#include " + ctext.Spell(operand)
	if directive == "#if " {
		u.add(notFound, pos)
		return nil
	}
	for _, line := range []string{"#else", notFound, "#endif"} {
		u.add(line, pos)
	}
	return nil
}

// choices lists the ways to read the macros that the tokens may expand through.
func (u *unit) choices(tokens []ctext.Token) []choice {
	choices := []choice{{macros: ctext.Macros{}}}
	seen := map[string]bool{}
	for queue := slices.Clone(tokens); len(queue) > 0; queue = queue[1:] {
		name := queue[0].Text
		if seen[name] || !queue[0].IsName() {
			continue
		}
		seen[name] = true
		definitions := u.definitionsOf(name)
		if definitions == nil {
			continue
		}
		var more []choice
		for number, macro := range definitions {
			queue = append(queue, macro.Body...)
			for _, c := range choices {
				c.macros = maps.Clone(c.macros)
				c.macros[name] = macro
				if len(definitions) > 1 {
					c.conditions = append(slices.Clone(c.conditions), fmt.Sprintf("%s == %d", definitionCounter(name), number))
				}
				more = append(more, c)
			}
		}
		choices = more[:min(len(more), maxChoices)]
	}
	return choices
}

// definitionCounter names a macro that holds the number of the definition in force of another macro.
// It is undefined, and so 0, for one that a -D option gives.
func definitionCounter(name string) string { return "__tandem_definition_of_" + name }

// definitionsOf returns the definitions of a macro so far. If there are several, it has each set the counter.
func (u *unit) definitionsOf(name string) (definitions []*ctext.Macro) {
	var lines []ctext.Line
	for i, text := range []string{optionMacros(u.source.Options), u.text()} {
		for _, line := range ctext.Lines(text) {
			if line.Directive == "define" && len(line.Tokens) > 0 && line.Tokens[0].Text == name {
				definitions = append(definitions, ctext.ReadMacro(line.Tokens))
				if i > 0 {
					lines = append(lines, line)
				}
			}
		}
	}
	if len(definitions) < 2 {
		return definitions
	}
	for i, line := range slices.Backward(lines) {
		number := len(definitions) - len(lines) + i
		counter := []string{"#undef " + definitionCounter(name), fmt.Sprintf("#define %s %d", definitionCounter(name), number)}
		u.lines = slices.Insert(u.lines, line.Last+1, counter...)
		u.places = slices.Insert(u.places, line.Last+1, u.places[line.Last], u.places[line.Last])
	}
	return definitions
}
