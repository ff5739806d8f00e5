// Package suite runs scenes' [[tests]]. Each is drawn by a process of its own, so that a kernel
// that crashes fails one test and not the run.
package suite

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/front/results"
	"tandem/internal/scene"
)

// Suite is one run of tests.
type Suite struct {
	Job func(scene string) (engine.Job, error)
	// Tandem runs a command line in a child process.
	Tandem func(ctx context.Context, args ...string) error
	Update bool
	Out    io.Writer

	Files   *output.Owner
	Outputs []string // The caller will write these files. An empty path stands for none.

	Cases    []results.Case
	Reports  []engine.Report
	ExitCode int

	scratch string
	updated map[string]bool
}

// Run runs the tests of the scenes and folders. Their failures are in Cases, not in the error.
func (s *Suite) Run(ctx context.Context, paths []string) (err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	names, err := scenesIn(paths)
	if err != nil {
		return err
	}
	jobs := make([]engine.Job, len(names))
	for i, name := range names {
		jobs[i], err = s.Job(name)
		if err != nil {
			return err
		}
	}
	if err := s.declareFiles(jobs); err != nil {
		return err
	}
	s.scratch, err = os.MkdirTemp("", "tandem-test-")
	if err != nil {
		return output.Explain(os.TempDir(), err)
	}
	defer func() { _ = os.RemoveAll(s.scratch) }()
	s.updated = map[string]bool{}
	for i, job := range jobs {
		s.runScene(ctx, names[i], job)
	}
	switch {
	case ctx.Err() != nil:
		return fault.Failedf("interrupted")
	case s.Cases == nil:
		return fault.Inputf(fault.Pos{File: strings.Join(paths, " ")}, "there are no tests here").Try("Add a [[tests]] entry to a scene, with steps and an image or expect.")
	}
	return nil
}

// declareFiles tells the owner of all that any test reads, before any output is written.
func (s *Suite) declareFiles(jobs []engine.Job) error {
	for _, job := range jobs {
		s.Files.Reads(output.SceneFiles, scene.OnDisk(job.Files())...)
		p, _ := job.Read() // Its errors fail the scene's tests.
		if p == nil {
			continue
		}
		for i := range p.Tests {
			job.Test = i + 1
			s.Files.Reads(output.SceneFiles, scene.OnDisk(job.Files())...)
		}
	}
	if err := s.Files.DeclareFiles(s.Outputs...); err != nil {
		return err
	}
	return s.Files.Reserve()
}

// scenesIn lists what each path stands for: a scene, or the scenes under a folder.
func scenesIn(paths []string) (names []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			names = append(names, path)
			continue
		}
		found, err := scenesUnder(path)
		if err != nil {
			return nil, err
		}
		// A folder without scenes does not hide a built-in scene of its name.
		if _, err := scene.Find(path); found == nil && err == nil {
			found = []string{path}
		}
		names = append(names, found...)
	}
	return names, nil
}

// scenesUnder lists the TOML files under a folder that are neither hidden nor well known to be something else.
func scenesUnder(root string) (names []string, err error) {
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fault.Inputf(fault.Pos{File: path}, "cannot read this folder").Try("%v", err)
		case strings.HasPrefix(entry.Name(), ".") && filepath.Clean(path) != filepath.Clean(root):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".toml") && !scene.OtherTOML(entry.Name()):
			names = append(names, path)
		}
		return nil
	})
	return names, err
}

func (s *Suite) runScene(ctx context.Context, name string, job engine.Job) {
	plan, err := job.Read()
	if err != nil || plan.LacksLayouts() {
		if fuller := s.Tandem(ctx, "check", "--", name); fuller != nil { // That adds the errors that only a device can find.
			err = fuller
		}
	}
	if err != nil {
		s.record(results.Case{Scene: name, Name: "loads"}, err)
		return
	}
	for i, test := range plan.Tests {
		if ctx.Err() != nil {
			return
		}
		c, start := results.Case{Scene: name, Name: test.Name}, time.Now()
		job.Test = i + 1
		errs := s.runTest(ctx, job, &c)
		c.Seconds = time.Since(start).Seconds()
		s.record(c, errs...)
	}
}

func (s *Suite) record(c results.Case, errs ...error) {
	for _, err := range errs {
		c.Failures = append(c.Failures, err.Error())
		s.ExitCode = max(s.ExitCode, fault.ExitCode(err))
	}
	word := "FAIL"
	if c.Failures == nil {
		word = "ok  "
		c.Want, c.Got, c.Diff = nil, nil, nil
	}
	fmt.Fprintf(s.Out, "%s  %s: %s (%.1f s)\n", word, c.Scene, c.Name, c.Seconds)
	for _, failure := range c.Failures {
		fmt.Fprintln(s.Out, "      "+strings.ReplaceAll(failure, "\n", "\n      "))
	}
	s.Cases = append(s.Cases, c)
}

// Conclude writes the page of failures into dir, if there are any, and prints the count.
func (s *Suite) Conclude(dir string) (err error) {
	failed := 0
	for _, c := range s.Cases {
		if c.Failures != nil {
			failed++
		}
	}
	if failed > 0 {
		var page string
		page, err = results.WritePage(dir, s.Cases)
		if err == nil {
			fmt.Fprintln(s.Out, "The failures, side by side:", page)
		}
	}
	fmt.Fprintf(s.Out, "%d passed, %d failed\n", len(s.Cases)-failed, failed)
	return err
}
