// Package interop pairs OpenGL objects with OpenCL memory. A pair is one shared allocation or,
// where that fails, two that are kept equal by copying through the host.
//
// A Link is for one thread at a time, on which a GL context of the share group is current.
package interop

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/ogl"
)

// Link allocates a scene's memory, and hands the memory that is drawn back and forth between OpenCL and OpenGL.
type Link struct {
	// Fallback is told why wrapping an object has failed. Unless it gives an error, the link goes on by copying.
	Fallback func(name string, why error) error

	// If Costs is set, the link adds its times to it. Measuring them takes further waits.
	Costs *Costs

	// Wait, if set, is how With waits for the device, in place of the context's Finish. It may use
	// OpenGL meanwhile under Lock, but not the shared objects, which OpenCL still holds.
	Wait func() error

	// Lock, if set, is held by whoever calls OpenGL, and so by the link's caller. With gives it up while
	// OpenCL works, so that slow kernels hold up no other thread.
	Lock sync.Locker

	context *cl.Context
	sharing bool
	pairs   map[*cl.Mem]*pair
	common  []*cl.Mem // These are shared and not set apart, so every With acquires them.
	held    []*cl.Mem // These are what the present With has acquired. The slice is reused.
}

// Costs are the times spent on acquiring, on releasing, and on copying to OpenGL.
type Costs struct{ Acquire, Release, Copy time.Duration }

// pair is the OpenGL side of a piece of OpenCL memory.
type pair struct {
	object object
	shared bool
	copied uint64 // If the object is a copy, it holds this version.
}

// New makes a link. With sharing, context must have been derived from the current GL context.
func New(context *cl.Context, sharing bool) *Link {
	return &Link{Fallback: func(_ string, why error) error { return why }, context: context, sharing: sharing, pairs: map[*cl.Mem]*pair{}}
}

// Allocate makes OpenCL memory. If it is drawn, it gets a GL object too. Call it outside With.
func (l *Link) Allocate(name string, layout cl.Layout, drawn bool) (*cl.Mem, error) {
	if !drawn {
		return l.context.NewMem(name, layout)
	}
	o, err := newObject(name, l.layoutInGL(layout))
	if err != nil {
		return nil, err
	}
	mem, err := l.memoryFor(o, name, layout)
	if err != nil {
		o.release()
		return nil, err
	}
	l.pairs[mem] = &pair{object: o, shared: l.sharing}
	if l.sharing {
		l.common = append(l.common, mem)
	}
	return mem, nil
}

// layoutInGL leaves out the guards that a GL object does not need, or cannot have.
func (l *Link) layoutInGL(layout cl.Layout) cl.Layout {
	layout.Guards.Before = 0
	// Without ranges, a shader would take the guard for a part of the buffer.
	if !l.sharing || layout.Constant || !ogl.HasBufferRanges() {
		layout.Guards.After = 0
	}
	return layout
}

// memoryFor wraps a GL object. If the link copies, or falls back to copying now, it allocates separate memory.
func (l *Link) memoryFor(o object, name string, layout cl.Layout) (*cl.Mem, error) {
	if l.sharing {
		gl.Finish()
		mem, why := l.context.WrapGL(name, l.layoutInGL(layout), o.name)
		if why == nil {
			return mem, nil
		}
		if err := l.Fallback(name, why); err != nil {
			return nil, err
		}
		l.sharing = false
	}
	return l.context.NewMem(name, layout)
}

// SetApart has With acquire mem only when it is passed as apart, so that GL may go on reading it at other times.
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

// With acquires the shared memory for OpenCL, calls work, releases the memory, and waits for the
// device. The work calls OpenGL only through Publish and Collect.
// Of the memory that is set apart, it acquires only apart. It releases and waits even if work fails.
//
// A glFinish before and a clFinish after are the only ordering that every driver honours.
// On NVIDIA's driver, leaving them to cl_khr_gl_event gains nothing.
func (l *Link) With(work func() error, apart ...*cl.Mem) error {
	l.held = append(l.held[:0], l.common...)
	for _, mem := range apart {
		if p := l.pairs[mem]; p != nil && p.shared {
			l.held = append(l.held, mem)
		}
	}
	if len(l.held) == 0 {
		return l.compute(work, true)
	}

	start := time.Now()
	gl.Finish()
	if err := l.context.Acquire(l.held); err != nil {
		return err
	}
	var measureErr error
	if l.Costs != nil {
		measureErr = l.context.Finish()
		l.Costs.Acquire += time.Since(start)
	}
	// OpenGL must not run between the release and the clFinish, so any wait in which it may comes first.
	workErr := l.compute(work, l.Costs != nil || l.Wait != nil || l.Lock != nil)
	releaseErr := l.release()
	return cmp.Or(measureErr, workErr, releaseErr)
}

// compute does work without the lock, and then waits for the device if it is told to.
func (l *Link) compute(work func() error, wait bool) error {
	if l.Lock != nil {
		l.Lock.Unlock()
		defer l.Lock.Lock()
	}
	workErr := work()
	if !wait {
		return workErr
	}
	return cmp.Or(workErr, l.wait())
}

// transfer maps mem, and has a call of OpenGL copy its contents under the lock. Call it inside With.
func (l *Link) transfer(mem *cl.Mem, access cl.Access, inGL func(contents []byte) error) error {
	return l.context.Map(mem, access, func(contents []byte) error {
		if l.Lock != nil {
			l.Lock.Lock()
			defer l.Lock.Unlock()
		}
		return inGL(contents)
	})
}

// release gives the held memory back to OpenGL, and waits until OpenGL may use it.
func (l *Link) release() error {
	start := time.Now()
	releaseErr := l.context.Relinquish(l.held)
	finishErr := l.context.Finish()
	if l.Costs != nil {
		l.Costs.Release += time.Since(start)
	}
	return cmp.Or(releaseErr, finishErr)
}

func (l *Link) wait() error {
	if l.Wait != nil {
		return l.Wait()
	}
	return l.context.Finish()
}

// Publish gives the GL object of mem. If that is a copy and lacks this version, it is brought up to date.
// Call it inside With. OpenGL may use the object when With has returned.
func (l *Link) Publish(mem *cl.Mem, version uint64) (uint32, error) {
	p := l.pairs[mem]
	if p == nil {
		return 0, errors.New("interop: this memory has no GL object")
	}
	if !p.shared && p.copied != version {
		start := time.Now()
		if err := l.transfer(mem, cl.Read, p.object.upload); err != nil {
			return 0, err
		}
		p.copied = version
		if l.Costs != nil {
			l.Costs.Copy += time.Since(start)
		}
	}
	return p.object.name, nil
}

// Object gives the GL object of mem, which must be Drawable, for OpenGL to draw into. Collect then takes the result.
func (l *Link) Object(mem *cl.Mem) uint32 { return l.pairs[mem].object.name }

// Collect copies what OpenGL drew into mem, unless the two are shared. Call it inside With.
func (l *Link) Collect(mem *cl.Mem) error {
	if !l.Copied(mem) {
		return nil
	}
	return l.transfer(mem, cl.Overwrite, l.pairs[mem].object.download)
}

// Upload writes the GL side of mem. Call it outside With.
func (l *Link) Upload(mem *cl.Mem, contents []byte) error {
	return l.pairs[mem].object.upload(contents)
}

// Download reads the GL side of mem. Call it outside With.
func (l *Link) Download(mem *cl.Mem, contents []byte) error {
	return l.pairs[mem].object.download(contents)
}
