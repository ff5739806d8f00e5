package compute

import (
	"encoding/binary"
	"errors"
	"strings"

	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

const (
	// guardBytes lie before and after each of the scene's buffers. They hold a pattern, which a
	// write just outside the buffer changes.
	guardBytes = 64 << 10

	guardBytesPerItem = 64 // kernels/engine/guards.cl has this too.
)

// guards is what a simulation needs to look at the guards of its buffers.
type guards struct {
	common   []*scene.Buffer // These are the scene's buffers that no view has for itself.
	constant []bool          // For each buffer, it says whether a kernel takes it as constant memory.

	// These are made for the first look.
	kernel *cl.Kernel
	found  *cl.Mem
}

// guardState is what is known of one store's guards.
type guardState struct {
	pattern byte // The guards have been filled with this. It is 0 if they have yet to be.
	exposed exposure
}

// exposure says which of the scene's kernels may have written to a store since the last look.
// A write in the state can be found again by a replay, and one in a derive pass cannot.
type exposure int

const (
	byState exposure = 1 << iota
	byDerive
)

func (s *Simulation) planGuards() {
	g := &s.guards
	for _, b := range s.plan.Buffers {
		if isGuarded(b) && !b.PerView() {
			g.common = append(g.common, b)
		}
	}
	g.constant = make([]bool, len(s.plan.Buffers))
	for _, l := range s.launches {
		for _, a := range l.arguments {
			if a.given.Buffer != nil && a.declared.Space == cl.Constant {
				g.constant[a.given.Buffer.Index] = true
			}
		}
	}
	s.plan.AddSwapped(g.constant)
	for _, p := range s.derive {
		for _, l := range p.launches {
			l.derives = l.Source == nil
		}
	}
}

func (g *guards) release(context *cl.Context) {
	if g.kernel != nil {
		g.kernel.Release()
	}
	if g.found != nil {
		context.Free(g.found)
	}
	g.kernel, g.found = nil, nil
}

// isGuarded reports whether the scene's kernels may be given the memory of b.
func isGuarded(b *scene.Buffer) bool { return !b.Private || b.PartnerOf != nil }

// guardsFor gives the guards that a buffer is allocated with.
func (s *Simulation) guardsFor(b *scene.Buffer, shape scene.Shape) cl.Guards {
	device := s.context.Device
	// Oclgrind checks every access itself, and would take a guard for a part of the buffer.
	checksItself := strings.HasPrefix(device.Name, "Oclgrind")
	if !isGuarded(b) || b.Format != nil || checksItself || shape.Bytes+2*guardBytes > device.LargestBuffer {
		return cl.Guards{}
	}
	return cl.Guards{Before: guardBytes, After: guardBytes}
}

// guardPattern differs from one buffer to the next, so that a copy from one guard to another shows.
// As any kind of float, its bytes make a number close to zero: adding to it changes it, and a
// kernel that reads it and throws it away comes to no harm.
func guardPattern(b *scene.Buffer) byte { return 0x81 + byte(b.Index%31) }

// expose comes before each launch. It fills the guards that the kernel could reach, if need be,
// and notes those that it could change. It is on the path of every step, and must not allocate.
func (l *launch) expose() error {
	if l.Source != nil {
		return nil
	}
	for _, a := range l.arguments {
		b := a.given.Buffer
		if b == nil {
			continue
		}
		st := l.sim.store(b)
		if st.mem.Whole() == nil {
			continue
		}
		if st.guards.pattern == 0 {
			if err := l.sim.fillGuards(st, guardPattern(b)); err != nil {
				return err
			}
		}
		switch {
		case a.declared.ReadOnly:
		case l.derives && l.sim.Derived(b):
			st.guards.exposed |= byDerive
		default:
			st.guards.exposed |= byState
		}
	}
	return nil
}

func (s *Simulation) fillGuards(st *store, pattern byte) error {
	size := st.mem.Guards
	if size.Before > 0 {
		if err := s.context.FillPart(st.mem.Whole(), []byte{pattern}, 0, size.Before); err != nil {
			return err
		}
	}
	if err := s.context.FillPart(st.mem.Whole(), []byte{pattern}, size.Before+st.mem.Bytes, size.After); err != nil {
		return err
	}
	st.guards.pattern = pattern
	return nil
}

// forgetOverruns has the guards filled again, for a state that does not follow from the last one.
func (s *Simulation) forgetOverruns() {
	for _, st := range s.stores {
		if st != nil && st.guards.exposed != 0 {
			st.guards = guardState{}
		}
	}
}

// findOverrun looks at the guards of those buffers that have been exposed in the given way, and waits
// for the device if there are any. It reports a write only once. The result is nil if there is none.
func (s *Simulation) findOverrun(buffers []*scene.Buffer, by exposure) (*Alarm, error) {
	var suspects []*scene.Buffer
	for _, b := range buffers {
		if st := s.store(b); st.guards.exposed&by != 0 {
			st.guards.exposed = 0
			suspects = append(suspects, b)
		}
	}
	if suspects == nil {
		return nil, nil
	}
	if err := s.queueLooks(suspects); err != nil {
		return nil, err
	}
	var alarm *Alarm
	err := s.context.MapAlarms(s.guards.found, cl.Read, func(found []byte) error {
		for _, b := range suspects {
			st := s.store(b)
			here := readOverrun(b, st, found[16*b.Index:])
			if here == nil {
				continue
			}
			st.guards = guardState{}
			if alarm == nil {
				alarm = &Alarm{Buffer: b, Overrun: here}
			}
		}
		return nil
	})
	return alarm, err
}

// readOverrun reads the four words that guards.cl has found for a buffer.
func readOverrun(b *scene.Buffer, st *store, found []byte) *Overrun {
	// The kernel counts from the start of the first guard, and skips the buffer.
	words, shift := found[8:], st.mem.Bytes-st.mem.Guards.Before
	if binary.LittleEndian.Uint32(words) == none {
		words, shift = found, -st.mem.Guards.Before
	}
	first, last := binary.LittleEndian.Uint32(words), ^binary.LittleEndian.Uint32(words[4:])
	if first == none {
		return nil
	}
	edge := st.mem.Guards.Before + st.mem.Guards.After - 1
	return &Overrun{
		Name: b.Name, Bytes: st.mem.Bytes, ElementSize: int64(b.Type.Size()), First: int64(first) + shift, Last: int64(last) + shift,
		Further: int64(last) == edge || first == 0 && shift < 0,
	}
}

func (s *Simulation) queueLooks(buffers []*scene.Buffer) error {
	if err := s.prepareLooks(); err != nil {
		return err
	}
	k, words := s.guards.kernel, binary.LittleEndian
	if err := s.context.Fill(s.guards.found, words.AppendUint32(nil, none)); err != nil {
		return err
	}
	for _, b := range buffers {
		st := s.store(b)
		size := st.mem.Guards
		err := errors.Join(
			k.SetMem(0, st.mem.Whole()),
			k.SetValue(1, words.AppendUint64(nil, uint64(size.Before))),
			k.SetValue(2, words.AppendUint64(nil, uint64(st.mem.Bytes))),
			k.SetValue(3, []byte{st.guards.pattern}),
			k.SetMem(4, s.guards.found),
			k.SetValue(5, words.AppendUint32(nil, uint32(b.Index))),
		)
		if err != nil {
			return err
		}
		if err := k.Launch(1, [3]int{int(size.Before+size.After) / guardBytesPerItem}, [3]int{}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Simulation) prepareLooks() error {
	g := &s.guards
	if g.kernel != nil {
		return nil
	}
	var err error
	if g.found == nil {
		g.found, err = s.context.NewMem("overruns", cl.Layout{Bytes: int64(16 * len(s.plan.Buffers))})
		if err != nil {
			return err
		}
	}
	g.kernel, err = s.engineKernel("guards.cl", "look")
	return err
}
