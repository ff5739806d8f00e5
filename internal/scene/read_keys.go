package scene

import (
	"maps"
	"math"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/grid"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// readingKeys are those of a buffer's read table, with the kinds of file that each is for.
func readingKeys() map[string][]data.Kind {
	grids := []data.Kind{data.NumPy, data.Raw, data.Table, data.Picture, data.Vertices}
	return map[string][]data.Kind{
		"fit": grids, "place": grids, "align": grids, "turn": {data.Vertices}, "mask": {data.Picture}, "threshold": {data.Picture},
		"origin": {data.NumPy, data.Raw, data.Table, data.Vertices},
		"raw":    {data.Raw}, "size": {data.Raw}, "endian": {data.Raw}, "skip": {data.Raw, data.Table},
		"separator": {data.Table}, "decimal": {data.Table}, "missing": {data.Table},
	}
}

// reading is a buffer's read table, with what --read adds.
type reading map[string]*tomldoc.Node

func newReading(table *tomldoc.Node) reading {
	r := reading{}
	table = table.Table()
	for _, key := range slices.Sorted(maps.Keys(readingKeys())) {
		r[key] = table.Get(key)
	}
	table.Done()
	return r
}

// applyReads lets each --read replace a key. It needs no buffer's name where only one reads a file.
func (l *loader) applyReads(loads []Setting) {
	var readers []string
	for _, sym := range l.symbols {
		if sym.draft != nil && (sym.draft.file != nil || slices.ContainsFunc(loads, func(s Setting) bool { return s.Name == sym.name })) {
			readers = append(readers, sym.name)
		}
	}
	for _, flag := range l.options.Read {
		name, key, named := strings.Cut(flag.Name, ".")
		if !named && len(readers) == 1 {
			name, key = readers[0], name
		}
		switch {
		case !named && len(readers) != 1:
			l.errs.Inputf(flag.Pos, "this does not say which buffer").Try("Write --read NAME.%s=%s, for a buffer that reads a file.", name, flag.Value)
		case !slices.Contains(readers, name):
			l.errs.Inputf(flag.Pos, "no file is read into %q", name).Try("Add --load %s=FILE.", name)
		default:
			l.find(name).draft.read.set(key, flag, &l.errs)
		}
	}
}

func (r reading) set(key string, flag Setting, errs *fault.List) {
	if readingKeys()[key] == nil {
		errs.Inputf(flag.Pos, "unknown key %q", key).Suggest(key, "keys", slices.Sorted(maps.Keys(readingKeys())))
		return
	}
	r[key] = tomldoc.ParseValue(flag.Pos.File, key, flag.Value, errs)
}

// checkKind refuses a flag that would do nothing. The scene's own keys may be there for another file.
func (r reading) checkKind(file File, kind data.Kind) {
	for key, n := range r {
		if n != nil && n.Pos.Line == 0 && !slices.Contains(readingKeys()[key], kind) {
			n.Errorf("%s is %s, for which %s has no meaning", file, kind, key).Try("Leave it out.")
		}
	}
}

// DataOptions reads flags of --read that come without a scene.
func DataOptions(flags []Setting) (data.Options, error) {
	l, r := &loader{scene: &Scene{start: make(formula.Vars, builtinSlots)}}, reading{}
	for _, flag := range flags {
		if r.set(flag.Name, flag, &l.errs); slices.Contains(strings.Fields("fit place align turn mask threshold origin"), flag.Name) {
			l.errs.Inputf(flag.Pos, "%s is for a scene's buffer", flag.Name).Try("Leave it out, or write a scene with --scene and add it there.")
		}
	}
	options := l.dataOptions(r)
	return options, l.errs.Err()
}

// dataOptions reads the keys that are needed to open a file.
func (l *loader) dataOptions(r reading) (o data.Options) {
	o.Raw, _ = readType(r["raw"])
	o.RawShape = l.fixedInts(r["size"], 3, 1, "the size of the raw file")
	slices.Reverse(o.RawShape)
	o.BigEndian = r["endian"].Choice("little", "big") == "big"
	if skip := l.fixedInts(r["skip"], 1, 0, "skip"); skip != nil {
		o.Skip = skip[0]
	}
	marks := map[string]byte{"comma": ',', "semicolon": ';', "tab": '\t', "bar": '|', "blank": ' ', "point": '.'}
	o.Separator = marks[r["separator"].Choice("auto", "comma", "semicolon", "tab", "bar", "blank")]
	o.Decimal = marks[r["decimal"].Choice("auto", "point", "comma")]
	if missing := l.fixed().scalar(r["missing"]); missing != nil {
		o.Fills, o.Missing = true, missing.Value(l.scene.start)
	}
	return o
}

func (r reading) resamples() bool { return r["fit"] != nil || r["place"] != nil }

// finite reads least to most numbers that never change.
func (l *loader) finite(n *tomldoc.Node, least, most int) (values []float64) {
	f := l.fixed().vector(n, least, most)
	for i := 0; f != nil && i < f.Width(); i++ {
		if values = append(values, f.At(l.scene.start, i)); !(math.Abs(values[i]) < 1e30) {
			n.Errorf("%s holds %v", n.Key, values[i]).Try("Give finite numbers.")
			return nil
		}
	}
	return values
}

// readOrigin gives numbers, or says that the file's centre is wanted.
func (l *loader) readOrigin(n *tomldoc.Node, width int) (origin []float64, centre bool) {
	if word, _ := n.AsText(); word == "centre" || word == "center" {
		return nil, true
	}
	return l.finite(n, 1, width), false
}

// fitting reads the keys that say where a file goes in a buffer whose size is known.
func (l *loader) fitting(d *bufferDraft) data.Fitting {
	r, dims := d.read, len(d.Size)
	f := data.Fitting{Threshold: math.NaN(), Place: grid.Place{Dims: dims, Align: [3]float64{0.5, 0.5, 0.5}}}
	f.Fit = r["fit"].Choice(grid.Contain, grid.Cover, grid.Stretch)
	f.High = Vec3(d.Extent(), l.scene.start)
	for axis, n := range f.High {
		f.Size[axis] = int(n)
	}
	if place := r["place"]; place != nil {
		corners := l.finite(place, 2*dims, 2*dims)
		for axis := range len(corners) / 2 {
			if f.Low[axis], f.High[axis] = corners[axis], corners[dims+axis]; f.Low[axis] >= f.High[axis] {
				place.Errorf("place goes from %v to %v in %c", f.Low[axis], f.High[axis], "xyz"[axis]).Try("Give the lower corner first, and then the upper one.")
			}
		}
	}
	copy(f.Align[:], l.finite(r["align"], dims, dims))
	if copy(f.Turn[:], l.finite(r["turn"], 3, 3)) > 0 && dims != 3 {
		r["turn"].Errorf("turn is for a mesh, which needs a buffer of three axes").Try("Leave it out.")
	}
	if r["mask"] != nil {
		if f.Mask = r["mask"].Choice(data.Dark, data.Light, data.Opaque); d.Type.Width != 1 {
			r["mask"].Errorf("a mask has one component, and %s is %s", d.Name, fault.A(d.Kind())).Try("Make it a uchar, or leave mask out.")
		}
	}
	for _, f.Threshold = range l.finite(r["threshold"], 1, 1) {
		if f.Mask == "" || f.Threshold < 0 || f.Threshold > 1 {
			r["threshold"].Errorf("threshold runs from 0 to 1, and needs a mask").Try(`As in: read = { mask = "dark", threshold = 0.5 }`)
		}
	}
	return f
}
