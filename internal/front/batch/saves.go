package batch

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/export"
	"tandem/internal/files/output"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// save is one --save: a file, or a series of them.
type save struct {
	path     string
	numbered bool
	buffers  []*scene.Buffer
	format   export.Format

	index   string // the .pvd of a series of VTK files
	entries []export.Entry
	listed  int // how many of those are in the file
}

func (o *Order) planSaves(plan *plan.Plan) (saves []*save, err error) {
	var errs fault.List
	vars := plan.NewVars()
	vars[scene.WindowSlot], vars[scene.WindowSlot+1] = 1280, 720 // any size tells which buffers are alike
	plan.Update(vars)
	for _, flag := range o.Saves {
		s := &save{path: flag.Value, numbered: output.Numbered(flag.Value)}
		if s.numbered && o.Every == 0 {
			errs.Inputf(flag.Pos, "the name numbers a series, and there is only one file").Try("Add --every K for a file every K steps, or leave the number out.")
		}
		if s.buffers, err = buffersNamed(plan, flag); err == nil {
			s.format, err = export.For(s.path, s.fields(vars))
		}
		if err != nil {
			errs.Add(fault.Locate(err, flag.Pos))
			continue
		}
		if s.numbered && s.format.VTK {
			folder, stem := filepath.Split(output.Stem(s.path))
			s.index = folder + cmp.Or(strings.TrimRight(stem, "-_. "), s.buffers[0].Name) + ".pvd"
			errs.Add(output.Confine(folder, s.index))
		}
		saves = append(saves, s)
	}
	return saves, errs.Err()
}

func buffersNamed(plan *plan.Plan, flag scene.Setting) (buffers []*scene.Buffer, err error) {
	for name := range strings.SplitSeq(flag.Name, ",") {
		b, err := bufferNamed(plan, strings.TrimSpace(name), flag.Pos)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(buffers, b) {
			buffers = append(buffers, b)
		}
	}
	return buffers, nil
}

func (s *save) fields(vars formula.Vars) (fields []export.Field) {
	for _, b := range s.buffers {
		axes := b.Axes(vars)
		fields = append(fields, export.Field{Name: b.Name, Type: b.Type, Axes: axes[len(axes)-len(b.Size):], Planes: b.Planes})
	}
	return fields
}

// bounds are those of the first layer that shows one of the buffers or, failing that, a field of their size.
func (s *save) bounds(p *plan.Plan, vars formula.Vars) []float64 {
	fields := slices.DeleteFunc(slices.Clone(p.Layers), func(l *plan.Layer) bool {
		e, b := l.Extent, s.buffers[0]
		return e.Field == nil || len(e.Field.Size) != len(b.Size) || scene.Vec3(e.Field.Extent(), vars) != scene.Vec3(b.Extent(), vars)
	})
	if len(fields) == 0 {
		return nil
	}
	shown := slices.IndexFunc(fields, func(l *plan.Layer) bool { return slices.Contains(s.buffers, l.Extent.Field) })
	bounds := make([]float64, 6)
	for i := range bounds {
		bounds[i] = fields[max(shown, 0)].Extent.Box.At(vars, i)
	}
	return bounds
}

func (r *run) save(s *save, number int) error {
	err := r.views[0].Read(s.buffers, func(contents [][]byte) error {
		vars := r.session.Vars(nil)
		set := export.Set{Fields: s.fields(vars), Bounds: s.bounds(r.session.Plan, vars), Time: r.moment()}
		for i := range set.Fields {
			set.Fields[i].Contents = contents[i]
		}
		return output.Write(output.Number(s.path, number), func(w io.Writer) error { return s.format.Write(w, set) })
	})
	if err == nil && s.index != "" {
		s.entries = append(s.entries, export.Entry{Time: r.moment(), File: s.listing(number)})
	}
	return err
}

// moment is the time or, where that stands still, the step: ParaView takes files of one time for parts of a whole.
func (r *run) moment() float64 { return cmp.Or(r.session.Time(), float64(r.session.Steps())) }

// listing is a file of the series as its index names it.
func (s *save) listing(number int) string {
	folder, _ := filepath.Split(s.index)
	return filepath.ToSlash(output.Number(s.path, number)[len(folder):])
}

// carryOn keeps the entries that an earlier run made for the files before a number.
func (s *save) carryOn(number int) {
	if s.index == "" || number == 0 {
		return
	}
	file, err := os.Open(s.index)
	if err != nil {
		return
	}
	defer file.Close()
	entries, _ := export.ReadPVD(file) // one that cannot be read is replaced, like any other output
	times := map[string]float64{}
	for _, e := range entries {
		times[e.File] = e.Time
	}
	for n := number - 1; n >= 0; n-- {
		time, known := times[s.listing(n)]
		if !known {
			break
		}
		s.entries = append(s.entries, export.Entry{Time: time, File: s.listing(n)})
	}
	slices.Reverse(s.entries)
	s.listed = len(s.entries)
}

// index brings the series' .pvd files up to date.
func (r *run) index() (err error) {
	for _, s := range r.saves {
		if len(s.entries) > s.listed {
			s.listed = len(s.entries)
			err = cmp.Or(err, output.Write(s.index, func(w io.Writer) error { return export.WritePVD(w, s.entries) }))
		}
	}
	return err
}

// bufferNamed finds one of the scene's own buffers or images.
func bufferNamed(plan *plan.Plan, name string, pos fault.Pos) (*scene.Buffer, error) {
	var names []string
	own := slices.DeleteFunc(slices.Clone(plan.Buffers), func(b *scene.Buffer) bool { return b.Private })
	for _, b := range own {
		if b.Name == name {
			return b, nil
		}
		names = append(names, b.Name)
	}
	return nil, fault.Inputf(pos, "unknown buffer %q", name).Suggest(name, "buffers", names)
}
