package video

import (
	"os"
	"path/filepath"
)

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
		w.oldEnd = old.End
		w.next = min(old.End, keep)
		old.End = w.next
		w.pieces = []piece{{w.targetFromFolder(), old}}
	}
	if w.Continues() && w.hasOnlyPart(w.next) {
		// A run that was resumed here too was killed before its first checkpoint.
		return w, w.removeParts()
	}
	return w, w.setPartsAside()
}

// Continues reports whether the video starts with frames of the file that was at the path.
func (w *Writer) Continues() bool {
	return len(w.pieces) > 0 && w.pieces[0].name == w.targetFromFolder()
}

func (w *Writer) targetFromFolder() string { return "../" + filepath.Base(w.target) }

// recoverParts finishes the video of a run that was killed, if any of its parts has a label. One
// with none is later than that run's last checkpoint, so its frames will be drawn again.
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
		return nil
	}
	old, found := readLabel(w.target)
	first := pieces[0]
	if !found || old.kind != first.kind || old.First >= first.First || old.End < first.First {
		return w.install(pieces, foreign)
	}
	kept := piece{w.targetFromFolder(), old}
	kept.End = first.First
	return w.install(append([]piece{kept}, pieces...), old.End)
}

// hasOnlyPart reports whether the folder of the parts holds nothing but, at most, the one that starts at a frame.
func (w *Writer) hasOnlyPart(first int) bool {
	entries, err := os.ReadDir(w.folder())
	return err == nil && (len(entries) == 0 || len(entries) == 1 && entries[0].Name() == w.partName(first))
}
