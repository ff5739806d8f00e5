// Package interop pairs OpenGL objects with OpenCL memory. A pair is one shared allocation or,
// where that fails, two that are kept equal by copying through the host.
//
// A Link is for one thread at a time, on which a GL context of the share group is current.
package interop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/cl"
)

// Link allocates a scene's memory, and hands what is drawn back and forth.
type Link struct {
	// Fallback is told why, when wrapping an object fails and the link goes on by copying.
	// If it is nil the failure is an error.
	Fallback func(reason string)

	// Costs, if set, is added to. Measuring takes further waits.
	Costs *Costs

	context *cl.Context
	sharing bool
	pairs   map[*cl.Mem]*pair
	shared  []*cl.Mem
}

// Costs are the times that handing over takes.
type Costs struct{ Acquire, Release, Copy time.Duration }

type pair struct {
	object object
	shared bool
	copied uint64 // the version that GL has, where it is a copy
}

// New makes a link. With sharing, context must have been derived from the current GL context.
func New(context *cl.Context, sharing bool) *Link {
	return &Link{context: context, sharing: sharing, pairs: map[*cl.Mem]*pair{}}
}

// Allocate makes memory that, if drawn, has a GL object too. Call it outside With.
func (l *Link) Allocate(name string, layout cl.Layout, drawn bool) (*cl.Mem, error) {
	if !drawn {
		return l.context.NewMem(name, layout)
	}
	o, err := newObject(name, layout)
	if err != nil {
		return nil, err
	}
	var mem *cl.Mem
	if l.sharing {
		gl.Finish()
		if mem, err = l.context.WrapGL(name, layout, o.name); err == nil {
			l.pairs[mem], l.shared = &pair{object: o, shared: true}, append(l.shared, mem)
			return mem, nil
		}
	}
	if err != nil && l.Fallback != nil {
		l.Fallback(fmt.Sprintf("%s could not be shared: %v", name, err))
		l.sharing, err = false, nil
	}
	if err == nil {
		mem, err = l.context.NewMem(name, layout)
	}
	if err != nil {
		o.release()
		return nil, err
	}
	l.pairs[mem] = &pair{object: o}
	return mem, nil
}

// Drawable reports whether mem has a GL object.
func (l *Link) Drawable(mem *cl.Mem) bool { return l.pairs[mem] != nil }

// Copied reports whether mem has a second allocation on GL's side.
func (l *Link) Copied(mem *cl.Mem) bool { return l.pairs[mem] != nil && !l.pairs[mem].shared }

// Free releases mem, and after it the GL object. Call it outside With.
func (l *Link) Free(mem *cl.Mem) {
	l.context.Free(mem)
	if p := l.pairs[mem]; p != nil {
		p.object.release()
		delete(l.pairs, mem)
		l.shared = slices.DeleteFunc(l.shared, func(m *cl.Mem) bool { return m == mem })
	}
}

// With gives the shared memory to OpenCL for the length of work, and waits for that to finish.
// The two finishes are the only ordering that every driver honours.
func (l *Link) With(work func() error) error {
	if len(l.shared) == 0 {
		return cmp.Or(work(), l.context.Wait())
	}
	start := time.Now()
	gl.Finish()
	if err := l.context.Acquire(l.shared); err != nil {
		return err
	}
	var err error
	if l.Costs != nil {
		err = l.context.Finish()
		l.Costs.Acquire += time.Since(start)
	}
	if err = cmp.Or(err, work()); l.Costs != nil || l.context.Busy() {
		err = cmp.Or(err, l.context.Wait()) // before the release, after which GL must not run until the finish
	}
	start = time.Now()
	if err = cmp.Or(err, l.context.Relinquish(l.shared), l.context.Finish()); l.Costs != nil {
		l.Costs.Release += time.Since(start)
	}
	return err
}

// Publish gives the GL object of mem, copying to it if it is not shared and lacks this version.
// Call it inside With; GL may use the object after that.
func (l *Link) Publish(mem *cl.Mem, version uint64) (uint32, error) {
	p := l.pairs[mem]
	if p == nil {
		return 0, errors.New("interop: this memory has no GL object")
	}
	if !p.shared && p.copied != version {
		start := time.Now()
		if err := l.context.Map(mem, cl.Read, p.object.upload); err != nil {
			return 0, err
		}
		if p.copied = version; l.Costs != nil {
			l.Costs.Copy += time.Since(start)
		}
	}
	return p.object.name, nil
}

// Collect brings what GL drew into mem, if that is not shared. Call it inside With.
func (l *Link) Collect(mem *cl.Mem) error {
	if !l.Copied(mem) {
		return nil
	}
	return l.context.Map(mem, cl.Overwrite, l.pairs[mem].object.download)
}

// Download reads the GL side of mem. Call it outside With.
func (l *Link) Download(mem *cl.Mem, contents []byte) error {
	return l.pairs[mem].object.download(contents)
}
