package bench

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/BurntSushi/toml"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

//go:embed table.toml
var table string

// Row is one thing to measure. table.toml explains the fields.
type Row struct {
	Name, Scene, Unit  string
	Set                map[string]string
	Edits              []tomldoc.Edit
	Draws              bool
	Sized              []string
	Size, Smallest     int // 0 for a scene as the user gave it
	Power              float64
	Value, Bytes, Warm expression

	job engine.Job
}

// Rows are those of the table.
func Rows() ([]Row, error) {
	var file struct{ Rows []Row }
	read, err := toml.Decode(table, &file)
	if unknown := read.Undecoded(); err == nil && len(unknown) > 0 {
		err = fmt.Errorf("bench: the table has the unknown key %s", unknown[0])
	}
	for i := range file.Rows {
		r := &file.Rows[i]
		r.job = engine.Job{File: scene.Builtin(r.Scene), Edits: r.Edits}
		for _, name := range slices.Sorted(maps.Keys(r.Set)) {
			r.job.Set = append(r.job.Set, r.setting(name, r.Set[name]))
		}
		if r.Sized == nil {
			r.Sized = []string{"n"}
		}
		r.Smallest, r.Power = cmp.Or(r.Smallest, r.Size), cmp.Or(r.Power, 1)
	}
	return file.Rows, err
}

// RowsOf are those of a user's scene: its frame, and a step alone.
func RowsOf(job engine.Job) []Row {
	name := job.File.Name()
	return []Row{{Name: name + "-frame", Draws: true, job: job}, {Name: name + "-step", job: job}}
}

func (r *Row) setting(name, value string) scene.Setting {
	return scene.Setting{Name: name, Value: value, Pos: fault.Pos{File: "bench " + r.Name}}
}

func (r *Row) jobAt(size int) engine.Job {
	job := r.job
	job.Blind, job.Set = !r.Draws, slices.Clone(job.Set)
	if job.Size == [2]int{} {
		job.Size = [2]int{1920, 1080}
	}
	for _, name := range r.Sized {
		job.Set = append(job.Set, r.setting(name, strconv.Itoa(size)))
	}
	return job
}

// expression is a formula of size and seconds. One that was never given is 0.
type expression struct{ formula *formula.Formula }

// UnmarshalText implements encoding.TextUnmarshaler.
func (e *expression) UnmarshalText(text []byte) (err error) {
	e.formula, err = formula.Compile(string(text), scope{})
	return err
}

func (e expression) at(size int, seconds float64) float64 {
	if e.formula == nil {
		return 0
	}
	return e.formula.Value(formula.Vars{float64(size), seconds})
}

type scope struct{}

func (s scope) Value(name string) (*formula.Formula, error) {
	if slot := slices.Index([]string{"size", "seconds"}, name); slot >= 0 {
		return formula.Slots(slot, 1, formula.Clock), nil
	}
	return s.About("", name)
}

func (scope) About(_, name string) (*formula.Formula, error) {
	return nil, fmt.Errorf("bench: the table uses the unknown name %s", name)
}

func (s scope) Element(name string, _ *formula.Formula) (*formula.Formula, error) {
	return s.About("", name)
}
