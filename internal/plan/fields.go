package plan

import (
	"maps"
	"math/bits"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// A field of a buffer's structs is read from a private buffer, into which one kernel gathers it. So
// nothing else needs to know of structs. A pass has the field gathered right before it runs. Layers and
// probes share another copy, which is derived.

// afterGathering returns the action, preceded by the gathering of the fields that it names.
func (p *planner) afterGathering(fields []*scene.Buffer, action Action, pos fault.Pos) Action {
	if fields == nil {
		return action
	}
	var passes Group
	for _, b := range fields {
		if !slices.Contains(p.plan.Buffers, b) {
			p.addBuffer(b)
			p.plan.purposes[b] = "the field " + b.Name + " in passes"
		}
		passes = append(passes, p.gather(b, pos))
	}
	return append(passes, &Pass{Pos: pos, Action: action})
}

// shown returns the buffer from which layers and probes read b. That is b itself, unless it is a field.
func (p *planner) shown(b *scene.Buffer, pos fault.Pos) *scene.Buffer {
	if b == nil || b.Field == nil {
		return b
	}
	if p.shownFields[b] == nil {
		own := p.newFieldCopy(b, "the field "+b.Name)
		p.derive(pos, []*scene.Buffer{own}, p.gather(own, pos))
		p.shownFields[b] = own
	}
	return p.shownFields[b]
}

func (p *planner) newFieldCopy(b *scene.Buffer, purpose string) *scene.Buffer {
	own := b.Field.Of.FieldBuffer(b.Field.Field)
	p.addBuffer(own)
	p.plan.purposes[own] = purpose
	return own
}

// launchesInSteps makes passes of a layer's calls for the steps, which cannot read what is derived.
// Where the calls read a field, each pass first gathers one element of it for each work-item.
func (p *planner) launchesInSteps(pos fault.Pos, calls ...Call) (passes []*Pass) {
	copies := map[*scene.Buffer]*scene.Buffer{}
	for _, c := range calls {
		for _, name := range slices.Sorted(maps.Keys(c.Args)) {
			b, _ := c.Args[name].(*scene.Buffer)
			if b == nil || b.Field == nil {
				continue
			}
			if copies[b] == nil {
				copies[b] = p.newFieldCopy(b, p.purpose)
				copies[b].Size, copies[b].Planes = c.Over, 0
			}
			c = c.WithOwn(name, copies[b])
		}
		pass := p.launch(c, pos)
		var gathers Group
		for _, a := range pass.Action.(*Launch).Args {
			if a.Buffer != nil && a.Buffer.Field != nil {
				gathers = append(gathers, p.gather(a.Buffer, pos))
			}
		}
		if gathers != nil {
			pass = &Pass{Pos: pos, Action: append(gathers, pass)}
		}
		passes = append(passes, pass)
	}
	return passes
}

// gather fills a field's buffer. It moves whole words of the widest type that the layout allows,
// since in a packed struct a number may lie at any byte.
func (p *planner) gather(b *scene.Buffer, pos fault.Pos) *Pass {
	f := b.Field
	stride, used := f.Of.Type.Size(), b.Type.Width*b.Type.Scalar.Size()
	word := elem.Word(stride, f.Offset, used)
	size := word.Size()
	words := b.Type.Size() / size
	call := NewCall("field.cl").Define("WORD", word).With("from", Cast{f.Of, word}).With("to", Cast{b, word}).With("count", b.Len()).
		With("stride", stride/size).With("offset", f.Offset/size).With("used", used/size).With("shift", bits.TrailingZeros(uint(words)))
	items := b.Len().Map(func(count float64) float64 { return count * float64(words) })
	return p.launch(call.ForKernel("gather_field", []*formula.Formula{items}, 256), pos)
}
