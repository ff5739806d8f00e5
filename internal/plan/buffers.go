package plan

import (
	"fmt"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

var (
	uint1  = elem.Type{Scalar: elem.UInt, Width: 1}
	uint2  = elem.Type{Scalar: elem.UInt, Width: 2}
	float1 = elem.Type{Scalar: elem.Float, Width: 1}
	float4 = elem.Type{Scalar: elem.Float, Width: 4}
)

// Purpose names the part of the scene that first needed a private buffer, as in "the probes".
func (p *Plan) Purpose(b *scene.Buffer) string { return p.purposes[b] }

// ForLayers reports whether b is a private buffer that only layers need.
func (p *Plan) ForLayers(b *scene.Buffer) bool { return p.users[b] != nil }

func (p *planner) addBuffer(b *scene.Buffer) {
	b.Index = len(p.plan.Buffers)
	p.plan.Buffers = append(p.plan.Buffers, b)
}

// newPrivate adds a private buffer that starts as zeros.
func (p *planner) newPrivate(name string, t elem.Type, pos fault.Pos, size ...*formula.Formula) *scene.Buffer {
	b := &scene.Buffer{Name: name, Pos: pos, Type: t, Size: size, Fill: make([]byte, t.Size()), Private: true}
	p.addBuffer(b)
	p.plan.purposes[b] = p.purpose
	return b
}

// findPrivate returns the private buffer of that name, or nil.
func (p *planner) findPrivate(name string) *scene.Buffer {
	for _, b := range p.plan.Buffers {
		if b.Private && b.Name == name {
			return b
		}
	}
	return nil
}

// private returns the private buffer of that name, and adds it if there is none yet.
// So passes that run one after another can share their working space.
func (p *planner) private(name string, t elem.Type, pos fault.Pos, size ...*formula.Formula) *scene.Buffer {
	if b := p.findPrivate(name); b != nil {
		return b
	}
	return p.newPrivate(name, t, pos, size...)
}

// scratch returns working space of count elements. All passes that ask for the same use, type and
// count share it.
func (p *planner) scratch(use string, t elem.Type, pos fault.Pos, count float64) *scene.Buffer {
	b := p.private(fmt.Sprintf("%s (%.0f %s)", use, count, t), t, pos, formula.Const(count))
	b.Unwatched = true
	return b
}

// BufferNamed finds one of the scene's own buffers or images. Its error has the given place.
func (p *Plan) BufferNamed(name string, pos fault.Pos) (*scene.Buffer, error) {
	var names []string
	for _, b := range p.Buffers {
		if b.Private {
			continue
		}
		if b.Name == name {
			return b, nil
		}
		names = append(names, b.Name)
	}
	return nil, fault.Inputf(pos, "unknown buffer %q", name).Suggest(name, "buffers", names)
}
