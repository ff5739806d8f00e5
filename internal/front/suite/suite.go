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
	"tandem/internal/front/results"
	"tandem/internal/scene"
)

// Suite is one run of tests.
type Suite struct {
	Job    func(scene string) (engine.Job, error)
	Tandem func(ctx context.Context, args ...string) error // runs a command in a child process
	Before func(scenes []string) error                     // may refuse the run, once the folders have been searched
	Update bool
	Out    io.Writer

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
	if err == nil {
		err = s.Before(names)
	}
	if err != nil {
		return err
	}
	jobs := make([]engine.Job, len(names))
	for i, name := range names {
		if jobs[i], err = s.Job(name); err != nil {
			return err
		}
	}
	if s.scratch, err = os.MkdirTemp("", "tandem-test-"); err != nil {
		return err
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

// scenesIn lists what each path stands for: a scene, or the TOML files under a folder that are
// not well known to be something else.
func scenesIn(paths []string) (names []string, err error) {
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			names = append(names, root)
			continue
		}
		err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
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
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}

func (s *Suite) runScene(ctx context.Context, name string, job engine.Job) {
	plan, err := job.Read()
	if err != nil {
		if fuller := s.Tandem(ctx, "check", "--", name); fuller != nil { // which adds the kernels' errors
			err = fuller
		}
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
		word, c.Want, c.Got, c.Diff = "ok  ", nil, nil, nil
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
		if page, err = results.WritePage(dir, s.Cases); err == nil {
			fmt.Fprintln(s.Out, "The failures, side by side:", page)
		}
	}
	fmt.Fprintf(s.Out, "%d passed, %d failed\n", len(s.Cases)-failed, failed)
	return err
}
