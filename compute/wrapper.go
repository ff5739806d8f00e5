package compute

import (
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// stencilHeader has what a wrapper builds on.
const stencilHeader = "tandem/stencil.h"

func isStencilHeader(pos fault.Pos) bool {
	return strings.HasSuffix(filepath.ToSlash(pos.File), stencilHeader)
}

// addGenerated appends code of the source's wrapper. Its errors are blamed on the pass that it was written for.
func (u *unit) addGenerated(text string) {
	for line := range strings.Lines(text) {
		u.add(strings.TrimSuffix(line, "\n"), u.source.Wrapper.Pos)
	}
}

// addWrapper appends the code that follows the source. Those of its names that the source declares too
// are renamed, just as in the built-in headers.
func (u *unit) addWrapper() error {
	_, own := u.splitOffLibrary()
	declared := ctext.ReadDeclarations(optionMacros(u.source.Options) + own)
	pieces := strings.Split(u.source.Wrapper.After, scene.UserMark)
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = identifier.ReplaceAllStringFunc(pieces[i], func(name string) string {
			if declared[name] != nil {
				return "__tandem_" + name
			}
			return name
		})
	}
	if !slices.ContainsFunc(u.places, isStencilHeader) {
		if err := u.include(scene.Library(stencilHeader), u.source.Wrapper.Pos); err != nil {
			return err
		}
	}
	u.addGenerated(strings.Join(pieces, ""))
	return nil
}
