package run

import (
	"cmp"
	"context"
	"slices"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/export"
	"tandem/internal/plan"
	"tandem/internal/run/history"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Describe replies with a buffer or an image as a file has it, without its contents.
// With ToWrite, it refuses what Write would.
type Describe struct {
	Buffer  string
	ToWrite bool
}

func (describe Describe) execute(_ context.Context, d *Driver, c *call) error {
	r := d.run
	b, err := r.session.Plan.BufferNamed(describe.Buffer, fault.Pos{})
	if err != nil {
		c.reply.Err = NoSuchBuffer{err}
		return nil
	}
	c.reply.Field, c.reply.Err = d.Window.Field(b)
	if c.reply.Err == nil && describe.ToWrite {
		c.reply.Err = cmp.Or(r.RefusalOf(Write{}), r.session.CheckWrite(b.Name, c.reply.Bytes()))
	}
	return nil
}

// NoSuchBuffer is the error of a command that names a buffer which the scene lacks.
type NoSuchBuffer struct{ error }

func (e NoSuchBuffer) Unwrap() error { return e.error }

// Read is Describe with the contents, as the device stores them.
type Read struct {
	Buffer string
	Room   []byte // If it is large enough, the contents go there.
}

func (read Read) execute(ctx context.Context, d *Driver, c *call) error {
	if err := (Describe{Buffer: read.Buffer}).execute(ctx, d, c); err != nil || c.reply.Err != nil {
		return err
	}
	b, _ := d.run.session.Plan.BufferNamed(read.Buffer, fault.Pos{}) // It has just been found.
	if err := d.run.session.Sim.CheckBeforeFrame("this request", b.Pos, b); err != nil {
		return c.refuse(d.run, err)
	}
	if err := d.run.checkLook([]*scene.Buffer{b}); err != nil {
		return c.refuse(d.run, err)
	}
	contents, err := d.Window.Copy(b, read.Room)
	c.reply.Contents = contents
	return c.refuse(d.run, err)
}

// Write replaces the contents of a buffer or an image. The run keeps the slice, in its history.
type Write struct {
	Buffer   string
	Contents []byte
}

func (w Write) execute(ctx context.Context, d *Driver, c *call) error {
	if ready, err := d.run.prepareWrite(ctx, w.Buffer, int64(len(w.Contents)), c); !ready {
		return err
	}
	return d.run.history.Write(w.Buffer, w.Contents)
}

// WriteFile is Write for large contents. The run takes over the file.
type WriteFile struct {
	Buffer string
	File   *history.ArrayFile
}

func (w WriteFile) execute(ctx context.Context, d *Driver, c *call) error {
	if ready, err := d.run.prepareWrite(ctx, w.Buffer, w.File.Size, c); !ready {
		w.File.Remove()
		return err
	}
	return d.run.history.WriteFile(w.Buffer, w.File)
}

// prepareWrite reports whether so many bytes may be written to a buffer, and makes that something that can be undone.
func (r *Run) prepareWrite(ctx context.Context, buffer string, size int64, c *call) (ready bool, err error) {
	c.reply.Err = r.session.CheckWrite(buffer, size)
	if c.reply.Err != nil || r.refuseBlownUp(c) {
		return false, nil
	}
	// The write might overwrite a blow-up's NaN, or excuse it along with its own.
	if err := r.settle(ctx); err != nil {
		return false, err
	}
	r.changed()
	r.record(moment{document: r.document, place: r.history.Bookmark()})
	r.touchSoon()
	return true, nil
}

// State is all that a client may want to know of a moment. Any thread may read it.
type State struct {
	Status
	Plan        *plan.Plan
	Vars        formula.Vars // These have the time, the params and the probes.
	Sampled     bool         // Without this, the probes could not be worked out.
	Buffers     []Buffer
	First, Last int    // GoTo can reach the steps from one of these to the other.
	Ended       string // This until has ended the last steps, if one has.

	Device, Interop string
}

// Buffer is one of the scene's own, without its contents.
type Buffer struct {
	export.Field
	Writable bool
}

// Inspect replies with the State. It waits for the device only if the run has changed since the last one.
type Inspect struct{}

func (Inspect) execute(_ context.Context, d *Driver, c *call) error {
	r := d.run
	if r.inspected == nil || r.inspected.Changes != r.changes {
		state, err := d.inspect()
		if err != nil {
			return c.refuse(r, err)
		}
		r.inspected = state
	}
	state := *r.inspected
	state.Status = r.Status()
	state.First, state.Last = r.Span()
	if r.ended != nil {
		state.Ended = r.ended.Text
	}
	c.reply.State = &state
	return nil
}

// inspect gives the part of the State that only changes when the run's count of changes does.
func (d *Driver) inspect() (*State, error) {
	r, session := d.run, d.run.session
	state := &State{Status: r.Status(), Plan: session.Plan, Device: session.Device().Name, Interop: session.Interop()}
	wasSpoilt := r.Spoilt()
	_, err := d.sample()
	state.Sampled = err == nil
	if err == nil {
		err = d.Window.FetchParams()
	}
	if err != nil && r.Spoilt() && !wasSpoilt { // A run that has failed can still say where it is, and why.
		return nil, err
	}
	state.Vars = session.Vars(nil)
	for _, b := range session.Plan.Buffers {
		if b.Private {
			continue
		}
		field, err := d.Window.Field(b)
		if err != nil {
			return nil, err
		}
		state.Buffers = append(state.Buffers, Buffer{Field: field, Writable: session.Sim.Stateful(b) && !r.options.Fixed})
	}
	return state, nil
}

// Draw replies with what `tandem render` would draw of the present state.
type Draw struct {
	Name   string // Its end says whether that is a picture or a figure.
	Window int    // It counts the scene's windows from 0.
	Size   [2]int // If it is zero, the window has its own.
	Scale  float64

	// Admit, if set, may refuse the size that the picture would have.
	Admit func(size [2]int) error
}

func (draw Draw) execute(ctx context.Context, d *Driver, c *call) error {
	r := d.run
	spec, err := r.WindowSpec(draw.Window)
	if err != nil {
		return c.refuse(r, err)
	}
	spec.Size = cmp.Or(draw.Size, spec.Size)
	spec.Scale = cmp.Or(draw.Scale, spec.Scale)
	spec.Supersample = 1
	if draw.Admit != nil {
		c.reply.Err = draw.Admit(spec.Size)
	}
	if c.reply.Err != nil {
		return nil
	}
	window, err := r.session.NewPassingWindow(spec)
	if err != nil {
		return c.refuse(r, err)
	}
	defer window.Discard()
	c.reply.Encode, err = r.drawFile(ctx, window, draw.Name)
	return c.refuse(r, err)
}

// CanDraw refuses what WindowSpec would.
type CanDraw struct{ Window int }

func (can CanDraw) execute(_ context.Context, d *Driver, c *call) error {
	_, c.reply.Err = d.run.WindowSpec(can.Window)
	return nil
}

// WindowSpec describes one of the scene's windows, counted from 0, for a client that wants to draw it.
func (r *Run) WindowSpec(index int) (engine.WindowSpec, error) {
	if !r.session.Draws() {
		return engine.WindowSpec{}, fault.Machinef("this run has no OpenGL to draw with").Try("Its log says why. Install your card's driver, or Mesa, and start it again.")
	}
	// A client's window has its own window-sized buffers.
	if err := r.checkLook(slices.DeleteFunc(slices.Clone(r.session.Plan.Buffers), (*scene.Buffer).PerView)); err != nil {
		return engine.WindowSpec{}, err
	}
	job := r.session.Job()
	job.AllWindows = true
	specs := job.WindowSpecs(r.session.Plan, r.machine.Config.Size)
	if index < 0 || index >= len(specs) {
		return engine.WindowSpec{}, fault.Inputf(fault.Pos{}, "the scene has no window %d", index+1).Try("It has %s.", fault.Count(len(specs), "window"))
	}
	return specs[index], nil
}
