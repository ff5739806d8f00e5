package plan

import "tandem/internal/fault"

// HasName reports whether Named would find a buffer or a value.
func (r *LayerReader) HasName(name string) bool {
	_, _, err := r.planner.reader.Named(name, fault.Pos{})
	return err == nil
}
