package plan

import "tandem/internal/fault"

// ReplacesDefault reports whether the scene has a buffer or a value for a shader's uniform that has a value of its own.
// The built-in eye and lens do not count, since shaders that are older than they have uniforms of those names.
func (r *LayerReader) ReplacesDefault(name string) bool {
	if name == "eye" || name == "lens" {
		return r.planner.plan.Declares(name)
	}
	_, _, err := r.planner.reader.Named(name, fault.Pos{})
	return err == nil
}
