package data

import (
	"cmp"
	"slices"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// checkWhole reads the last frame of the last of several files, which a simulation may still be writing. A fault
// that the file before it has too is no sign of that, and is left for whoever reads them.
func (s *Series) checkWhole() error {
	last := s.Frames() - 1
	before := last - s.frames[last].number - 1
	if err := s.checkValues(last); err != nil && s.checkValues(before) == nil {
		return err
	}
	frame, _ := s.Describe(last)
	earlier, _ := s.Describe(before)
	if frame == nil || earlier == nil || s.frames[last].format.extensions != ".vtk" {
		return nil
	}
	return checkArrayNames(frame, earlier)
}

func (s *Series) checkValues(number int) error {
	frame, err := s.Describe(number)
	if err != nil {
		return err
	}
	if frame != nil {
		// The faces of an OBJ file come last, and nothing counts them.
		if frame.Surface != nil && s.frames[number].format.extensions == ".obj" {
			err = frame.Surface(func(int, []uint32) error { return nil })
		}
		return cmp.Or(err, checkFrame(frame))
	}
	a, err := s.Open(Selection{Frame: number})
	if err != nil {
		return err
	}
	if a.HasFaces() {
		_, err := s.Open(Selection{Frame: number, Part: Part{Faces: true}})
		return err
	}
	layout := Layout{Stride: 1, Columns: []int{0}}
	layout.Type.Width = 1
	if !a.IsBare() {
		layout.Stride = a.Shape[len(a.Shape)-1]
		layout.Columns = a.DefaultColumns(1)
		layout.Type.Width = len(layout.Columns)
	}
	_, err = a.Survey(layout, 1)
	return err
}

// checkArrayNames refuses a frame that stops before the last arrays of the one before it. A legacy VTK
// file that is cut between two arrays shows no other damage.
func checkArrayNames(frame, earlier *dataset.Frame) error {
	n := len(frame.Arrays)
	isEmpty := frame.Points != nil && frame.Points.Elements() == 0 // VTK writes no arrays for nothing.
	if isEmpty || len(earlier.Arrays) <= n || !slices.EqualFunc(frame.Arrays, earlier.Arrays[:n], func(a, b *dataset.Array) bool { return a.Name == b.Name }) {
		return nil
	}
	return decode.Refuse("it ends before the array %.60q", earlier.Arrays[n].Name).Try(decode.CutShortRemedy)
}
