package scene

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
)

// aboutFile evaluates the functions that tell of a buffer's file: frames, frame_time, count, corner, sides and spacing.
func (s scope) aboutFile(function, name string) (*formula.Formula, error) {
	if sym := s.find(name); function == "frames" && sym != nil && sym.draft != nil {
		// The buffer is left unresolved, since its own frame may use this.
		series, err := s.seriesOf(sym.draft)
		switch {
		case err != nil:
			return nil, formula.ErrReported // The buffer reports it.
		case series == nil:
			return formula.Int(1), nil
		}
		return formula.Int(int64(series.Frames())), nil
	}
	length, err := s.aboutBuffer(function, name)
	if err != nil {
		return nil, err
	}
	b := s.find(name).buffer
	switch function {
	case "frames":
		return formula.Int(1), nil
	case "frame_time":
		time := b.frameTime()
		return time, s.checkAllowed("frame_time("+name+")", time.Needs)
	case "count":
		count := cmp.Or(b.LiveCount(), length)
		return count, s.checkAllowed("count("+name+")", count.Needs)
	}
	f, err := b.geometry(function)
	if err != nil {
		return nil, err
	}
	return f, s.checkAllowed(function+"("+name+")", f.Needs)
}

// frameTime is the time of the frame that b is at. Without times in the file, it is the frame's number.
func (b *Buffer) frameTime() *formula.Formula {
	d := cmp.Or(b.Load, b.File)
	if d == nil {
		return formula.Float(0)
	}
	time := formula.Const(float64(d.selection.Frame))
	if d.follows != nil {
		time = d.follows.frame
	}
	time = time.Map(func(frame float64) float64 {
		if d.series.Times == nil {
			return frame
		}
		return d.series.Times[clampedIndex(frame, d.Frames())]
	})
	time.Real = true
	return time
}

// geometry gives a vector of three: the corner or the sides of the box that b's file states, or its grid's spacing.
// A buffer whose file states none has that of the one whose size it has taken, or else its cells are one unit wide.
func (b *Buffer) geometry(function string) (*formula.Formula, error) {
	d := cmp.Or(b.Load, b.File)
	if d != nil && d.array.Box != nil {
		if function == "spacing" {
			return nil, fault.Inputf(fault.Pos{}, "%s holds no grid, and so has no spacing", b.Name).Try("The size of its box is sides(%s).", b.Name)
		}
		return d.boxFormula(function == "sides")
	}
	f := map[string]*formula.Formula{"corner": formula.Const(0, 0, 0), "spacing": formula.Const(1, 1, 1), "sides": b.Extent()}[function]
	if place := cmp.Or(b.filePlace, b.Place); place != nil {
		f = place.vector(function)
	}
	f.Real, f.Spare = true, b.Extent().Spare
	return f, nil
}

// boxFormula gives the corner or the sides of the box of the frame that the buffer is at.
func (d *Data) boxFormula(wantsSides bool) (*formula.Formula, error) {
	frame, first, frames := formula.Const(0), d.selection.Frame, 1
	if d.follows != nil {
		frame, first, frames = d.follows.frame, 0, d.Frames()
	}
	values := make([][3]float64, frames)
	for i := range values {
		described, err := d.series.Describe(first + i)
		if err != nil {
			return nil, err
		}
		if described == nil || described.Box == nil {
			return nil, fault.Inputf(fault.Pos{}, "frame %d of %s states no box", first+i, d.file).Try("Give every frame one.")
		}
		low, high := described.Box.Bounds()
		values[i] = low
		if wantsSides {
			values[i] = mgl64.Vec3(high).Sub(low)
		}
	}
	along := func(axis int) *formula.Formula {
		return frame.Map(func(i float64) float64 { return values[clampedIndex(i, frames)][axis] })
	}
	f := formula.Join(along(0), along(1), along(2))
	f.Real = true
	return f, nil
}
