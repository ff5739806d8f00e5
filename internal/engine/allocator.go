package engine

import (
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// allocator gives GL a side of whatever it draws.
type allocator struct{ *Session }

func (a allocator) Allocate(b *scene.Buffer, layout cl.Layout) (*cl.Mem, error) {
	mem, err := a.link.Allocate(b.Name, layout, a.gl != nil && a.drawn[b.Index])
	if err != nil {
		return nil, fault.Locate(err, b.Pos)
	}
	a.copied[b.Index] = a.link.Copied(mem)
	if b.PerView() {
		a.link.SetApart(mem)
	}
	return mem, nil
}

func (a allocator) Suits(b *scene.Buffer, mem *cl.Mem) bool {
	a.copied[b.Index] = a.link.Copied(mem)
	return a.link.Drawable(mem) == (a.gl != nil && a.drawn[b.Index])
}

func (a allocator) Free(mem *cl.Mem) { a.link.Free(mem) }
