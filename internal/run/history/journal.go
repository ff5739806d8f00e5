package history

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"slices"
	"strconv"
	"time"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
)

// entry is a part of the journal: the copy of the history that the supervisor holds, since a crash
// takes the worker's along. Snapshots and compiled kernels cannot be sent, so the journal starts at
// step 0 or at a checkpoint, and all of it is played with the scene's latest text.
type entry struct {
	Start  *journalStart
	Job    *engine.Job
	Inputs []Input
	Steps  int // A trail ends at this step.
}

type journalStart struct {
	Device     int
	Checkpoint string // It is empty for step 0.
	Params     map[string][]float64
}

func (e entry) encode() []byte {
	var data bytes.Buffer
	_ = gob.NewEncoder(&data).Encode(e) // Plain data always encodes.
	return data.Bytes()
}

// beginJournal starts the journal again.
func (h *History) beginJournal() {
	job := h.session.Job()
	e := entry{Start: &journalStart{Device: h.session.Device().Index}}
	o := h.storedOrigin(AnyCheckpoint)
	h.journaling = o != nil
	if o != nil {
		e = h.entryFrom(o)
	}
	e.Job = &job
	h.session.Slot().BeginJournal(e.encode())
}

// Checkpoints says which files a trail may start from.
type Checkpoints int

// OwnCheckpoints leaves out those that the run has written for the user.
const (
	AnyCheckpoint Checkpoints = iota
	OwnCheckpoints
)

// storedOrigin is the last origin on the way to the present that another process can read, or nil.
func (h *History) storedOrigin(from Checkpoints) *origin {
	for _, o := range slices.Backward(h.origins) {
		if o.forUser && from == OwnCheckpoints {
			continue
		}
		if o.snapshot == nil && o.played <= h.now.played && o.step <= h.end && o.usable() {
			return o
		}
	}
	return nil
}

func (h *History) entryFrom(o *origin) entry {
	e := entry{Start: &journalStart{Device: h.session.Device().Index, Params: o.params}}
	if o.file != nil {
		e.Start.Checkpoint = o.file.path
	}
	e.Inputs = append([]Input{{Kind: MouseInput, Step: o.step, Mouse: o.mouse}}, h.log.from(o.played)...)
	return e
}

// Trail is the way to the present state from one that another process can read.
type Trail struct {
	Checkpoint string        // It is empty for step 0.
	Cost       time.Duration // Following it takes about this long.
	Journal    []byte        // This is for Follow. It is nil if nothing has been painted since that state.
	// Bulky says that so much has been written to buffers that the state is better kept itself. There is then no journal.
	Bulky bool
}

// Trail reports false if there is none.
func (h *History) Trail(from Checkpoints) (t Trail, found bool) {
	o := h.storedOrigin(from)
	if o == nil || o.step > h.session.Steps() {
		return t, false
	}
	e := h.entryFrom(o)
	t = Trail{Checkpoint: e.Start.Checkpoint, Cost: h.now.spent - o.spent}
	e.Inputs = e.Inputs[:1+h.now.played-o.played]
	t.Bulky = isBulky(e.Inputs)
	if !t.Bulky && slices.ContainsFunc(e.Inputs[1:], func(in Input) bool { return in.paints() }) {
		e.Steps = h.session.Steps()
		t.Journal = e.encode()
	}
	return t, true
}

// Follow plays the journal of a trail, on a timeline that has just begun where the trail does.
func (h *History) Follow(ctx context.Context, journal []byte) error {
	e, err := readJournal([][]byte{journal})
	if err != nil {
		return fault.Inputf(fault.Pos{}, "the record of what was painted cannot be read: %v", err).Try("The edits have been restored without it.")
	}
	h.append(Input{Kind: ParamsInput, Step: h.session.Steps(), Params: e.Start.Params})
	h.append(e.Inputs...)
	return h.replay(h.origins[0], func(*origin) error { return h.playTo(ctx, e.Steps, nil) })
}

func (h *History) journalInputs(inputs []Input) {
	if h.journaling {
		h.session.Slot().Journal(entry{Inputs: inputs}.encode())
	}
}

func (h *History) journalEdit() {
	job := h.session.Job()
	h.session.Slot().Journal(entry{Job: &job}.encode())
}

// readJournal joins the entries into one.
func readJournal(journal [][]byte) (entry, error) {
	var all entry
	for _, data := range journal {
		var e entry
		if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&e); err != nil {
			return all, err
		}
		if e.Start != nil {
			all.Start = e.Start
		}
		if e.Job != nil {
			all.Job = e.Job
		}
		all.Inputs = append(all.Inputs, e.Inputs...)
		all.Steps = e.Steps
	}
	if all.Start == nil {
		return all, errors.New("the journal has no start")
	}
	// Params from before the last change of the steps may not suit the latest buffers.
	// Those of that change stand in for them.
	lastChange := -1
	for i, in := range all.Inputs {
		if in.Kind == VersionInput {
			lastChange = i
			all.Start.Params = in.Params
		}
	}
	var inputs []Input
	for i, in := range all.Inputs {
		if i > lastChange || in.Kind != ParamsInput && in.Kind != VersionInput {
			inputs = append(inputs, in)
		}
	}
	all.Inputs = inputs
	return all, nil
}

// Repeat plays a crashed worker's journal up to a step, without OpenGL and with a wait after every
// kernel. If the crash recurs, the supervisor then finds one kernel in flight.
// The only error that it gives is an access out of bounds, since no other says why the worker crashed.
func Repeat(ctx context.Context, machine *engine.Machine, journal [][]byte, step int, checkBounds bool) (outOfBounds error) {
	if e, err := readJournal(journal); err == nil && e.Job != nil {
		machine.Config.Device = strconv.Itoa(e.Start.Device)
		e.Job.CheckBounds = checkBounds
		if session, err := machine.Open(ctx, *e.Job, nil); err == nil {
			defer session.Close()
			_ = e.repeat(ctx, session, step)
			outOfBounds = session.Sim.OutOfBounds()
		}
	}
	return outOfBounds
}

func (e entry) repeat(ctx context.Context, session *engine.Session, step int) error {
	session.Slot().Careful = true
	session.Sim.SetParams(e.Start.Params)
	h := New(session, Options{})
	if err := h.startAs(e.Start); err != nil {
		return err
	}
	for _, in := range e.Inputs {
		h.log.append(in, 0)
	}
	if err := h.playTo(ctx, step, nil); err != nil {
		return err
	}
	// The crash may also lie in what a frame, a probe or a save derives from that state.
	return session.DeriveAll()
}

func (h *History) startAs(start *journalStart) error {
	if start.Checkpoint == "" {
		return h.Start(0)
	}
	header, err := checkpoint.ReadHeader(start.Checkpoint)
	if err != nil {
		return err
	}
	_, _ = h.session.Admit(start.Checkpoint, header) // The scene may have been edited since, and then gets the buffers that still fit.
	return h.Resume(start.Checkpoint, header.Step, 0)
}
