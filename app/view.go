package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/output"
	"tandem/internal/files/video"
	"tandem/internal/scene/view"
)

// viewFlags are those of `tandem view`.
type viewFlags struct {
	view.Request
	read                        []string
	picture, size, keep, report string
	frames                      int
	scale, fps                  float64
}

func (a *app) viewCommand() *cobra.Command {
	var v viewFlags
	cmd := &cobra.Command{
		Use:     "view FILE...",
		Short:   "Show a data file, or play a series: points, atoms, meshes, fields or volumes",
		Example: "  tandem view scan.ply\n  tandem view flow.pvd --read array=pressure -o flow.mp4\n  tandem view out_*.vtk\n  tandem view stars.csv --columns x,y,z --color mass -o stars.png\n  tandem view head.raw --read raw=ushort --read size=256,256,113",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fault.Inputf(fault.Pos{File: cmd.CommandPath()}, "it takes one FILE, or the files of a series").Try("Name a data file, in quotes if its path has blanks.")
			}
			return nil
		},
	}
	f := cmd.Flags()
	f.StringVarP(&v.picture, "output", "o", "", "draw to `FILE`, which is .png, .svg or .pdf, with no window; a series also to .mp4, .webm, .gif or name%04d.png")
	f.StringVar(&v.size, "size", "", "draw at `WxH` pixels")
	f.StringVar(&v.Form, "as", "", "show it as `FORM`: "+strings.Join(view.Forms(), ", "))
	f.StringSliceVar(&v.Columns, "columns", nil, "take the points' places, or a grid's components, from these: `2,3,4`")
	f.StringVar(&v.Color, "color", "", "colour points by this `COLUMN`")
	f.StringArrayVar(&v.read, "read", nil, "say how the file is read: `KEY=VALUE`")
	f.StringVar(&v.keep, "scene", "", "write the scene to a new `FILE.toml`, to edit and run, and open no window")
	f.IntVar(&v.frames, "frames", 0, "close the window after `N` frames")
	f.Float64Var(&v.fps, "fps", 0, "show `N` pictures a second in a video")
	addScaleFlag(cmd, &v.scale)
	addReportFlag(cmd, &v.report)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var err error
		v.Path, err = data.PatternOf(args)
		if err != nil {
			return fault.Locate(err, fault.Pos{File: cmd.CommandPath()}).Try("Name one file, in quotes if its path has blanks, or the numbered files of one series.\nTo see other files beside it, use Menu, Add data in its window.")
		}
		return a.view(cmd, v)
	}
	return cmd
}

// view writes a scene, and has a worker run or render it like any other.
func (a *app) view(cmd *cobra.Command, v viewFlags) error {
	if err := v.check(a.files); err != nil {
		return err
	}
	var scratch view.Scratch
	defer scratch.Remove()
	path, draft, err := v.write(&scratch)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "%s: %s\n", v.Path, draft.Summary)
	request, _ := json.Marshal(v.Request) // Plain data always encodes.
	command := []string{"run", fmt.Sprint("--frames=", v.frames), "--shows=" + string(request)}
	if v.picture != "" {
		command = []string{"render", "--output=" + v.picture}
	} else if v.keep != "" {
		return nil
	}
	if cmd.Flags().Changed("fps") {
		command = append(command, fmt.Sprint("--fps=", v.fps))
	}
	args := slices.Concat(command, a.commonFlags(), []string{"--size=" + v.size, fmt.Sprint("--scale=", v.scale), "--report=" + v.report, "--", path})
	if v.picture == "" && v.frames == 0 {
		err = a.attend(cmd.Context(), args, false, func() []string { return draft.Paths })
	} else {
		s := &supervisor{app: a}
		defer s.close()
		err = s.run(cmd.Context(), args, a.stdout, a.stderr)
	}
	if v.picture == "" && errors.Is(err, exitCode(fault.Machine)) { // The worker's remedy speaks of a scene.
		fmt.Fprintf(a.stderr, "  To draw this file without a window: tandem view %q -o picture.png\n", v.Path)
	}
	return err
}

// jobOrSeries is the job of a scene or, if name is a series of frames, of the scene that view would write for that.
func (a *app) jobOrSeries(flags *sceneFlags, name string, scratch *view.Scratch) (engine.Job, error) {
	if !view.IsSeries(name) {
		return flags.job(name)
	}
	var errs fault.List
	path, draft, err := scratch.Write(view.Request{Path: name, Read: settings("--read", flags.read, &errs)})
	errs.Add(err)
	if errs.Len() > 0 {
		return engine.Job{}, errs.Err()
	}
	fmt.Fprintf(a.stderr, "%s: %s\n", name, draft.Summary)
	job, err := flags.job(path)
	job.Reading = nil // The scene has them.
	return job, err
}

// write saves the scene where --scene says, or else in scratch.
func (v *viewFlags) write(scratch *view.Scratch) (path string, draft view.Draft, err error) {
	if v.keep == "" {
		return scratch.Write(v.Request)
	}
	draft, err = view.Write(v.Request, filepath.Dir(v.keep))
	if err != nil {
		return "", draft, err
	}
	return v.keep, draft, draft.Save(v.keep)
}

// check finds what is wrong with the flags before a large file is read.
func (v *viewFlags) check(files *output.Owner) error {
	var errs fault.List
	parseSize(v.size, &errs)
	checkScale(v.scale, &errs)
	notNegative("--frames", v.frames, &errs)
	v.Read = settings("--read", v.read, &errs)
	for i, column := range v.Columns {
		v.Columns[i] = strings.TrimSpace(column)
	}
	if v.Form != "" && !slices.Contains(view.Forms(), v.Form) {
		errs.Inputf(fault.Pos{File: "--as " + v.Form}, "unknown form").Suggest(v.Form, "forms", view.Forms())
	}
	if strings.EqualFold(filepath.Ext(v.Path), ".toml") {
		errs.Inputf(fault.Pos{File: v.Path}, "this is a scene, not a data file").Try("Show it with: tandem run %s", v.Path)
	}
	if v.fps != 0 && !video.Is(v.picture) {
		errs.Inputf(fault.Pos{File: fmt.Sprint("--fps ", v.fps)}, "there is no video").Try("Add -o FILE.mp4.")
	}
	if _, err := os.Lstat(v.keep); err == nil {
		errs.Inputf(fault.Pos{File: v.keep}, "this exists already").Try("Choose another name, or remove it.")
	}
	if errs.Len() > 0 {
		return errs.Err()
	}
	files.Reads("the file that is shown", v.Path)
	return files.DeclareFiles(v.keep, v.report, v.picture)
}
