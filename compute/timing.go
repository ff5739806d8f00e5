package compute

import (
	"fmt"
	"math"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// StallError says that dt does not let a step be taken. The state is still that of the last whole step.
type StallError struct{ Message *fault.Error }

func (e StallError) Error() string { return e.Message.Error() }

func (e StallError) Unwrap() error { return e.Message }

// checkTiming refuses a dt or a steps_per_frame that a resumed run could not work out again.
func (s *Simulation) checkTiming(errs *fault.List) {
	check := func(name string, f *formula.Formula) {
		for _, b := range s.plan.BuffersRead(f.Reads) {
			switch {
			case s.Derived(b):
				errs.Inputf(f.Pos, "%s reads %s, which the [[derive]] pass on line %d writes", name, b.Name, s.derive[s.firstWriter(b)].Pos.Line).
					Try("Derive passes run only when a frame needs them. Move that pass to the end of [[step]], and repeat it in [[prepare]].")
			case b.Scratch:
				errs.Inputf(f.Pos, "%s reads %s, which is scratch, and so holds nothing between two steps", name, b.Name).
					Try("Remove scratch = true from %s, so that checkpoints keep it.", b.Name)
			}
		}
	}
	check("dt", s.plan.DT)
	check("steps_per_frame", s.plan.StepsPerFrame)
}

// StepsPerFrame is how far a frame advances. If it reads the device, the shared memory must be acquired.
func (s *Simulation) StepsPerFrame() (int, error) {
	if err := s.loadFrames(func(p *follower) bool { return p.inStep && s.plan.StepsPerFrame.Reads != nil }); err != nil {
		return 0, err
	}
	if err := s.fetch(s.plan.StepsPerFrame.Reads); err != nil {
		return 0, err
	}
	return s.plan.StepsPerFrame.Count(s.Vars, 1, "steps_per_frame")
}

// nextDT works out dt for the step that follows. One that the device gives must move the time forwards.
// Any other may be 0 or negative, since a scene may run backwards on purpose.
func (s *Simulation) nextDT() (float64, error) {
	f := s.plan.DT
	if err := s.fetch(f.Reads); err != nil {
		return 0, err
	}
	dt, time := f.Value(s.Vars), s.Vars[scene.TimeSlot]
	isFinite := !math.IsNaN(dt) && !math.IsInf(dt, 0)
	if isFinite && (time+dt > time || f.Needs&formula.Device == 0) {
		return dt, nil
	}
	remedy := "It must be above 0. If the run is meant to end here, give the scene a line such as until = \"time >= end\", or pass --until."
	switch {
	case s.Steps() == 0 && f.Reads != nil:
		remedy = "It must be finite and above 0. It is worked out before the first step too, so have a [[prepare]] pass fill what it reads."
	case !isFinite:
		remedy = "It must be finite. Look for a division by zero, and give dt a limit with min()."
	case dt > 0:
		remedy = "That is too small to change the time. The solution may be blowing up: look at it a few steps earlier."
	}
	what := fmt.Sprintf("dt is %v after step %d, at time %v%s", dt, s.Steps(), time, s.describeReads(f.Reads))
	return 0, StallError{fault.Failedf("%s", what).At(f.Pos).Try("%s", remedy)}
}

// describeReads gives the values that were last fetched for reads, as in ", where value(b) is 0".
func (s *Simulation) describeReads(reads []formula.Read) string {
	var values []string
	for i, value := range s.plan.DeviceValues {
		if value.Of != nil && len(reads) > 0 && s.fetching.fetched[i] == s.fetching.round {
			element := formula.Slots(value.Slot, value.Width, 0)
			values = append(values, value.Call(s.Vars)+" is "+element.Text(s.Vars))
		}
	}
	if values == nil {
		return ""
	}
	return ", where " + strings.Join(values, " and ")
}
