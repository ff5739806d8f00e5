package engine

import (
	"fmt"
	"slices"
	"time"

	"tandem/internal/fault"
	"tandem/internal/gpu/interop"
	"tandem/internal/plan"
)

// Timing is the time that something took in one frame.
type Timing struct {
	Name string
	Took time.Duration

	pos fault.Pos
}

// Profile times the passes, the layers and the handing over in whatever frame does. It waits
// after each, so a time includes the launch of its kernels.
func (w *Window) Profile(frame func() error) ([]Timing, error) {
	s := w.session
	var all []Timing
	add := func(name string, pos fault.Pos, took time.Duration) {
		if i := slices.IndexFunc(s.Plan.Layers, func(l *plan.Layer) bool { return l.Pos == pos }); i >= 0 {
			name = fmt.Sprintf("layer %d, %s", i+1, name)
		}
		i := slices.IndexFunc(all, func(t Timing) bool { return t.Name == name && t.pos == pos })
		if i < 0 {
			i, all = len(all), append(all, Timing{Name: name, pos: pos})
		}
		all[i].Took += took
	}
	var costs interop.Costs
	var counted time.Duration
	last := time.Now()
	s.link.Costs, s.Sim.AfterPass = &costs, func(name string, pos fault.Pos) error {
		err := s.wait()
		handing := costs.Acquire + costs.Release + costs.Copy
		if name != "swap" {
			add(name, pos, time.Since(last)-(handing-counted))
		}
		last, counted = time.Now(), handing
		return err
	}
	for _, v := range w.Views {
		if v.renderer == nil {
			continue
		}
		v.renderer.Timer = func(layer *plan.Layer, took time.Duration) {
			add(layer.Type, layer.Pos, took)
			last, counted = time.Now(), costs.Acquire+costs.Release+costs.Copy
		}
		defer func() { v.renderer.Timer = nil }()
	}
	err := frame()
	s.link.Costs, s.Sim.AfterPass = nil, nil
	for i, took := range []time.Duration{costs.Acquire, costs.Release, costs.Copy} {
		if took > 0 {
			all = append(all, Timing{Name: []string{"acquire", "release", "copy to OpenGL"}[i], Took: took})
		}
	}
	return all, err
}
