package compute

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

var (
	identifier = regexp.MustCompile(`\b[A-Za-z_]\w*`)
	member     = regexp.MustCompile(`(?:\.|->)([A-Za-z_]\w*)`)
	// suffix matches what a macro pastes to a name of the user's, to make a name of its own.
	suffix  = regexp.MustCompile(`##(_\w+)[^\w#]`)
	swizzle = regexp.MustCompile(`^([xyzw]{1,4}|s[0-9a-f]+|lo|hi|even|odd)$`)
)

// isLibrary also counts a copy of stencil.h beside the source, since a wrapper uses its names.
func isLibrary(pos fault.Pos) bool {
	return strings.HasPrefix(pos.File, scene.Library("tandem").String()+"/") || isStencilHeader(pos)
}

// splitOffLibrary returns the lines of the built-in headers, and the user's. Those of a wrapper are neither.
func (u *unit) splitOffLibrary() (library, own string) {
	var libraryLines, ownLines strings.Builder
	for i, line := range u.lines {
		if isLibrary(u.places[i]) {
			libraryLines.WriteString(line + "\n")
		} else if u.source.Wrapper.After == "" || u.places[i] != u.source.Wrapper.Pos {
			ownLines.WriteString(line + "\n")
		}
	}
	return libraryLines.String(), ownLines.String()
}

// keepLibraryApart stops the names inside the built-in headers from meeting the source's own. The headers
// do not see the source's macros, and a name that both declare is renamed in the headers.
// Where nothing meets, the text stays as it is.
func (u *unit) keepLibraryApart(library string) {
	if library == "" {
		return
	}
	own := optionMacros(u.source.Options) + u.own
	libraryCode := ctext.WithoutComments(library)
	u.renameInLibrary(clashes(libraryCode, ctext.WithoutComments(own)))
	u.hideFromLibrary(macrosAmong(own, identifier.FindAllString(libraryCode, -1)))
}

// clashes finds the names that the headers must give up.
func clashes(library, own string) map[string]bool {
	clashing := map[string]bool{}
	declared := ctext.ReadDeclarations(own)
	for name := range ctext.ReadDeclarations(library) {
		clashing[name] = declared[name] != nil
	}
	// These are in macros too, which expand among the source's own macros and variables.
	for _, match := range member.FindAllStringSubmatch(library, -1) {
		if name := match[1]; declared[name] != nil && !swizzle.MatchString(name) {
			clashing[name] = true
		}
	}
	for _, match := range suffix.FindAllStringSubmatch(library, -1) {
		clashing[match[1]] = strings.Contains(own, match[1])
	}
	return clashing
}

func (u *unit) renameInLibrary(names map[string]bool) {
	for i, line := range u.lines {
		if !isLibrary(u.places[i]) {
			continue
		}
		u.lines[i] = identifier.ReplaceAllStringFunc(line, func(name string) string {
			if names[name] {
				return "__tandem_" + name
			}
			return name
		})
	}
}

// macrosAmong returns those of the names that a text defines as macros.
func macrosAmong(text string, names []string) []string {
	found := map[string]bool{}
	for _, line := range ctext.Lines(text) {
		if line.Directive == "define" && len(line.Tokens) > 0 && slices.Contains(names, line.Tokens[0].Text) {
			found[line.Tokens[0].Text] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// hideFromLibrary undefines macros before each built-in header, and brings them back after it.
func (u *unit) hideFromLibrary(macros []string) {
	lines, places := u.lines, u.places
	u.lines, u.places = nil, nil
	for i, line := range lines {
		inside := isLibrary(places[i])
		starts := inside && (i == 0 || !isLibrary(places[i-1]))
		ends := !inside && i > 0 && isLibrary(places[i-1])
		for _, name := range macros {
			if starts {
				u.add(`#pragma push_macro("`+name+`")`, places[i])
				u.add("#undef "+name, places[i])
			} else if ends {
				u.add(`#pragma pop_macro("`+name+`")`, places[i])
			}
		}
		u.add(line, places[i])
	}
}
