package app

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/files/output"
	"tandem/internal/files/picture"
	"tandem/internal/scene"
)

// sceneFlags are the flags that change a scene.
type sceneFlags struct {
	set, load, columns, read []string
	checkBounds              bool
}

func (f *sceneFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "give a parameter, dt, seed or steps_per_frame a value: `NAME=VALUE`")
	cmd.Flags().StringArrayVar(&f.load, "load", nil, "start a buffer from an array, a table, a picture or a mesh: `NAME=FILE`")
	cmd.Flags().StringArrayVar(&f.columns, "columns", nil, "pick a loaded file's columns: `NAME=2,3,4,1`")
	cmd.Flags().StringArrayVar(&f.read, "read", nil, "say how a buffer's file is read, as its read table does: `NAME.KEY=VALUE`")
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return scene.Builtins(), cobra.ShellCompDirectiveDefault
	}
}

// addCheckBounds is for the commands that run a scene's kernels for their results.
func (f *sceneFlags) addCheckBounds(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.checkBounds, "check-bounds", false, "check every read and write of the kernels; this is slower")
}

// args repeats the flags, for a child process that runs the given command.
func (f *sceneFlags) args(command string) (args []string) {
	for i, values := range [][]string{f.set, f.load, f.columns, f.read} {
		for _, value := range values {
			args = append(args, []string{"--set=", "--load=", "--columns=", "--read="}[i]+value)
		}
	}
	if f.checkBounds && command == "render" {
		args = append(args, "--check-bounds")
	}
	return args
}

func (f *sceneFlags) job(name string) (engine.Job, error) {
	var errs fault.List
	job := engine.Job{Set: settings("--set", f.set, &errs), Load: settings("--load", f.load, &errs), Columns: settings("--columns", f.columns, &errs)}
	job.Reading = settings("--read", f.read, &errs)
	job.CheckBounds = f.checkBounds
	file, err := scene.Find(name)
	errs.Add(err)
	job.File = file
	return job, errs.Err()
}

// files are those that the scenes read, as far as they load.
func (f *sceneFlags) files(names []string) (paths []string) {
	for _, name := range names {
		if job, err := f.job(name); err == nil {
			paths = append(paths, scene.OnDisk(job.Files())...)
		}
	}
	return paths
}

// declareOutputs reads the scenes only if there is an output.
func (f *sceneFlags) declareOutputs(files *output.Owner, scenes []string, paths ...string) error {
	if strings.Join(paths, "") == "" {
		return nil
	}
	files.Reads(output.SceneFiles, f.files(scenes)...)
	return files.DeclareFiles(paths...)
}

// stateFlags say where a run starts from, and where it keeps its state.
type stateFlags struct {
	resume, checkpoint, every string
}

func (f *stateFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.resume, "resume", "", "go on from the checkpoint in `FILE`, with its parameters")
	cmd.Flags().StringVar(&f.checkpoint, "checkpoint", "", "write the whole state to `FILE` at the end, and on Ctrl-C; %d in it takes the step")
	cmd.Flags().StringVar(&f.every, "checkpoint-every", "", "also write it every `PERIOD`: steps, as in 5000, or a time, as in 10m")
}

func (f *stateFlags) schedule(errs *fault.List) checkpoint.Schedule {
	s := checkpoint.Schedule{Path: f.checkpoint}
	if f.every == "" {
		return s
	}
	pos := fault.Pos{File: "--checkpoint-every " + f.every}
	if steps, err := strconv.Atoi(f.every); err == nil && steps > 0 {
		s.Steps = steps
	} else if interval, err := time.ParseDuration(f.every); err == nil && interval > 0 {
		s.Interval = interval
	} else {
		errs.Inputf(pos, "this is not a period").Try("Give a number of steps, as in 5000, or a time, as in 90s, 10m or 2h.")
	}
	if s.Path == "" {
		errs.Inputf(pos, "there is no file to write to").Try("Add --checkpoint FILE.")
	}
	return s
}

// settings splits the values of a flag that takes NAME=VALUE.
func settings(flag string, values []string, errs *fault.List) (all []scene.Setting) {
	for _, text := range values {
		pos := fault.Pos{File: flag + " " + text}
		name, value, _ := strings.Cut(text, "=")
		name = strings.TrimSpace(name)
		if name == "" || value == "" {
			errs.Inputf(pos, "this is not NAME=VALUE").Try("Join the name and what it gets with =, and no blanks.")
			continue
		}
		all = append(all, scene.Setting{Name: name, Value: value, Pos: pos})
	}
	return all
}

// parseSize reads --size. Empty text is the zero size.
func parseSize(text string, errs *fault.List) [2]int {
	const longestSide = 1<<23 - 1
	size, ok := picture.ParseSize(text)
	if !ok || max(size[0], size[1]) > longestSide {
		errs.Inputf(fault.Pos{File: "--size " + text}, "this is not a size").Try("Give the width and the height in pixels, as in 1920x1080.")
		return [2]int{}
	}
	return size
}

func notNegative(flag string, value int, errs *fault.List) {
	if value < 0 {
		errs.Inputf(fault.Pos{File: flag + " " + strconv.Itoa(value)}, "this cannot be negative").Try("Give a whole number from 0.")
	}
}

func addScaleFlag(cmd *cobra.Command, scale *float64) {
	cmd.Flags().Float64Var(scale, "scale", 1, "make text, lines and points `N` times as large, as on a HiDPI screen")
}

func checkScale(scale float64, errs *fault.List) {
	if !(scale >= 0.25 && scale <= 32) {
		errs.Inputf(fault.Pos{File: fmt.Sprint("--scale ", scale)}, "this is out of range").Try("Give 0.25 to 32.")
	}
}
