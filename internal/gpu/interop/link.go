// Package interop pairs OpenGL objects with OpenCL memory. A pair is one shared allocation or,
// where that fails, two that are kept equal by copying through the host.
//
// A Link is for one thread at a time, on which a GL context of the share group is current.
package interop

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/cl"
)

// Link allocates a scene's memory, and hands what is drawn back and forth.
type Link struct {
	// Fallback is told why wrapping an object has failed. Unless it gives an error, the link goes on by copying.
	Fallback func(name string, why error) error

	// Costs, if set, is added to. Measuring takes further waits.
	Costs *Costs

	// Wait, if set, is how With waits for the device, in place of the context's Finish. It may use
	// OpenGL meanwhile, but not the shared objects, which OpenCL still holds.
	Wait func() error

	context *cl.Context
	sharing bool
	pairs   map[*cl.Mem]*pair
	common  []*cl.Mem // shared, and not set apart
	held    []*cl.Mem // With's scratch space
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
	return &Link{Fallback: func(_ string, why error) error { return why }, context: context, sharing: sharing, pairs: map[*cl.Mem]*pair{}}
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
			l.pairs[mem], l.common = &pair{object: o, shared: true}, append(l.common, mem)
			return mem, nil
		}
	}
	if err != nil {
		if err = l.Fallback(name, err); err == nil {
			l.sharing = false
		}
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

// SetApart has With take mem only when it is named, so that GL may go on reading it at other times.
func (l *Link) SetApart(mem *cl.Mem) {
	l.common = slices.DeleteFunc(l.common, func(m *cl.Mem) bool { return m == mem })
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
		l.SetApart(mem)
	}
}

// With gives the shared memory to OpenCL for the length of work, and waits for that to finish.
// Of what is set apart, it gives only apart. The two finishes are the only ordering that every
// driver honours, and on NVIDIA's, leaving them to cl_khr_gl_event gains nothing.
func (l *Link) With(work func() error, apart ...*cl.Mem) error {
	l.held = append(l.held[:0], l.common...)
	for _, mem := range apart {
		if p := l.pairs[mem]; p != nil && p.shared {
			l.held = append(l.held, mem)
		}
	}
	if len(l.held) == 0 {
		return cmp.Or(work(), l.wait())
	}
	start := time.Now()
	gl.Finish()
	if err := l.context.Acquire(l.held); err != nil {
		return err
	}
	var err error
	if l.Costs != nil {
		err = l.context.Finish()
		l.Costs.Acquire += time.Since(start)
	}
	if err = cmp.Or(err, work()); l.Costs != nil || l.Wait != nil {
		err = cmp.Or(err, l.wait()) // before the release, after which GL must not run until the finish
	}
	start = time.Now()
	if err = cmp.Or(err, l.context.Relinquish(l.held), l.context.Finish()); l.Costs != nil {
		l.Costs.Release += time.Since(start)
	}
	return err
}

func (l *Link) wait() error {
	if l.Wait != nil {
		return l.Wait()
	}
	return l.context.Finish()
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
