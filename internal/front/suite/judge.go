package suite

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/files/picture"
	"tandem/internal/front/results"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// runTest draws one test and gives all that is wrong with it.
func (s *Suite) runTest(ctx context.Context, job engine.Job, c *results.Case) []error {
	plan, err := job.Read()
	var report engine.Report
	if err == nil {
		c.Got, report, err = s.draw(ctx, c.Scene, job.Test)
	}
	if err != nil {
		return []error{err}
	}
	s.Reports = append(s.Reports, report)
	test := plan.Tests[job.Test-1]
	var errs []error
	for _, e := range test.Expect {
		switch v := report.Probe(e.Probe); {
		case math.IsNaN(v.Float()):
			errs = append(errs, fault.Failedf("%s is NaN or infinite, and should be from %v to %v", e.Probe, e.Low, e.High).At(e.Pos))
		case e.Low == e.High && v != e.Low:
			errs = append(errs, fault.Failedf("%s is %v, and should be exactly %v", e.Probe, v, e.Low).At(e.Pos).Try("To allow for rounding, expect [low, high]."))
		case v.Less(e.Low) || e.High.Less(v):
			errs = append(errs, fault.Failedf("%s is %v, and should be from %v to %v", e.Probe, v, e.Low, e.High).At(e.Pos))
		}
	}
	if test.Image == nil {
		return errs
	}
	// A run whose numbers are wrong makes no reference, and nor does a second test of one picture.
	switch {
	case s.Update && errs != nil:
		err = fault.Failedf("%s was not updated, since the numbers are wrong", test.Image).At(test.Pos)
	case s.Update && !s.updated[test.Image.Path]:
		err = s.update(plan, test, c.Got)
	default:
		err = compare(test, c)
	}
	if err != nil {
		errs = append(errs, err)
	}
	return errs
}

func (s *Suite) draw(ctx context.Context, name string, test int) (*image.NRGBA, engine.Report, error) {
	picturePath, reportPath := filepath.Join(s.scratch, "picture.png"), filepath.Join(s.scratch, "report.json")
	if err := s.Tandem(ctx, "render", "--test="+strconv.Itoa(test), "-o", picturePath, "--report", reportPath, "--", name); err != nil {
		return nil, engine.Report{}, err
	}
	var report struct{ Scenes [1]engine.Report }
	text, err := os.ReadFile(reportPath)
	if err == nil {
		err = json.Unmarshal(text, &report)
	}
	if err != nil {
		return nil, engine.Report{}, err
	}
	img, err := readPicture(scene.File{Path: picturePath})
	return img, report.Scenes[0], err
}

func readPicture(file scene.File) (*image.NRGBA, error) {
	contents, err := file.Read()
	if err != nil {
		return nil, err
	}
	img, err := picture.Read(bytes.NewReader(contents))
	if err != nil {
		return nil, fault.Locate(err, fault.Pos{File: file.String()})
	}
	return img, nil
}

func compare(test *scene.Test, c *results.Case) (err error) {
	if !test.Image.Exists() {
		return fault.Failedf("there is no reference picture %s", test.Image).At(test.Pos).Try("Look at what was drawn. If it is right, run again with --update.")
	}
	c.Want, err = readPicture(*test.Image)
	if err != nil {
		return err
	}
	result := picture.Compare(c.Want, c.Got)
	c.Diff = result.Diff
	if !result.Same {
		return fault.Failedf("the picture differs from %s: %s", test.Image, result.Why).At(test.Pos).Try("If the change is meant, run again with --update.")
	}
	return nil
}

func (s *Suite) update(plan *plan.Plan, test *scene.Test, got *image.NRGBA) error {
	path := test.Image.Path
	switch {
	case plan.File.Builtin:
		return fault.Inputf(test.Pos, "a built-in scene's pictures are inside the program").Try("Run --update on the scene's file.")
	case output.Confine(filepath.Dir(plan.File.Path), path) != nil || !strings.EqualFold(filepath.Ext(path), ".png"):
		return fault.Inputf(test.Pos, "--update will not write %s", path).Try("A reference is a .png file in the scene's folder, or below it.")
	}
	if err := s.Files.Allow(path); err != nil {
		return err
	}
	s.updated[path] = true
	if old, err := readPicture(*test.Image); err == nil && old.Rect == got.Rect && bytes.Equal(old.Pix, got.Pix) {
		return nil
	}
	if err := picture.Write(path, got); err != nil { // It gets no notes, since they name the device.
		return err
	}
	fmt.Fprintln(s.Out, "wrote", path)
	return nil
}
