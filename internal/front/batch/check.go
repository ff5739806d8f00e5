package batch

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/files/video"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// check refuses outputs that are wrong or cannot be written, before the run.
func (r *run) check(plan *plan.Plan) (err error) {
	var errs fault.List
	paths, films := r.checkPictures(plan, &errs)
	r.saves, err = r.planSaves(plan)
	errs.Add(err)
	for _, s := range r.saves {
		paths = append(paths, output.Number(s.path, 0), s.index)
	}
	if r.Probes != "" && len(plan.Probes) == 0 {
		errs.Inputf(fault.Pos{File: "--probes " + r.Probes}, "the scene has no probes").Try(`Add some under [probes], as in: total = { of = "u", reduce = "sum" }`)
	}
	// These may have any name, so a slip of the hand can make one the scene itself.
	for _, path := range []string{r.Probes, r.Report, r.Checkpoint.PathAt(0)} {
		if paths = append(paths, path); path != "" {
			errs.Add(output.Spare(path, scene.OnDisk(plan.Files)))
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(other string) bool { return output.Same(path, other) }) {
			errs.Inputf(fault.Pos{File: path}, "two outputs have this path").Try("Give each its own. Buffers share a file as in --save pos,vel=FILE.vtp.")
		}
		errs.Add(output.Check(path))
	}
	for _, film := range films {
		if errs.Len() > 0 {
			break
		}
		if errs.Add(film.Check()); errs.Len() == 0 && film.Caveat() != "" {
			fmt.Fprintln(r.machine.Log, film.Caveat())
		}
	}
	if r.Every > 0 && len(r.saves) > 0 && !r.series() && r.Probes == "" && errs.Len() == 0 {
		fmt.Fprintf(r.machine.Log, "%s is written at the end alone; for a series, put %%04d in its name\n", r.saves[0].path)
	}
	return errs.Err()
}

func (r *run) checkPictures(plan *plan.Plan, errs *fault.List) (paths []string, films []video.Spec) {
	pos, isVideo, numbered := fault.Pos{File: "-o " + r.Picture}, video.Is(r.Picture), output.Numbered(r.Picture)
	switch {
	case r.Picture == "":
		return nil, nil
	case isVideo && r.Every == 0:
		errs.Inputf(pos, "a video needs --every").Try("Add --every K for a picture every K steps.")
	case isVideo && numbered:
		errs.Inputf(pos, "the name numbers a series, and a video is one file").Try("Leave the number out.")
	case isVideo:
	case !strings.EqualFold(filepath.Ext(r.Picture), ".png"):
		errs.Inputf(pos, "Tandem cannot write this kind of picture").Try("End the name in .png or, with --every, in .mp4, .webm or .gif.")
	case r.Every > 0 && !numbered:
		errs.Inputf(pos, "with --every, each picture would replace the last").Try("Put a number in the name, as in frame%%04d.png, or end it in .mp4.")
	case r.Every == 0 && numbered:
		errs.Inputf(pos, "the name numbers a series, and there is only one picture").Try("Add --every K for a picture every K steps, or leave the number out.")
	}
	for i, o := range r.Job.Viewports(plan, r.machine.Config.Size) {
		path, err := r.picturePath(plan, i, 0)
		if errs.Add(err); err != nil {
			continue
		}
		if paths = append(paths, path); isVideo {
			films = append(films, r.film(path, o.Window.Title, o.Size))
		}
	}
	return paths, films
}
