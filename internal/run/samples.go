package run

import (
	"context"
	"slices"

	"tandem/internal/run/history"
)

// samplesPerGap is how many samples a run takes before it doubles the gap between them. Each one waits for the device.
const samplesPerGap = 256

// sampleGap is the number of steps between two samples of the probes' history, or 0 if none are taken.
func (r *Run) sampleGap() int {
	p := r.session.Plan
	if !r.session.Job().Served || len(p.Probes) == 0 {
		return 0
	}
	if request := r.clock.request; request != nil && request.Every != nil {
		return *request.Every
	}
	gap := 1
	if perFrame := p.StepsPerFrame.Value(r.session.Sim.Vars); perFrame > 1 && perFrame < 1<<31 {
		gap = int(perFrame)
	}
	for r.session.Steps()/gap >= samplesPerGap {
		gap *= 2
	}
	return gap
}

// nextSample is the step of the first sample after the present step.
func (r *Run) nextSample() int {
	gap, step := r.sampleGap(), r.session.Steps()
	if gap == 0 {
		return never
	}
	return step + min(gap-step%gap, never-step)
}

// sampleIfDue comes just before the run leaves a step, when all the inputs of that step have had their effect.
func (d *Driver) sampleIfDue() error {
	r := d.run
	if gap := r.sampleGap(); gap == 0 || r.session.Steps()%gap != 0 {
		return nil
	}
	sample, err := d.sample()
	if err == nil {
		r.history.AddSample(sample)
	}
	if r.Spoilt() { // A probe that cannot be worked out at some step only leaves a gap.
		return err
	}
	return nil
}

// sample reads the probes from the device.
func (d *Driver) sample() (history.Sample, error) {
	session := d.run.session
	s := history.Sample{Step: session.Steps(), Time: session.Time()}
	if len(session.Plan.Probes) == 0 {
		return s, nil
	}
	if err := d.Window.Sample(); err != nil {
		return s, err
	}
	for _, p := range session.Plan.ListedProbes() {
		s.Names = append(s.Names, p.Name)
		s.Values = append(s.Values, session.Probe(p))
	}
	return s, nil
}

// Sample replies with the present value of every probe.
type Sample struct{}

func (Sample) execute(_ context.Context, d *Driver, c *call) error {
	s, err := d.sample()
	c.reply.Probes = map[string]float64{}
	for i, name := range s.Names {
		c.reply.Probes[name] = s.Values[i]
	}
	return c.refuse(d.run, err)
}

// ReadSamples replies with the probes' history, whose last sample is of the present step.
type ReadSamples struct{}

func (ReadSamples) execute(_ context.Context, d *Driver, c *call) error {
	present, err := d.sample()
	c.reply.Samples = append(slices.Clip(d.run.history.Samples()), present)
	return c.refuse(d.run, err)
}
