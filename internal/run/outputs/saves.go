package outputs

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/export"
	"tandem/internal/files/output"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// save is one --save: a file, or a series of them.
type save struct {
	pattern output.Pattern
	buffers []*scene.Buffer // Each is here once, however many of its fields are saved. So are a mesh's indices.
	names   []string        // These are the buffers and fields, as the flag names them.
	mesh    *mesh           // It is nil unless the file gets triangles.
	format  export.Format
	updates []string // These are the .npy files that the buffer came from, which it may replace.

	// Only a series of VTK files has an index.
	indexPath  string
	index      *output.Growing
	listed     int  // The index has this many entries.
	listsStart bool // One of them stands for the run's first stop.
}

func (s *Set) planSaves(p *plan.Plan) (saves []*save, err error) {
	var errs fault.List
	for _, flag := range s.Saves {
		save, err := s.planSave(p, flag)
		if err != nil {
			errs.Add(fault.Locate(err, flag.Pos))
			continue
		}
		if save.pattern.Numbered() && !s.hasStops() {
			errs.Inputf(flag.Pos, "the name numbers a series, and there is only one file").Try("Add --every K for a file every K steps, or leave the number out. " + percentRemedy)
		}
		saves = append(saves, save)
	}
	return saves, errs.Err()
}

func (s *Set) planSave(p *plan.Plan, flag scene.Setting) (*save, error) {
	buffers, names, err := buffersNamed(p, flag)
	if err != nil {
		return nil, err
	}
	planned := &save{pattern: output.ParsePattern(flag.Value), buffers: buffers, names: names}
	if export.HoldsPoints(flag.Value) {
		if err := planned.planMesh(p, flag); err != nil {
			return nil, err
		}
	}
	fields, err := planned.choose(planned.fields(p, p.TypicalVars()))
	if err != nil {
		return nil, err
	}
	planned.format, err = export.For(flag.Value, fields)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(filepath.Ext(flag.Value), ".npy") && !planned.pattern.Numbered() {
		planned.updates = ownSources(buffers[0])
	}
	if !planned.pattern.Numbered() || !planned.format.VTK {
		return planned, nil
	}
	folder, stem := filepath.Split(planned.pattern.Stem())
	planned.indexPath = folder + cmp.Or(strings.TrimRight(stem, "-_. "), buffers[0].Name) + ".pvd"
	return planned, output.Confine(folder, planned.indexPath)
}

// ownSources are the files that a buffer starts from, unless it leaves out some of their columns or cells.
func ownSources(b *scene.Buffer) (paths []string) {
	for _, data := range []*scene.Data{b.File, b.Load} {
		if data != nil && !data.File().Builtin && data.TakesAll() {
			paths = append(paths, data.File().Path)
		}
	}
	return paths
}

// Updates reports whether a save replaces a file with the later state of a buffer that came from it.
func (s *Set) Updates(b *scene.Buffer, path string) bool {
	return slices.ContainsFunc(s.saves, func(save *save) bool {
		return save.updates != nil && save.buffers[0] == b && output.Same(save.pattern.Stem(), path)
	})
}

