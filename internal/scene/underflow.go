package scene

import (
	"tandem/internal/elem"
	"tandem/internal/scene/formula"
)

// CheckUnderflow refuses a fixed value that is too small for a t. A value that changes during the
// run may fade to zero, as the tail of a pulse does.
func CheckUnderflow(t elem.Type, f *formula.Formula, vars formula.Vars) error {
	if f.Needs != 0 || !t.Scalar.Real() {
		return nil
	}
	for i := range min(f.Width(), t.Width) {
		if err := t.Scalar.CheckUnderflow(f.At(vars, i)); err != nil {
			return err
		}
	}
	return nil
}
