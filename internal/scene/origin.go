package scene

import (
	"cmp"
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/decode"
)

// Origin returns what is subtracted from the first components of the buffer's file. It may have to read the file.
func (b *Buffer) Origin() (origin data.Origin, err error) {
	d := cmp.Or(b.Load, b.File)
	if d == nil {
		return data.Origin{At: b.ValuesOrigin}, nil
	}
	origin.At, err = d.subtracted()
	if err != nil || origin.IsZero() {
		return origin, err
	}
	layout := d.layout
	layout.Origin = origin.At
	origin.Fine, err = d.array.IsFine(layout)
	return origin, err
}

// subtracted returns what Read subtracts from the first components, or nil.
func (d *Data) subtracted() ([]elem.Number, error) {
	switch {
	case d.axes == nil: // A mask has no coordinates.
		return nil, nil
	case d.recentre:
		return d.centre()
	}
	return d.layout.Origin, nil
}

// findCentre reads the file to find a round point near the middle of its values.
func (d *Data) findCentre() ([]elem.Number, error) {
	survey, err := d.array.Survey(d.layout, 1)
	if err != nil {
		return nil, err
	}
	centre := survey.Centre()
	if own := d.centreOfReplaced(survey); own != nil {
		centre = own
	}
	d.remark("note", fault.Inputf(fault.Pos{File: d.file.String()}, "recentred, with the origin at %s", data.List(centre)))
	return centre, nil
}

// centreOfReplaced returns the centre of the buffer's own file if this file seems to be a later state of
// that: it has as many elements, and lies near it. A saved buffer then comes back to where it was.
func (d *Data) centreOfReplaced(loaded data.Survey) []elem.Number {
	if d.replaced == nil || decode.Count(d.replaced.axes) != decode.Count(d.axes) {
		return nil
	}
	own, err := d.replaced.array.Survey(d.replaced.layout, 1)
	if err != nil {
		return nil
	}
	ownCentre, loadedCentre := own.Centre(), loaded.Centre()
	spread, distance := 0.0, 0.0
	for c := range min(len(ownCentre), len(loadedCentre)) {
		spread = max(spread, loaded.High[c]-loaded.Low[c])
		distance = max(distance, math.Abs(ownCentre[c].Float()-loadedCentre[c].Float()))
	}
	if spread > 0 && distance > 100*spread {
		return nil
	}
	return ownCentre
}

// openReplaced opens the buffer's own file, which a load replaces. It returns nil if that fails,
// since the file is not needed.
func (l *loader) openReplaced(d *bufferDraft) *Data {
	f, err := l.newData(d, l.path(d.file), l.dataOptions(d.read), l.selectionFor(d, l.path(d.file), l.readColumns(d.columns)))
	if err != nil {
		return nil
	}
	f.array.Warn = nil
	if f.arrange(d, len(d.Axes(l.scene.start))) != nil || f.axes == nil || len(f.layout.Columns) > d.Type.Width && !f.layout.Spread {
		return nil
	}
	return f
}
