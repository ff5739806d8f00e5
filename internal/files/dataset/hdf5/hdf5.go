// Package hdf5 reads HDF5 and NetCDF-4 files through the system's HDF5 library. It loads that at
// run time, so that Tandem builds and starts without it.
package hdf5

import (
	"math"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const damageRemedy = "The file may be damaged. Check it with h5dump, and save or copy it again."

// Read describes a file's numeric datasets. The library opens the file itself, by src.Name.
func Read(src dataset.Source) (*dataset.File, error) {
	whole, err := src.From(0)
	if err != nil {
		return nil, err
	}
	defer whole.Close()
	if err := checkSuperblock(whole, whole.Size()); err != nil {
		return nil, decode.InFile(src.Name, err)
	}
	found, err := walk(src.Name)
	if err != nil {
		return nil, err
	}

	d := describer{src: src, conventions: conventionsOf(found), axes: map[*variable]*gridAxis{}}
	file := &dataset.File{}
	d.time, file.Frames = d.timeDimension(found.variables)
	if d.time != nil {
		if times := d.coordinates(d.time); len(times) == file.Frames && !slices.ContainsFunc(times, math.IsNaN) {
			file.Times, file.TimeUnit = times, d.time.attributes["units"].text
		}
	}
	file.Frames = max(file.Frames, 1)
	arrays := d.arrays(found)
	file.Frame = func(number int) (*dataset.Frame, error) {
		frame := &dataset.Frame{}
		for _, a := range arrays {
			if !a.hasFrames {
				frame.Arrays = append(frame.Arrays, a.describe(allFrames))
			} else if number < a.variable.shape[0] {
				frame.Arrays = append(frame.Arrays, a.describe(number))
			}
		}
		return frame, nil
	}
	for _, other := range slices.Compact(slices.Sorted(slices.Values(found.files))) {
		if other != src.Name {
			file.Others = append(file.Others, dataset.OnDisk(other))
		}
	}
	if len(found.leftOut) > 0 {
		file.Notes = []*fault.Error{leftOutNote(found.leftOut)}
	}
	return file, nil
}

func leftOutNote(leftOut []string) *fault.Error {
	const few = 5
	list := strings.Join(leftOut[:min(len(leftOut), few)], ", ")
	if len(leftOut) > few {
		list += " and " + fault.Count(len(leftOut)-few, "other")
	}
	return decode.Refuse("left out: %s", list).Try("If you need one of these, save it in this file as a dataset of integers or floats.")
}

// libraryRefusal passes on the library's reason for not reading something.
func libraryRefusal(what string, reason error) error {
	remedy := damageRemedy
	if isOpenForWriting(reason) {
		remedy = "Wait until its writer has closed the file. If the writer has crashed, run h5clear -s on the file."
	}
	return decode.Refuse("the HDF5 library cannot read %s: %.160q", what, reason).Try("%s", remedy)
}
