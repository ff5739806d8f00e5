package engine

import (
	"fmt"
	"maps"
	"slices"

	"tandem/internal/fault"
	"tandem/render"
)

// readSeries gives the frame the points of its plots. Call it inside an acquire.
func (v *View) readSeries() error {
	v.warnOfEmptyAxes()
	sim := v.session.Sim
	for _, s := range v.series {
		if s.Trace != nil {
			v.frame.Series[s] = sim.Trace(s.Trace)
			continue
		}
		err := sim.Read(v.state, s.Picked, func(contents []byte) error {
			v.frame.Series[s] = s.AppendPoints(v.frame.Series[s][:0], contents, sim.Vars)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func emptyAxisError(pos fault.Pos, a render.LogAxis, prefix string) error {
	return fault.Inputf(pos, "%sthe plot's %s axis is logarithmic, and none of its values is positive", prefix, a.Name).
		Try("Leave out log, or plot a positive quantity, such as a magnitude.")
}

// warnOfEmptyAxes tells a live window's user, once, of each log axis that has nothing to show.
func (v *View) warnOfEmptyAxes() {
	for pos, a := range v.frame.LogAxes {
		if v.session.job.Live && a.Empty && !a.Shown && !a.Fresh && !slices.Contains(v.warnedAxes, pos) {
			v.warnedAxes = append(v.warnedAxes, pos)
			fmt.Fprintln(v.session.machine.Log, emptyAxisError(pos, a, "warning: "))
		}
	}
}

// CheckPlots follows the last picture of a run without a window. It refuses a log axis on which no picture had
// anything to show. Zeros at step 0 get only a warning if the scene has steps, which may change them.
func (s *Session) CheckPlots() error {
	if s.job.Live {
		return nil
	}
	all := map[fault.Pos]render.LogAxis{}
	for _, w := range s.windows {
		for _, v := range w.Views {
			for pos, a := range v.frame.LogAxes {
				if !all[pos].Shown {
					all[pos] = a
				}
			}
		}
	}
	var errs fault.List
	for _, pos := range slices.SortedFunc(maps.Keys(all), func(a, b fault.Pos) int { return a.Line - b.Line }) {
		switch a := all[pos]; {
		case a.Shown || !a.Empty:
		case a.Fresh && len(s.Plan.Scene.Step) > 0:
			fmt.Fprintln(s.machine.Log, emptyAxisError(pos, a, "warning: at step 0, "))
		default:
			errs.Add(emptyAxisError(pos, a, ""))
		}
	}
	return errs.Err()
}
