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
	entries []*cacheEntry

	trials     []*trial
	background sync.WaitGroup // It counts the goroutines that build and free the trials' programs.
}

type cacheEntry struct {
	program *program
	key     string
	users   int

	// permanent keeps a program that has no users. Tandem's own programs are kept, since they are
	// few, and a hidden layer may be shown again.
	permanent bool
}

// borrow returns the program with that key, and builds it if the cache has none. An empty key
// matches nothing. The caller must pass the program to giveBack when it is done.
func (c *Cache) borrow(context *cl.Context, source *scene.Source, key string, permanent bool) (*program, error) {
	entry := c.addUser(key)
	if entry == nil {
		// The lock is not held during the build, since a frame may need another program meanwhile.
		built, err := build(context, source)
		if err != nil {
			return nil, err
		}
		entry = &cacheEntry{program: built, key: key, users: 1, permanent: permanent}
		c.mu.Lock()
		c.entries = append(c.entries, entry)
		c.mu.Unlock()
	}
	// The copy shares the built program, and has the borrower's own context and source.
	p := *entry.program
	p.Program = p.In(context)
	p.context, p.source, p.entry = context, source, entry
	return &p, nil
}

// addUser counts one more user of the entry with that key. It returns nil if there is none.
func (c *Cache) addUser(key string) *cacheEntry {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range c.entries {
		if key != "" && entry.key == key {
			entry.users++
			return entry
		}
	}
	return nil
}

func (c *Cache) giveBack(p *program) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p.entry.users--
	if p.entry.users == 0 && !p.entry.permanent {
		p.Release()
		c.entries = slices.DeleteFunc(c.entries, func(e *cacheEntry) bool { return e == p.entry })
	}
}

// Release frees the remaining programs. Call it after the last simulation has been released.
func (c *Cache) Release(context *cl.Context) {
	c.background.Wait()
	for _, e := range c.entries {
		e.program.In(context).Release()
	}
	c.entries = nil
}
