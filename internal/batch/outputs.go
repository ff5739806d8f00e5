package batch

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"tandem/internal/data"
	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/output"
	"tandem/internal/scene"
)

const windowMark = "{window}"

var (
	numberMark = regexp.MustCompile(`%0?\d?d`)
	unsafeName = regexp.MustCompile(`[^\pL\pN_-]+`)
)

func drawsAllWindows(picture string) bool { return strings.Contains(picture, windowMark) }

// picturePath fills in the window's title, or its number where titles do not tell windows apart,
// and the picture's number in a series.
func (o *Order) picturePath(plan *scene.Scene, window, number int) string {
	path := o.Picture
	if o.Every > 0 {
		path = numberMark.ReplaceAllStringFunc(path, func(mark string) string { return fmt.Sprintf(mark, number) })
	}
	nameOf := func(w *scene.Window) string { return strings.Trim(unsafeName.ReplaceAllString(w.Title, "-"), "-") }
	name, seen := nameOf(plan.Windows[window]), map[string]bool{"": true}
	for _, w := range plan.Windows {
		key := strings.ToLower(nameOf(w))
		if seen[key] {
			name = strconv.Itoa(window + 1)
		}
		seen[key] = true
	}
	return strings.ReplaceAll(path, windowMark, name)
}

// check refuses outputs that are wrong or cannot be written, before the run.
func (o *Order) check(plan *scene.Scene) error {
	var errs fault.List
	var paths []string
	hasExtension := func(path, extension string) bool { return strings.EqualFold(filepath.Ext(path), extension) }
	if pos := (fault.Pos{File: "-o " + o.Picture}); o.Picture != "" {
		switch numbered := numberMark.MatchString(o.Picture); {
		case !hasExtension(o.Picture, ".png"):
			errs.Inputf(pos, "Tandem cannot write this kind of picture").Try("End the name in .png.")
		case o.Every > 0 && !numbered:
			errs.Inputf(pos, "with --every, each picture would replace the last").Try("Put a number in the name, as in frame%%04d.png.")
		case o.Every == 0 && numbered:
			errs.Inputf(pos, "the name numbers a series, and there is only one picture").Try("Add --every K for a picture every K steps, or leave the number out.")
		}
		for i := range o.Job.Outlooks(plan, [2]int{}) {
			paths = append(paths, o.picturePath(plan, i, 0))
		}
	}
	for _, save := range o.Saves {
		_, err := engine.Buffer(plan, save.Name, save.Pos)
		if errs.Add(err); !hasExtension(save.Value, ".npy") {
			errs.Inputf(save.Pos, "Tandem cannot write this kind of file").Try("End the name in .npy.")
		}
		paths = append(paths, save.Value)
	}
	if o.Probes != "" {
		if paths = append(paths, o.Probes); len(plan.Probes) == 0 {
			errs.Inputf(fault.Pos{File: "--probes " + o.Probes}, "the scene has no probes").Try(`Add some under [probes], as in: total = { of = "u", reduce = "sum" }`)
		}
	}
	if o.Report != "" {
		paths = append(paths, o.Report)
	}
	seen := map[string]bool{}
	for _, path := range paths {
		if seen[filepath.Clean(path)] {
			errs.Inputf(fault.Pos{File: path}, "two outputs have this path").Try("Give each its own.")
		}
		seen[filepath.Clean(path)] = true
		errs.Add(output.Check(path))
	}
	return errs.Err()
}

func (r *run) save() error {
	for _, save := range r.Saves {
		b, err := engine.Buffer(r.session.Scene, save.Name, save.Pos)
		if err != nil {
			return err
		}
		err = r.views[0].Read(b, func(contents []byte, axes []int) error {
			return output.Write(save.Value, func(w io.Writer) error { return data.WriteNPY(w, b.Type, axes, contents) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// withSamples runs work with the probes' CSV file open, if there is to be one.
func (r *run) withSamples(work func() error) error {
	if r.Probes == "" {
		return work()
	}
	var failure error
	err := output.Write(r.Probes, func(w io.Writer) error {
		r.samples = csv.NewWriter(w)
		header := []string{"step", "time"}
		for _, p := range r.session.Scene.ListedProbes() {
			header = append(header, p.Name)
		}
		if failure = r.samples.Write(header); failure == nil {
			failure = work()
		}
		r.samples.Flush()
		return cmp.Or(failure, r.samples.Error())
	})
	return cmp.Or(failure, err)
}

func (r *run) sample() error {
	if err := r.views[0].Sample(); err != nil || r.samples == nil {
		return err
	}
	row := []string{strconv.Itoa(r.session.Steps()), number(r.session.Time())}
	for _, p := range r.session.Scene.ListedProbes() {
		row = append(row, number(r.session.Probe(p)))
	}
	if err := r.samples.Write(row); err != nil {
		return fault.Failedf("cannot write it: %v", err).At(fault.Pos{File: r.Probes}).Try("Check that the disk has room.")
	}
	return nil
}

// number writes v exactly, and a count without an exponent.
func number(v float64) string {
	if v == float64(int64(v)) {
		return strconv.FormatInt(int64(v), 10)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
