package video

import (
	"fmt"
	"image"
	"os"
	"path/filepath"

	"tandem/internal/files/output"
)

// Writer is a video that is being made, for one thread at a time. Frames have the numbers of the
// run's series.
//
// A video can be played only once it is finished, and a checkpoint must not be ahead of it. So the
// frames go into parts, in a folder beside the video, and each checkpoint ends a part. Finish
// joins them, and after a kill the run that resumes does.
type Writer struct {
	Spec

	target string // This is the file that the path leads to.
	direct bool   // The target is a pipe or a device, which gets the frames with no parts.

	pieces  []piece  // These are the finished ones, in order.
	current *encoder // It is nil between two parts.
	open    piece    // This is what current is writing.
	next    int
	failed  error

	earlier []output.Earlier
	cut     int // The frames below this number were in the video at the path; see Redrawn.
}

// Create starts a new video, whose first frame has the given number. The caller calls Finish.
func (s Spec) Create(first int) (*Writer, error) {
	w, err := s.newWriter(first)
	if err != nil || w.direct {
		return w, err
	}
	return w, w.setPartsAside()
}

// Resume goes on with the video at the path, if that reaches the frame before first. Its frames
// below keep stay, and Next says where to go on. Any other file there is treated as by Create.
func (s Spec) Resume(first, keep int) (*Writer, error) {
	w, err := s.newWriter(first)
	if err != nil || w.direct {
		return w, err
	}
	if err := w.recoverParts(); err != nil {
		return nil, err
	}
	old, found := readLabel(w.target)
	if found && old.kind == s.kind() && old.First < keep && old.End >= first {
		w.cut = old.End
		w.next = min(old.End, keep)
		old.End = w.next
		w.pieces = []piece{{w.targetFromFolder(), old}}
	}
	return w, nil
}

func (s Spec) newWriter(first int) (*Writer, error) {
	target, direct, err := output.Target(s.Path)
	return &Writer{Spec: s, target: target, direct: direct, next: first}, err
}

func (w *Writer) folder() string { return w.target + output.PartsSuffix }

func (w *Writer) targetFromFolder() string { return "../" + filepath.Base(w.target) }

// Leftover is the folder of the parts. If Tandem dies, ffmpeg still finishes the one that is open.
func (w *Writer) Leftover() output.Leftover {
	return output.Leftover{Path: w.folder(), Note: fmt.Sprintf("%s: the frames so far are in the folder %s", w.Path, w.folder())}
}

func (w *Writer) setPartsAside() error {
	earlier, err := output.SetAside(w.folder())
	w.noteEarlier(earlier)
	return err
}

func (w *Writer) noteEarlier(e output.Earlier) {
	if e.Exists() {
		w.earlier = append(w.earlier, e)
	}
}

// recoverParts finishes the video of a run that was killed. A part with no label is later than
// that run's last checkpoint, so its frames will be drawn again.
func (w *Writer) recoverParts() error {
	entries, _ := os.ReadDir(w.folder()) // As a rule there is no such folder.
	var pieces []piece
	for _, entry := range entries {
		l, found := readLabel(filepath.Join(w.folder(), entry.Name()))
		if found && entry.Name() == w.partName(l.First) {
			pieces = append(pieces, piece{entry.Name(), l})
		}
	}
	if pieces == nil {
		return w.setPartsAside()
	}
	old, found := readLabel(w.target)
	first := pieces[0]
	continues := found && old.kind == first.kind && old.First < first.First && old.End >= first.First
	lossless := continues && old.End == first.First
	if continues {
		old.End = first.First
		pieces = append([]piece{{w.targetFromFolder(), old}}, pieces...)
	}
	return w.install(pieces, !lossless)
}

func (w *Writer) partName(first int) string {
	f, _ := formatOf(w.Path)
	return fmt.Sprintf("%012d.%s", first, f.name)
}

// Next is the number of the frame that Add takes.
func (w *Writer) Next() int { return w.next }

// Add takes over a picture of the video's size. It waits while ffmpeg is behind, and drops none.
func (w *Writer) Add(img *image.NRGBA) error {
	if w.failed == nil && w.current == nil {
		w.failed = w.startPart()
	}
	if w.failed != nil {
		return w.failed
	}
	if err := w.current.add(img); err != nil {
		return w.endPart()
	}
	w.next++
	return nil
}

func (w *Writer) startPart() (err error) {
	target := w.target
	if !w.direct {
		if err := os.MkdirAll(w.folder(), 0o777); err != nil {
			return output.Explain(w.Path, err)
		}
		w.open = piece{w.partName(w.next), label{First: w.next, kind: w.kind()}}
		target = filepath.Join(w.folder(), w.open.name)
	}
	w.current, err = startEncoder(w.Spec, target)
	return err
}

// Sync returns when the frames so far would survive a kill.
func (w *Writer) Sync() error {
	if w.direct {
		return w.failed
	}
	return w.endPart()
}

func (w *Writer) endPart() error {
	part := w.current
	if part == nil {
		return w.failed
	}
	w.current = nil
	w.failed = part.finish()
	if w.direct {
		return w.failed
	}
	w.open.End = w.next
	if w.failed == nil && w.Resumable {
		w.failed = output.Explain(w.Path, writeLabel(part.target, w.open.label))
	}
	if w.failed != nil {
		_ = os.Remove(part.target) // It cannot be played.
		return w.failed
	}
	w.pieces = append(w.pieces, w.open)
	return nil
}

// Redrawn reports whether this run has gone as far as the video that it resumed and cut short.
func (w *Writer) Redrawn() bool { return w.cut > 0 && w.next >= w.cut }

// Finish waits for ffmpeg, and puts the video in its place. It gives the files that it has set
// aside, for the caller to keep or drop. After an error the finished parts stay in their folder.
func (w *Writer) Finish() ([]output.Earlier, error) {
	err := w.endPart()
	if w.direct {
		return nil, err
	}
	resumed := len(w.pieces) > 0 && w.pieces[0].name == w.targetFromFolder()
	hasNewFrames := len(w.pieces) > 1 || len(w.pieces) == 1 && !resumed
	if err == nil && hasNewFrames {
		err = w.install(w.pieces, !resumed || w.pieces[0].End < w.cut)
	}
	_ = os.Remove(w.folder()) // It stays unless it is empty.
	return w.earlier, err
}

// install makes the pieces the video at the path, and removes the folder of the parts.
func (w *Writer) install(pieces []piece, keepEarlier bool) (err error) {
	finished := filepath.Join(w.folder(), pieces[0].name)
	if len(pieces) > 1 {
		finished, err = w.join(w.folder(), pieces)
		if err != nil {
			return err
		}
	}
	file, err := output.Adopt(finished, w.Path)
	if err != nil {
		return err
	}
	var earlier output.Earlier
	if keepEarlier {
		earlier, err = file.CommitAside()
	} else {
		err = file.Commit()
	}
	if err != nil {
		return err
	}
	w.noteEarlier(earlier)
	return output.Explain(w.Path, os.RemoveAll(w.folder()))
}
