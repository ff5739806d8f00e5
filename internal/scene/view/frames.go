package view

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/dataset"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

// IsSeries reports whether a path names numbered files, or a file of several frames.
func IsSeries(path string) bool {
	if !(scene.File{Path: path}).IsData() {
		return false
	}
	if data.IsPattern(path) {
		return true
	}
	series, err := data.OpenSeries(data.Request{Source: dataset.OnDisk(path)})
	return err == nil && series.Frames() > 1
}

// plays reports whether the draft shows one frame after another.
func (d *drafter) plays() bool { return d.series.Frames() > 1 && !d.hasFrame }

// frameEntry returns the entry of a read table by which a buffer plays the series, or none.
func (d *drafter) frameEntry(buffer string) []string {
	switch {
	case !d.plays():
		return nil
	case d.host != nil: // The host keeps its own clock, and goes on after the last frame.
		return []string{fmt.Sprintf(`frame = "min(step, frames(%s) - 1)"`, d.name(buffer))}
	}
	return []string{`frame = "step"`}
}

// typicalFrame is the one that the look is chosen by. Of a list that grows, that is the longest.
func (d *drafter) typicalFrame(of data.Selection) (int, error) {
	first, err := d.series.Open(of)
	if err != nil || !d.plays() || len(first.Shape) != 2 || first.IsBare() && first.Shape[1] > 16 {
		return of.Frame, err
	}
	rows, err := d.series.Sizes(of, false)
	if err != nil {
		return 0, err
	}
	d.changesLength = slices.Min(rows) < slices.Max(rows)
	return slices.Index(rows, slices.Max(rows)), nil
}

// count words a number of things in the typical frame.
func (d *drafter) count(n int, thing string) string {
	if d.changesLength {
		return "up to " + fault.Count(n, thing)
	}
	return fault.Count(n, thing)
}

// surveyedFrames are all of them, unless that would take too long. They are then evenly spaced.
func (d *drafter) surveyedFrames() (frames []int) {
	const mostBytes, fewest = 4 << 30, 16
	var total int64
	for _, path := range d.series.Paths {
		if info, err := os.Stat(path); err == nil {
			total += info.Size()
		}
	}
	all := d.series.Frames()
	n := min(all, max(fewest, int(float64(all)*mostBytes/float64(total+1))))
	for i := range n {
		frames = append(frames, i*(all-1)/(n-1))
	}
	return frames
}

// surveyThroughout gives the range and a sample of some columns over all frames, so that one scale suits them all.
func (d *drafter) surveyThroughout(a *data.Array, of data.Selection, layout data.Layout) (data.Survey, error) {
	if !d.plays() {
		return a.Survey(layout, samples)
	}
	width := layout.Type.Width
	all := data.Survey{Low: slices.Repeat([]float64{math.Inf(1)}, width), High: slices.Repeat([]float64{math.Inf(-1)}, width), Samples: make([][]float64, width)}
	frames := d.surveyedFrames()
	for _, frame := range frames {
		of.Frame = frame
		s, err := d.surveyLike(a, of, layout, max(64, samples/len(frames)))
		if err != nil {
			return all, err
		}
		for c := range s.Low[:min(len(s.Low), width)] {
			all.Low[c], all.High[c] = min(all.Low[c], s.Low[c]), max(all.High[c], s.High[c])
			all.Samples[c] = append(all.Samples[c], s.Samples[c]...)
		}
	}
	return all, nil
}

// surveyLike surveys a frame with a layout that was made for a, in which the columns may have another order.
func (d *drafter) surveyLike(a *data.Array, of data.Selection, layout data.Layout, samples int) (data.Survey, error) {
	other, err := d.series.Open(of)
	if err != nil || slices.Contains(other.Shape, 0) {
		return data.Survey{}, err
	}
	if len(other.Shape) != len(a.Shape) || a.Columns == nil && !slices.Equal(other.Shape[1:], a.Shape[1:]) {
		return data.Survey{}, refuse("frame %d has the shape %s, and another has %s", of.Frame, data.Tuple(other.Shape), data.Tuple(a.Shape)).
			Try("Name the files of one series. To show one frame, pass --read frame=%d.", of.Frame)
	}
	if a.Columns != nil && !slices.Equal(other.Columns, a.Columns) {
		layout.Stride = len(other.Columns)
		layout.Columns = slices.Clone(layout.Columns)
		for i, column := range layout.Columns {
			layout.Columns[i] = other.Find(a.Columns[column])
			if layout.Columns[i] < 0 {
				return data.Survey{}, refuse("frame %d has no %s", of.Frame, a.Label(column)).Try("Give all frames the same columns.")
			}
		}
	}
	return other.Survey(layout, samples)
}

// literal keeps a text layer from taking a file's braces for an expression.
func literal(text string) string { return strings.NewReplacer("{", "{{", "}", "}}").Replace(text) }

// describeFrames ends the summary of a series, and shows its time.
func (d *drafter) describeFrames() {
	frames, times := d.series.Frames(), d.series.Times
	if !d.plays() {
		if frames > 1 {
			d.summary += fmt.Sprintf(", in frame %d of %s", d.selection.Frame, fault.Count(frames, "frame"))
		}
		return
	}
	d.summary += fmt.Sprintf(", in %d frames", frames)
	clock := "frame {step}"
	if times != nil {
		d.summary += fmt.Sprintf(" from time %.10g to %.10g", times[0], times[frames-1])
		clock = "t = {time} "
		if gap := math.Abs(times[frames-1]-times[0]) / float64(frames); math.Abs(times[frames-1]) > 1000*gap { // Four digits would not tell the frames apart.
			clock = "t = {time:.10g} "
		}
		clock = strings.TrimSpace(clock + literal(d.series.TimeUnit))
	}
	if surveyed := len(d.surveyedFrames()); surveyed < frames {
		d.summary += fmt.Sprintf(", with the ranges of %d of them", surveyed)
	}
	if d.host == nil {
		d.addLayer("text", "text = "+tomldoc.Quote(clock), `at = "top"`, "size = 16", d.axesColor())
	}
}
