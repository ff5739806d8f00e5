package video

import (
	"fmt"
	"image"
	"math"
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

	oldEnd   int // This is the End of the file at the path, as Replaced has it.
	replaced []Replaced
}

// Replaced is a file, or a folder of parts, that a Writer has set aside.
type Replaced struct {
	output.Earlier

	// End is one more than the number of its last frame, if it is a longer version of the video that
	// was resumed. No frame's number reaches the End of any other.
	End int
}

const foreign = math.MaxInt

// Create starts a new video. The caller calls Finish.
func (s Spec) Create() (*Writer, error) {
	w, err := s.newWriter(0)
	if err != nil || w.direct {
		return w, err
	}
	return w, w.setPartsAside()
}

func (s Spec) newWriter(first int) (*Writer, error) {
	target, direct, err := output.Target(s.Path)
	return &Writer{Spec: s.withEncoder(), target: target, direct: direct, next: first, oldEnd: foreign}, err
}

func (w *Writer) folder() string { return w.target + output.PartsSuffix }

// Leftover is the folder of the parts. If Tandem dies, ffmpeg still finishes the one that is open.
func (w *Writer) Leftover() output.Leftover {
	return output.Leftover{Path: w.folder(), Note: fmt.Sprintf("%s: the frames so far are in the folder %s", w.Path, w.folder())}
}

func (w *Writer) setPartsAside() error {
	earlier, err := output.SetAside(w.folder())
	w.noteReplaced(earlier, foreign)
	return err
}

func (w *Writer) noteReplaced(e output.Earlier, end int) {
	if e.Exists() {
		w.replaced = append(w.replaced, Replaced{e, end})
	}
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
		w.open = piece{w.partName(w.next), label{First: w.next, kind: w.kind(), OpenH264: w.openH264}}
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

// Finish waits for ffmpeg, and puts the video in its place. It gives the files that it has set
// aside, for the caller to keep or drop. After an error the finished parts stay in their folder.
func (w *Writer) Finish() ([]Replaced, error) {
	err := w.endPart()
	if w.direct {
		return nil, err
	}
	hasNewFrames := len(w.pieces) > 1 || len(w.pieces) == 1 && !w.Continues()
	if err == nil && hasNewFrames {
		err = w.install(w.pieces, w.oldEnd)
	}
	_ = os.Remove(w.folder()) // It stays unless it is empty.
	return w.replaced, err
}

// Discard ends a new video, and leaves the file at its path as it was.
func (w *Writer) Discard() {
	_ = w.endPart() // The frames are not wanted, so their failure is of no interest.
	if !w.direct {
		_ = w.removeParts()
	}
}

// install makes the pieces the video at the path, and removes the folder of the parts. The file at
// the path has the frames below oldEnd, and is set aside unless the first piece is all of it.
func (w *Writer) install(pieces []piece, oldEnd int) (err error) {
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
	if pieces[0].End < oldEnd {
		earlier, err = file.CommitAside()
	} else {
		err = file.Commit()
	}
	if err != nil {
		return err
	}
	w.noteReplaced(earlier, oldEnd)
	return w.removeParts()
}

// removeParts goes from the first to the last, so that those which a kill leaves continue the video.
func (w *Writer) removeParts() error {
	entries, _ := os.ReadDir(w.folder()) // Removing the folder meets the same error.
	for _, entry := range entries {
		_ = os.Remove(filepath.Join(w.folder(), entry.Name()))
	}
	return output.Explain(w.Path, os.RemoveAll(w.folder()))
}
