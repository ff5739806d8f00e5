package outputs

import (
	"fmt"
	"path/filepath"
	"strings"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/files/data"
	"tandem/internal/files/figure"
	"tandem/internal/files/output"
	"tandem/internal/files/video"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// New makes the outputs of a run that starts at step 0, or else from a checkpoint.
func New(spec Spec, machine *engine.Machine, files *output.Owner, from *checkpoint.Header) *Set {
	s := &Set{Spec: spec, machine: machine, files: files, stops: newStops(spec, from), pictures: &pictures{}}
	if from != nil {
		s.lastStop = from.LastStop
	}
	return s
}

// Declare refuses, before a run that ends at a step, the outputs that are wrong or cannot be written.
func (s *Set) Declare(job engine.Job, p *plan.Plan, end int) (err error) {
	var errs fault.List
	declare := func(pattern output.Pattern, updates ...string) {
		errs.Add(s.files.Declare(output.Claim{Pattern: pattern, First: s.stops.first, Last: s.stops.lastNumber(end), Updates: updates}))
		errs.Add(checkJoining(p, pattern.Path(s.stops.first)))
	}
	s.stops.startAt(p.NewVars()[scene.TimeSlot])
	errs.Add(s.checkPictureName())
	if dt := p.DT.Value(p.NewVars()); s.EveryTime > 0 && p.DT.Needs == 0 && dt <= 0 {
		errs.Inputf(fault.Pos{File: fmt.Sprint("--every-time ", s.EveryTime)}, "dt is %v, so the time does not go forwards", dt).Try("Use --every K, which counts steps.")
	}
	var videos []video.Spec
	for i, window := range s.windows(job, p) {
		pattern, err := s.picturePattern(p, i)
		if err != nil {
			errs.Add(err)
			continue
		}
		declare(pattern)
		errs.Add(s.checkFigureSize(window))
		if video.Is(s.Picture) {
			videos = append(videos, s.videoSpec(pattern, window))
		}
	}
	s.saves, err = s.planSaves(p)
	errs.Add(err)
	for _, save := range s.saves {
		declare(save.pattern, save.updates...)
		errs.Add(s.files.DeclareFiles(save.indexPath))
	}
	if s.Probes != "" && len(p.Probes) == 0 {
		errs.Inputf(fault.Pos{File: "--probes " + s.Probes}, "the scene has no probes").Try(`Add some under [probes], as in: total = { of = "u", reduce = "sum" }`)
	}
	errs.Add(s.files.DeclareFiles(s.Probes))
	if errs.Len() > 0 {
		return errs.Err()
	}
	areStopsIdle := s.hasStops() && !s.HasSeries() && s.Probes == ""
	if areStopsIdle && s.Picture != "" {
		return fault.Inputf(fault.Pos{File: "-o " + s.Picture}, "at each stop, the picture would replace the last").
			Try("Put a number in the name, as in frame%%04d%s, or end it in .mp4. For one picture at the end, leave out --every and --every-time.", filepath.Ext(s.Picture))
	}
	if areStopsIdle && len(s.saves) > 0 {
		fmt.Fprintf(s.machine.Log, "%s is written at the end alone; for a series, put %%04d in its name\n", s.saves[0].pattern)
	}
	return s.checkVideos(videos)
}

// checkJoining refuses a new file that the next run would take for a frame of one of the scene's series.
func checkJoining(p *plan.Plan, path string) error {
	for _, file := range p.Files {
		if data.WouldJoin(path, file.Path) && !output.IsFile(path) { // Replacing a frame has its own error.
			return fault.Inputf(fault.Pos{File: path}, "this output would become a frame of %s, which the scene reads", file).Try("Choose another name, or another folder.")
		}
	}
	return nil
}

func (s *Set) windows(job engine.Job, p *plan.Plan) []engine.WindowSpec {
	if s.Picture == "" {
		return nil
	}
	return job.WindowSpecs(p, s.machine.Config.Size)
}

func (s *Set) checkPictureName() error {
	pos := fault.Pos{File: "-o " + s.Picture}
	isVideo, numbered := video.Is(s.Picture), output.ParsePattern(s.Picture).Numbered()
	switch {
	case s.Picture == "":
	case isVideo && !s.hasStops():
		return fault.Inputf(pos, "a video needs --every").Try("Add --every K for a picture every K steps, or --every-time T.")
	case isVideo && numbered:
		return fault.Inputf(pos, "the name numbers a series, and a video is one file").Try("Leave the number out. " + percentRemedy)
	case isVideo:
	case !strings.EqualFold(filepath.Ext(s.Picture), ".png") && !figure.Is(s.Picture):
		return fault.Inputf(pos, "Tandem cannot write this kind of picture").Try("End the name in .png, .svg or .pdf or, with --every, in .mp4, .webm or .gif.")
	case !s.hasStops() && numbered:
		return fault.Inputf(pos, "the name numbers a series, and there is only one picture").Try("Add --every K for a picture every K steps, or leave the number out. " + percentRemedy)
	}
	return nil
}

// percentRemedy is part of a format.
const percentRemedy = "For a percent sign before a d, write %%%%d."

func (s *Set) checkVideos(videos []video.Spec) error {
	for _, spec := range videos {
		if err := spec.Check(); err != nil {
			return err
		}
		if caveat := spec.Caveat(); caveat != "" {
			fmt.Fprintln(s.machine.Log, caveat)
		}
	}
	return nil
}
