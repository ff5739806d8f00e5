// Package engine joins a scene's two halves on one device: the simulation in OpenCL and its windows in
// OpenGL. It knows how to take a step, draw a frame and swap in an edit. When to do so is for package run.
package engine

import (
	"cmp"
	"path/filepath"
	"slices"

	"tandem/compute"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/gpu/driver"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/scene/view"
	"tandem/render"
)

// Job is a scene and all that a command line or a panel adds to it. It is plain data, from which
// another process can open the same scene.
type Job struct {
	File scene.File
	// Shows is set if File is a temporary scene, which was written to show a data file.
	Shows *view.Request

	// These are the flags --set, --load, --columns and --read.
	Set, Load, Columns, Reading []scene.Setting
	Until                       scene.Setting // This is the flag --until.
	// Edits change the file's text in memory, and have not been saved.
	Edits []tomldoc.Edit

	Test        int     // This entry of [[tests]] is run, counted from 1. It is 0 for none.
	Size        [2]int  // If set, every window has this size in place of the scene's own.
	Scale       float64 // This is the flag --scale, or 0 without it.
	Supersample int     // It is 0 for a live window, which is never cut into tiles.

	Live       bool // The scene runs in a window.
	Served     bool // Browsers may show it, as a window would. That does not change its sizes.
	Blind      bool // Nothing is drawn.
	AllWindows bool // Otherwise only the first window is drawn, or the test's.

	// Checkpoints has a blind run record trails, for the run that resumes it and draws them.
	Checkpoints bool

	CheckBounds bool // This is the flag --check-bounds.

	// Digests has data files known by their contents, which takes one more reading of each.
	Digests bool
}

// Read plans the scene as it is on a GPU. Like plan.Load, it may give a plan beside its error.
// It uses no device, so the plan of a scene with buffers of structs LacksLayouts.
func (j Job) Read() (*plan.Plan, error) { return j.readAt(scene.FullSizes, &compute.Layouts{}, nil) }

// readAt is Read for a class of device, on which a window may give params other values.
func (j Job) readAt(sizes scene.Sizes, layouts *compute.Layouts, files *data.Cache) (*plan.Plan, error) {
	return j.read(plan.Options{Options: scene.Options{Sizes: sizes, Measure: layouts.Measure, Files: files}})
}

// Files are those that the scene is read from, as far as can be told without OpenCL.
func (j Job) Files() []scene.File {
	p, _ := j.Read() // A scene with errors still names its files.
	if p == nil {
		text, _ := j.File.Read() // Without it, the scene has no other files.
		return scene.Merge(j.File, string(text)).Files
	}
	return FilesOf(p)
}

// FilesOf are those that a plan was read from, with the headers of its kernels.
func FilesOf(p *plan.Plan) []scene.File { return slices.Concat(p.Files, compute.Headers(p.Program)) }

// read adds the job's own options to the given ones.
func (j Job) read(options plan.Options) (*plan.Plan, error) {
	options.Layers, options.Blind, options.Checkpoints = render.LayerTypes(), j.Blind, j.Checkpoints
	options.Set, options.Load, options.Columns, options.Read = j.Set, j.Load, j.Columns, j.Reading
	options.Edits, options.Until = j.Edits, j.Until
	options.Live = j.Live || j.Served
	if !j.Live { // Files and tests must come out alike on every machine.
		options.Sizes = scene.FullSizes
	}
	p, err := plan.Load(j.File, options)
	if err != nil || j.Test == 0 {
		return p, err
	}
	if j.Test > len(p.Tests) {
		return nil, fault.Inputf(fault.Pos{File: j.File.String()}, "there is no test %d", j.Test).Try("The file has changed during the run: run it again.")
	}
	options.Test = p.Tests[j.Test-1]
	return plan.Load(j.File, options)
}

func (j Job) computeOptions() compute.Options {
	return compute.Options{CheckBounds: j.CheckBounds, Live: j.Supersample == 0, TrialFolder: filepath.Join(driver.CacheDir(), "stencils")}
}

// WindowSpecs are the windows that the job starts with. The fallback is the size of one that nothing else sizes.
func (j Job) WindowSpecs(p *plan.Plan, fallback [2]int) []WindowSpec {
	windows, size := p.Windows, j.Size
	if j.Test > 0 {
		test := p.Tests[j.Test-1]
		windows = windows[test.Window:]
		size = test.Size
	}
	if !j.AllWindows {
		windows = windows[:1]
	}
	all := make([]WindowSpec, len(windows))
	for i, w := range windows {
		all[i] = WindowSpec{Plan: w, Size: cmp.Or(size, w.Size, fallback), Supersample: j.Supersample, Scale: j.Scale}
	}
	return all
}
