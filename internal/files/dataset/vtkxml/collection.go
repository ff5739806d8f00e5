package vtkxml

import (
	"errors"
	"maps"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// step is the files that a collection lists for one time.
type step struct {
	time  float64
	parts []dataset.Source
}

// readCollection opens only the files of the last step, to see whether they have been written.
func readCollection(d *document, other dataset.Reader) (*dataset.File, error) {
	steps, hasTimes, err := d.steps()
	if err != nil {
		return nil, err
	}
	if len(steps) == 0 {
		return nil, decode.Refuse("the collection lists no files").Try("If it is still being written, wait for its first time step.")
	}
	file, last := &dataset.File{}, steps[len(steps)-1]
	_, err = last.frame(other)
	if len(steps) == 1 && err != nil {
		return nil, err
	}
	if err == nil && !d.body.closed && len(steps) > 1 && len(last.parts) < len(steps[len(steps)-2].parts) {
		err = decode.InFile(d.src.Name, cutShort("not all of its parts are listed yet"))
	}
	if e, ok := errors.AsType[*fault.Error](err); ok && (e.Fix == decode.CutShortRemedy || e.Fix == missingRemedy) {
		steps = steps[:len(steps)-1]
		file.Others = append(file.Others, last.parts...) // The collection changes when they are complete.
		file.Notes = append(file.Notes, fault.Inputf(e.Pos, "the last frame, at time %v, is left out: %s", last.time, e.What).
			Try("If it is still being written, read the collection again later."))
	}

	for _, s := range steps {
		file.Others = append(file.Others, s.parts...)
		if hasTimes {
			file.Times = append(file.Times, s.time)
		}
	}
	name := d.src.Name
	file.Frames = len(steps)
	file.Frame = func(number int) (*dataset.Frame, error) {
		frame, err := steps[number].frame(other)
		return frame, decode.InFile(name, err)
	}
	return file, nil
}

// steps groups the entries by time, in increasing order.
func (d *document) steps() (steps []step, hasTimes bool, err error) {
	type entry struct {
		time float64
		path string
	}
	parts, seen := map[float64][]dataset.Source{}, map[entry]bool{}
	for _, e := range d.body.all("DataSet") {
		var time [1]float64
		if err := e.numbers("timestep", time[:]); err != nil {
			return nil, false, err
		}
		hasTimes = hasTimes || e.keyword("timestep") != ""
		if e.keyword("file") == "" {
			return nil, false, e.refuse("the DataSet names no file")
		}
		src := d.listed(e.keyword("file"))
		if key := (entry{time[0], src.Name}); !seen[key] { // A run that was restarted lists some files twice.
			seen[key] = true
			parts[key.time] = append(parts[key.time], src)
		}
	}
	for _, time := range slices.Sorted(maps.Keys(parts)) {
		steps = append(steps, step{time, parts[time]})
	}
	return steps, hasTimes, nil
}

func (s step) frame(other dataset.Reader) (*dataset.Frame, error) {
	all := &contents{}
	extents := map[extent]string{}
	for _, src := range s.parts {
		if other != nil && isOtherFormat(src) {
			if len(s.parts) > 1 {
				return nil, decode.Refuse("time %v has several parts, and Tandem joins only XML files, which %s is not", s.time, src.Name).Try(mergeRemedy)
			}
			frame, err := firstFrame(src, other)
			return frame, decode.InFile(src.Name, err)
		}
		part, err := readListed(src, false)
		if err != nil {
			return nil, err
		}
		for _, p := range part.pieces {
			// These are not pieces of one grid, and joining them would hide one behind the other.
			if earlier, taken := extents[p.extent]; taken && p.kind.isGrid() && earlier != src.Name {
				return nil, decode.Refuse("time %v has two grids of one extent, in %s and %s", s.time, earlier, src.Name).
					Try("Give each its own timestep, or its own collection.")
			}
			extents[p.extent] = src.Name
		}
		all.add(part)
	}
	return all.frame()
}

// isOtherFormat is false for a file that cannot be opened, so that readListed reports it.
func isOtherFormat(src dataset.Source) bool {
	file, err := src.From(0)
	if err != nil {
		return false
	}
	defer file.Close()
	return !isXML(file)
}

func firstFrame(src dataset.Source, read dataset.Reader) (*dataset.Frame, error) {
	file, err := read(src)
	if err != nil {
		return nil, err
	}
	return file.Frame(0)
}
