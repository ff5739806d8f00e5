package compute

import (
	"slices"
	"sync"

	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// Cache holds the programs of one context, so that a new version of a scene builds only what
// has changed. Any thread may use it. The zero Cache is empty.
type Cache struct {
	mu      sync.Mutex
	entries []*cached
}

type cached struct {
	program *program
	key     string
	users   int
	lasting bool // Tandem's own: they are few, and a layer that was hidden may come back
}

// borrow gives the program with that key, building it if need be. An empty key matches none.
func (c *Cache) borrow(context *cl.Context, source *scene.Source, key string, lasting bool) (*program, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.entries, func(e *cached) bool { return e.key == key && key != "" })
	if i < 0 {
		c.mu.Unlock() // a frame may need another program meanwhile
		built, err := build(context, source)
		if c.mu.Lock(); err != nil {
			return nil, err
		}
		i, c.entries = len(c.entries), append(c.entries, &cached{program: built, key: key, lasting: lasting})
	}
	e := c.entries[i]
	e.users++
	p := *e.program
	p.Program, p.context, p.source, p.entry = p.In(context), context, source, e
	return &p, nil
}

func (c *Cache) giveBack(p *program) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p.entry.users--; p.entry.users == 0 && !p.entry.lasting {
		p.Release()
		c.entries = slices.DeleteFunc(c.entries, func(e *cached) bool { return e == p.entry })
	}
}

// Release frees what is left after the last simulation's release.
func (c *Cache) Release(context *cl.Context) {
	for _, e := range c.entries {
		e.program.In(context).Release()
	}
	c.entries = nil
}
