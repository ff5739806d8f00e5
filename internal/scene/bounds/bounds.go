// Package bounds rewrites OpenCL C so that it checks its own accesses to memory, on any driver.
// The rewritten code calls the functions of kernels/engine/bounds.h, which must come before it.
//
// Every kernel gets two more arguments: the table of bounds.h, and an int that is 1.
package bounds

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/scene/ctext"
)

// Site is an access that the rewritten code checks.
type Site struct {
	Line   int // This is its line in the original code, counted from 0.
	Writes bool
	Helper bool   // It is in a function that is no kernel.
	Array  string // If the site declares an array, or checks an index against the length of one, this is that array.

	// Omit leaves the site unchecked. An element of a vector may be written as v[i], and has no address.
	Omit bool
}

// Argument is an argument of a kernel that points to memory.
type Argument struct {
	Index int
	Name  string
	Local bool
}

// Program is code whose accesses have been found.
type Program struct {
	Sites []Site

	tokens    []ctext.Token
	functions []*function
	accesses  []*access // There is one for each site. Each comes after those inside it.
	kernels   map[string][]Argument
}

// Read finds the accesses of preprocessed code that compiles. It needs all the kernels, by name.
func Read(tokens []ctext.Token, kernels map[string][]Argument) *Program {
	p := &Program{tokens: tokens, functions: scan(tokens), kernels: kernels}
	for _, f := range p.functions {
		for _, a := range f.accesses {
			_, inKernel := kernels[f.name]
			site := Site{Line: tokens[max(a.span.first, a.middle)].Line, Writes: a.writes, Helper: !inKernel}
			switch a.form {
			case index:
				site.Array = ctext.Spell(tokens[a.span.first:a.middle])
			case local:
				site.Array = tokens[a.span.first].Text
			}
			p.Sites, p.accesses = append(p.Sites, site), append(p.accesses, a)
		}
	}
	return p
}

// MostLocals is the most arrays and arguments in local memory that one kernel has.
func (p *Program) MostLocals() (most int) {
	for _, f := range p.functions {
		count := 0
		for _, argument := range p.kernels[f.name] {
			if argument.Local {
				count++
			}
		}
		for _, a := range f.accesses {
			if a.form == local {
				count++
			}
		}
		most = max(most, count)
	}
	return most
}

// siteMark starts the line on which a site's check begins.
const siteMark = "\n/* site %d */ "

// SiteOn returns the site whose check begins on a line of the rewritten code.
func SiteOn(line string) (site int, found bool) {
	_, err := fmt.Sscanf(line, strings.TrimSpace(siteMark), &site)
	return site, err == nil
}

// Rewrite returns the code with its checks.
func (p *Program) Rewrite() string {
	plain := p.withTable()
	checked := slices.Clone(plain)
	for site, a := range p.accesses {
		if !p.Sites[site].Omit {
			a.insertCheck(site, plain, checked)
		}
	}
	return strings.Join(checked, " ") + "\n"
}

// withTable returns the texts of the tokens, with the table handed from each kernel down to every
// function that has an access.
func (p *Program) withTable() []string {
	texts := make([]string, len(p.tokens))
	for i, t := range p.tokens {
		texts[i] = t.Text
	}
	add := func(list span, item string) {
		switch {
		case list.end-list.first == 1 && texts[list.first] == "void":
			texts[list.first] = item
		case list.end == list.first:
			texts[list.end] = item + texts[list.end]
		default:
			texts[list.end] = ", " + item + texts[list.end]
		}
	}
	takes := p.takesTable()
	for _, f := range p.functions {
		arguments, inKernel := p.kernels[f.name]
		switch {
		case inKernel:
			add(f.params, "__TANDEM_KERNEL")
		case takes[f.name]:
			add(f.params, "__TANDEM_BOUNDS")
		}
		if inKernel && f.body != 0 {
			texts[f.body] += prologue(arguments)
		}
		for _, c := range f.calls {
			if _, isKernel := p.kernels[c.name]; isKernel {
				add(c.args, "__tandem->table, 0")
				continue
			}
			if !takes[c.name] {
				continue
			}
			add(c.args, "__tandem")
			if name := c.args.first - 2; inKernel {
				texts[name] = fmt.Sprintf("(__tandem->call = %d, %s", p.tokens[name].Line, texts[name])
				texts[c.args.end] += ")"
			}
		}
	}
	return texts
}

// prologue returns the statements with which a kernel notes where its arguments are.
func prologue(arguments []Argument) string {
	var text strings.Builder
	text.WriteString(" __TANDEM_BEGIN;")
	for _, a := range arguments {
		fmt.Fprintf(&text, " __TANDEM_ARGUMENT(%d, %s);", a.Index, a.Name)
	}
	return text.String()
}

// takesTable says which functions need the table. The others stay as they are, since one of them may
// overload a built-in function.
func (p *Program) takesTable() map[string]bool {
	takes := map[string]bool{}
	for name := range p.kernels {
		takes[name] = true
	}
	for grew := true; grew; {
		grew = false
		for _, f := range p.functions {
			needs := len(f.accesses) > 0 || slices.ContainsFunc(f.calls, func(c call) bool { return takes[c.name] })
			if needs && !takes[f.name] {
				takes[f.name], grew = true, true
			}
		}
	}
	return takes
}

// insertCheck wraps the texts of an access in checked. Where only the type of an expression is
// wanted it repeats those of plain, so that every side effect still happens once.
func (a *access) insertCheck(site int, plain, checked []string) {
	first, last := a.span.first, a.span.end-1
	spell := func(first, end int) string { return strings.Join(plain[first:end], " ") }
	wrap := func(before, after string) {
		checked[first] = before + checked[first]
		checked[last] += after
	}
	root := "__TANDEM_NO_ROOT"
	if a.root != "" {
		root = "(size_t)" + a.root
	}
	// reach opens a call that checks count elements at a pointer of the given type, and gives it back.
	reach := func(like string, count int) string {
		return fmt.Sprintf(siteMark+"((__typeof__(&*(%s)))__tandem_reach(__tandem, %[1]d, %[3]s, %[4]d * sizeof(*(%[2]s)), ", site, like, root, count)
	}
	switch a.form {
	case element:
		wrap("(*"+reach("&("+spell(first, a.span.end)+")", 1)+"&(", "))))")
	case pointer:
		wrap(reach(spell(first, a.span.end), 1)+"(", ")))")
	case vector:
		wrap("0, "+reach(spell(a.middle+1, a.span.end), a.count)+"(size_t)(", ")))")
		checked[a.middle] = fmt.Sprintf(") * %d + (", a.stride)
	case local:
		checked[a.middle] += fmt.Sprintf(" __TANDEM_ARRAY(%d, %s);", site, plain[first])
	case index:
		checked[a.middle] += fmt.Sprintf("__tandem_index(__tandem, %d, __TANDEM_LENGTH((%s)), (", site, spell(first, a.middle))
		checked[last] = "))" + checked[last]
	}
}
