package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// following is how a buffer follows the frames of its file during a run.
type following struct {
	frame *formula.Formula
	// rows has the length of a list in each frame. It is nil for a grid, which keeps its size.
	rows []int
	// placements has that of a grid in each frame, or one for all.
	placements []*data.Placement
	// arrange finds the columns in another frame, which may have them in another order. Any thread may call it.
	arrange func(*Data) error
}

// Playback is the series that a scene plays: one frame in each step, up to the last.
type Playback struct {
	Last     int       // This step has the last frame.
	Times    []float64 // Unless this is nil, the time is that of the step's frame.
	shortest string    // It names the buffer that has the fewest frames.
}

// Followed returns the file whose frame b holds, if that changes during the run. Such a buffer is no
// part of the state: it is read when it is needed. For any other the result is nil.
func (b *Buffer) Followed() *Data {
	if d := cmp.Or(b.Load, b.File); d != nil && d.follows != nil {
		return d
	}
	return nil
}

// readFrame reads the key frame, and selects the one that the buffer starts with.
func (l *loader) readFrame(d *bufferDraft, f *Data) error {
	n := d.read["frame"]
	if n == nil {
		return nil
	}
	frame := scope{loader: l, allow: formula.Clock}.scalar(n)
	if frame == nil {
		return formula.ErrReported
	}
	if frame.Needs != 0 {
		f.follows = &following{frame: frame}
	} else if d.loaded != nil && *d.loaded == f.file && n.Pos.Line != 0 && f.Frames() == 1 {
		return nil // The scene's number is meant for the buffer's own file.
	}
	var err error
	f.selection.Frame, err = f.frameOf(frame, l.scene.start)
	return err
}

// FrameAt returns the frame that a followed file is at.
func (d *Data) FrameAt(vars formula.Vars) (int, error) { return d.frameOf(d.follows.frame, vars) }

// Frames is the number of frames in the file.
func (d *Data) Frames() int { return d.series.Frames() }

func (d *Data) frameOf(f *formula.Formula, vars formula.Vars) (int, error) {
	frame, err := f.Count(vars, 0, "frame")
	if err != nil || frame < d.Frames() {
		return frame, err
	}
	e := d.series.NoFrame(frame).At(f.Pos)
	if f.Needs != 0 {
		e.Fix += fmt.Sprintf(" To stay at the last, write min(…, frames(%s) - 1); to start again, (…) %% frames(%[1]s).", d.selection.For.Name)
	}
	return 0, e
}

// measureFrames gives a followed list the length of its longest frame, or the buffer's if that is greater.
func (l *loader) measureFrames(d *bufferDraft, f *Data) error {
	statedAxes := len(d.sizeEntries())
	if d.Size != nil {
		statedAxes = len(d.Axes(l.scene.start))
	}
	f.follows.arrange = func(other *Data) error { return other.arrange(d, statedAxes) }
	d.Unwatched = true // No step can spoil it.
	if len(f.axes) != 1 || statedAxes > 1 || len(f.array.Shape) == 0 || d.read.resamples() {
		return nil
	}
	rows, err := f.series.Sizes(f.selection, d.Size != nil)
	if err != nil {
		return err
	}
	// The longest frame stands for them all, since an empty one says nothing of the columns.
	longest, err := f.atFrame(slices.Index(rows, slices.Max(rows)))
	if err != nil {
		return err
	}
	f.selection, f.array, f.layout, f.axes = longest.selection, longest.array, longest.layout, longest.axes
	f.follows.rows = rows
	if d.Size != nil {
		f.axes = []int{max(f.axes[0], d.Axes(l.scene.start)[0])}
	}
	return f.array.Vouch()
}

// largestAxes are those of the frame that has the most elements. If the frames cannot be read, matching the buffer says so.
func (d *Data) largestAxes() []int {
	if d.follows != nil && len(d.axes) == 1 {
		if rows, err := d.series.Sizes(d.selection, true); err == nil {
			return []int{slices.Max(rows)}
		}
	}
	return d.axes
}

// atFrame returns a followed file at another frame.
func (d *Data) atFrame(frame int) (*Data, error) {
	other := *d
	other.selection.Frame = frame
	other.cells = nil
	if err := other.openArray(); err != nil {
		return nil, err
	}
	if err := d.follows.arrange(&other); err != nil {
		return nil, fault.Locate(err, d.pos)
	}
	other.layout.Origin = d.layout.Origin
	return &other, nil
}

