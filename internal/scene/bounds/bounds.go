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
	Array  string // If the site checks an index against the length of an array, this is that array.

	// Omit leaves the site unchecked. An element of a vector may be written as v[i], and has no address.
	Omit bool
}

// Program is code whose accesses have been found.
type Program struct {
	Sites []Site

	tokens    []ctext.Token
	functions []*function
	accesses  []*access // There is one for each site. Each comes after those inside it.
	kernels   map[string][]string
}

// Read finds the accesses of preprocessed code that compiles. For each kernel, kernels has the names of
// its arguments, which are empty for those that point to no memory. Each has the table's slot of its index.
func Read(tokens []ctext.Token, kernels map[string][]string) *Program {
	p := &Program{tokens: tokens, functions: scan(tokens), kernels: kernels}
	for _, f := range p.functions {
		for _, a := range f.accesses {
			site := Site{Line: tokens[max(a.span.first, a.middle)].Line, Writes: a.writes}
			if a.form == index {
				site.Array = ctext.Spell(tokens[a.span.first:a.middle])
			}
			p.Sites, p.accesses = append(p.Sites, site), append(p.accesses, a)
		}
	}
	return p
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
		if names, isKernel := p.kernels[f.name]; isKernel {
			add(f.params, "__TANDEM_TABLE, int __tandem_outermost")
			if f.body != 0 {
				texts[f.body] += locate(names)
			}
		} else if takes[f.name] {
			add(f.params, "__TANDEM_TABLE")
		}
		for _, c := range f.calls {
			if _, isKernel := p.kernels[c.name]; isKernel {
				add(c.args, "__tandem_table, 0")
			} else if takes[c.name] {
				add(c.args, "__tandem_table")
			}
		}
	}
	return texts
}

// locate returns the statements with which a kernel notes where its buffers are.
func locate(names []string) string {
	var text strings.Builder
	for slot, name := range names {
		if name != "" {
			fmt.Fprintf(&text, " __TANDEM_LOCATE(%d, %s);", slot, name)
		}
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
		return fmt.Sprintf(siteMark+"((__typeof__(&*(%s)))__tandem_reach(__tandem_table, %[1]d, %[3]s, %[4]d * sizeof(*(%[2]s)), ", site, like, root, count)
	}
	switch a.form {
	case element:
		wrap("(*"+reach("&("+spell(first, a.span.end)+")", 1)+"&(", "))))")
	case pointer:
		wrap(reach(spell(first, a.span.end), 1)+"(", ")))")
	case vector:
		wrap("0, "+reach(spell(a.middle+1, a.span.end), a.count)+"(size_t)(", ")))")
		checked[a.middle] = fmt.Sprintf(") * %d + (", a.stride)
	case index:
		checked[a.middle] += fmt.Sprintf("__tandem_index(__tandem_table, %d, __TANDEM_LENGTH((%s)), (", site, spell(first, a.middle))
		checked[last] = "))" + checked[last]
	}
}