func buffersNamed(p *plan.Plan, flag scene.Setting) (buffers []*scene.Buffer, names []string, err error) {
	for name := range strings.SplitSeq(flag.Name, ",") {
		name = strings.TrimSpace(name)
		whole, _, _ := elem.SplitName(name)
		b, err := p.BufferNamed(whole, flag.Pos)
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(buffers, b) {
			buffers = append(buffers, b)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return buffers, names, nil
}

// fields has one for each of the buffers. It takes their types from p, since a struct's layout is that of p's device.
func (s *save) fields(p *plan.Plan, vars formula.Vars) (fields []export.Field) {
	for _, b := range s.buffers {
		f := engine.FieldOf(b, vars)
		f.Type = p.Buffers[b.Index].Type
		fields = append(fields, f)
	}
	return fields
}

// choose returns what the save names, given the fields of its buffers.
func (s *save) choose(wholes []export.Field) (chosen []export.Field, err error) {
	for _, name := range s.names {
		f, err := fieldNamed(wholes, name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, f)
	}
	if s.mesh != nil {
		return s.mesh.join(chosen, wholes)
	}
	return chosen, nil
}

// fieldNamed returns one of the wholes, or a field of its structs.
func fieldNamed(wholes []export.Field, name string) (export.Field, error) {
	whole, path, isPart := elem.SplitName(name)
	f := wholes[slices.IndexFunc(wholes, func(f export.Field) bool { return f.Name == whole })]
	if !isPart {
		return f, nil
	}
	if f.Type.Struct == nil {
		return f, fault.Inputf(fault.Pos{}, "%s holds no structs, so it has no fields", whole).Try("Name all of %s.", whole)
	}
	part, err := elem.Field{Name: whole, Type: f.Type}.Find(path)
	if err != nil {
		return f, err
	}
	return f.Part(part), nil
}

// bounds are those of the first layer that shows one of the buffers or, failing that, those of a
// buffer's own file, or of a layer that shows a field of their size.
func (s *save) bounds(p *plan.Plan, vars formula.Vars) []float64 {
	first := s.buffers[0]
	var best *plan.Layer
	for _, layer := range p.Layers {
		field := layer.Extent.Field
		if field == nil || len(field.Size) != len(first.Size) || scene.Vec3(field.Extent(), vars) != scene.Vec3(first.Extent(), vars) {
			continue
		}
		if slices.Contains(s.buffers, field.Whole()) {
			return boundsOf(layer, vars)
		}
		best = cmp.Or(best, layer)
	}
	for _, b := range s.buffers {
		if b.Place != nil {
			bounds, _ := b.Place.At(vars)
			return bounds
		}
	}
	if best == nil {
		return nil
	}
	return boundsOf(best, vars)
}

// gridAt returns the grid of a buffer's own file, if that has these bounds.
func (s *save) gridAt(bounds []float64, vars formula.Vars) *dataset.Grid {
	for _, b := range s.buffers {
		if b.Place == nil {
			continue
		}
		if own, grid := b.Place.At(vars); grid != nil && slices.Equal(own, bounds) {
			return grid
		}
	}
	return nil
}

func boundsOf(layer *plan.Layer, vars formula.Vars) []float64 {
	bounds := make([]float64, 6)
	for i := range bounds {
		bounds[i] = layer.Extent.Box.At(vars, i)
	}
	return bounds
}

func (s *Set) writeSave(save *save, number int) error {
	wanted, err := s.isWanted(save.pattern, number, save.updates...)
	if err != nil {
		return err
	}
	if wanted {
		if err := s.export(save, number); err != nil {
			return err
		}
	}
	return s.list(save, number)
}

// keepLiveRows leaves out the elements past the end of a list's present frame, which are no data.
// Lists that share the rows of a file keep as many as the longest of them needs.
func (s *save) keepLiveRows(wholes []export.Field, vars formula.Vars) {
	rows := make([]int, len(wholes))
	for i, b := range s.buffers {
		rows[i] = int(cmp.Or(b.LiveCount(), b.Len()).Value(vars))
	}
	for i, f := range wholes {
		if s.buffers[i].LiveCount() == nil {
			continue
		}
		keep := rows[i]
		for other := range wholes {
			if s.format.SharesRows() && slices.Equal(s.buffers[other].Axes(vars), s.buffers[i].Axes(vars)) {
				keep = max(keep, rows[other])
			}
		}
		wholes[i].Contents = f.Contents[:len(f.Contents)/f.Axes[0]*keep]
		wholes[i].Axes = []int{keep}
	}
}

func (s *Set) export(save *save, number int) error {
	window := s.session.Windows()[0]
	triangles, err := save.liveCount(window)
	if err != nil {
		return err
	}
	return window.Read(save.buffers, func(contents [][]byte) error {
		vars := s.session.Vars(nil)
		wholes := save.fields(s.session.Plan, vars)
		for i := range wholes {
			origin, err := s.session.Sim.Origin(save.buffers[i])
			if err != nil {
				return err
			}
			wholes[i].Origin = origin
			wholes[i].Contents = contents[i]
		}
		save.keepLiveRows(wholes, vars)
		fields, err := save.choose(wholes)
		if err != nil {
			return err
		}
		if save.mesh != nil {
			fields[0].Faces.Count = triangles
		}
		set := export.Set{Fields: fields, Bounds: save.bounds(s.session.Plan, vars), Time: s.timestep()}
		set.Grid = save.gridAt(set.Bounds, vars)
		return s.noteWritten(writeFile(save.pattern, number, func(w io.Writer) error { return save.format.Write(w, set) }))
	})
}