// ReadFrame is Read for any frame of a followed file. Any thread may call it.
func (d *Data) ReadFrame(frame int, contents []byte) error {
	if d.holdsStructs {
		return d.eachField(func(field *Data) error { return field.ReadFrame(frame, contents) })
	}
	other, err := d.atFrame(frame)
	if err != nil {
		return err
	}
	rows := d.follows.rows
	switch {
	case rows != nil && slices.Equal(other.axes, []int{0}):
		return nil
	case len(other.layout.Columns) != len(d.layout.Columns):
		return fault.Inputf(d.pos, "frame %d of %s gives %s, and frame %d gives %d", frame, d.file, fault.Count(len(other.layout.Columns), "component"), d.selection.Frame, len(d.layout.Columns)).
			Try("Give all frames the same arrays.")
	case rows != nil && len(other.axes) == 1 && other.axes[0] <= rows[frame]:
		contents = contents[:other.axes[0]*d.elementBytes()]
	case rows != nil:
		return fault.Inputf(d.pos, "frame %d of %s has the size %s, and %d was expected", frame, d.file, fault.Size(other.axes), rows[frame]).
			Try("If the file has changed, open it again. Otherwise give %s a size that holds its largest frame.", d.selection.For.Name)
	case !slices.Equal(other.axes, d.axes) && d.fitting == nil:
		return fault.Inputf(d.pos, "frame %d of %s has the size %s, and frame %d has %s", frame, d.file, fault.Size(other.axes), d.selection.Frame, fault.Size(d.axes)).
			Try(`Only a list may change its length. A buffer with a size and read.fit = "stretch" resamples each frame.`)
	case len(d.follows.placements) == 1 && !d.follows.placements[0].Equals(other.array.Placement):
		return fault.Inputf(d.pos, "the grid of frame %d of %s lies elsewhere than those of its first, middle and last frames", frame, d.file).
			Try(`Play the parts of the series one by one. Or give the buffer a size and read.fit = "stretch", which ignores the grids' places.`)
	}
	return other.Read(contents)
}

// LiveCount returns how many of b's elements its present frame fills, or that of the list whose size it has.
// It is nil if that is always all.
func (b *Buffer) LiveCount() *formula.Formula {
	d := b.Followed()
	if d == nil && b.sizedLike != nil && b.Planes == 0 && b.File == nil && b.Values == nil {
		return b.sizedLike.LiveCount()
	}
	if d == nil || d.follows.rows == nil || slices.Min(d.follows.rows) == d.axes[0] {
		return nil
	}
	rows := d.follows.rows
	return d.follows.frame.Map(func(frame float64) float64 { return float64(rows[clampedIndex(frame, len(rows))]) }).Integers()
}

// clampedIndex lets a formula look up any frame. One that is out of range is an error when it is read.
func clampedIndex(i float64, n int) int {
	if i > 0 {
		return int(min(i, float64(n-1)))
	}
	return 0
}

// playback finds the buffers whose frame is just "step". It returns nil if there is none.
func (l *loader) playback() *Playback {
	var p *Playback
	for _, d := range l.drafts() {
		text, _ := d.read["frame"].AsText()
		if strings.TrimSpace(text) != "step" || l.find("step") != nil {
			continue
		}
		series, err := l.seriesOf(d)
		if series == nil || err != nil { // The buffer reports the error.
			continue
		}
		if p == nil {
			p = &Playback{Last: series.Frames() - 1, shortest: d.Name}
		}
		if series.Frames()-1 < p.Last {
			p.Last, p.shortest = series.Frames()-1, d.Name
		}
		if p.Times == nil {
			p.Times = series.Times
		}
	}
	return p
}

// seriesOf opens the file of a buffer that need not have been resolved. It returns nil if there is none.
func (l *loader) seriesOf(d *bufferDraft) (*data.Series, error) {
	if _, hasFile := d.file.AsText(); d.loaded == nil && !hasFile {
		return nil, nil
	}
	if d.Load != nil {
		return d.Load.series, nil
	}
	if d.loaded != nil {
		return l.openSeries(*d.loaded, l.dataOptions(d.read), l.loadedColumns(d))
	}
	return l.openSeries(l.path(d.file), l.dataOptions(d.read), l.readColumns(d.columns))
}

// readPlayback lets a series that the scene plays give the time, unless the scene has a dt of its own.
func (l *loader) readPlayback(root *tomldoc.Node) {
	p, dt := l.playback(), l.find("dt")
	l.scene.Playback = p
	l.scene.StatesDT = root.Peek("dt") != nil || dt.setting != nil || p != nil && p.Times != nil
	if p == nil {
		return
	}
	if p.Times == nil || root.Peek("dt") != nil || dt.setting != nil {
		p.Times = nil
		return
	}
	l.scene.start[TimeSlot] = p.Times[0]
	toNext := BuiltinValue("step").Map(func(step float64) float64 {
		i := clampedIndex(step, max(p.Last, 1))
		return p.Times[min(i+1, p.Last)] - p.Times[i]
	})
	toNext.Real = true
	dt.read = func() { l.readParam(dt, nil, toNext) }
}

// ending is the condition at which a scene that plays a series is complete, given its own until, which may be nil.
func (p *Playback) ending(l *loader, own *Condition) *Condition {
	text := fmt.Sprint("step >= ", p.Last)
	pos, why := l.find(p.shortest).pos, p.shortest+" is at its last frame"
	if own != nil {
		text = "(" + own.Text + ") || " + text
		pos, why = own.Pos, own.Text+", or "+why
	}
	c := l.readCondition(tomldoc.ParseValue(pos.File, "until", strconv.Quote(text), &l.errs))
	if c != nil {
		c.Text, c.Pos = why, pos
	}
	return c
}
