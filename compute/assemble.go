package compute

import (
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// Assemble returns a source with its defines and includes written out, as a driver is given it, and the
// place that each of its lines came from. It needs no device, so each define keeps the type that it has
// before withTypedDefines.
func Assemble(source *scene.Source) (text string, places []fault.Pos, err error) {
	u, err := expand(source)
	return u.text(), u.places, err
}
