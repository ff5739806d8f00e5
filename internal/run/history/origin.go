package history

import (
	"math"
	"os"
	"slices"

	"tandem/compute"
	"tandem/internal/files/checkpoint"
	"tandem/internal/files/digest"
)

// origin is a state from which steps can be run again. With neither a snapshot nor a file it is
// step 0, which the scene itself gives.
type origin struct {
	position
	step int

	snapshot *compute.Snapshot
	file     *storedFile

	// Only the origins at a timeline's start have this; see BeginProbes.
	probes checkpoint.Probes

	// laterBuffers says that the file was written after going back past an edit. It has the buffers
	// of the edited scene, so the steps that once followed cannot be run from it.
	laterBuffers bool
	// forUser says that the file was written for the user, who may move or replace it at any time.
	forUser bool
	// evicted says that its snapshot has been given up. A bookmark may still list it.
	evicted bool
}

func (o *origin) usable() bool { return !o.evicted && !o.laterBuffers && !o.gone() }

func (o *origin) gone() bool { return o.file != nil && !o.file.unchanged() }

// storedFile is a checkpoint, as it was when the run read or wrote it.
type storedFile struct {
	path string
	info os.FileInfo // It is nil if there was no such file.
}

func identify(path string) *storedFile {
	info, _ := os.Stat(path)
	return &storedFile{path, info}
}

// unchanged reports whether the file has been neither removed nor replaced.
func (f *storedFile) unchanged() bool { return f.isAt(f.path) }

func (f *storedFile) isAt(path string) bool {
	now, err := os.Stat(path)
	if err != nil || f.info == nil || !now.Mode().IsRegular() {
		return false
	}
	return digest.Unchanged(f.info, now)
}

// Passed reports whether the file is a checkpoint that the run has come through on its way to the
// present state.
func (h *History) Passed(path string) bool {
	return slices.ContainsFunc(h.origins, func(o *origin) bool {
		return o.file != nil && o.step <= h.session.Steps() && o.played <= h.now.played && o.file.isAt(path)
	})
}

// Stored makes an origin of a checkpoint of the present state, which the run has written for itself.
func (h *History) Stored(path string) { h.addFile(&origin{file: identify(path)}) }

// StoredForUser is Stored for a checkpoint that the user has asked for.
func (h *History) StoredForUser(path string) { h.addFile(&origin{file: identify(path), forUser: true}) }

func (h *History) addFile(o *origin) {
	const mostFiles = 8
	o.laterBuffers = h.now.version != h.live
	h.addOrigin(o)
	h.dropOrigins((*origin).gone)
	// Of a long series, the first and the latest are enough.
	files := slices.DeleteFunc(slices.Clone(h.origins), func(o *origin) bool { return o.file == nil })
	if len(files) > mostFiles {
		h.dropOrigins(func(o *origin) bool { return o == files[1] })
	}
	h.forgetUnreachable()
	h.beginJournal()
}

// addOrigin adds the present state. After going back, its place is before the later origins.
func (h *History) addOrigin(o *origin) {
	o.step = h.session.Steps()
	o.position = h.now
	place := slices.IndexFunc(h.origins, func(other *origin) bool { return other.step > o.step })
	if place < 0 {
		place = len(h.origins)
	}
	h.origins = slices.Insert(h.origins, place, o)
}

func (h *History) dropOrigins(drop func(*origin) bool) {
	h.origins = slices.DeleteFunc(h.origins, drop)
	h.releaseUnusedSnapshots()
}

// originBefore is the last usable origin at or before a step, or nil.
func (t *timeline) originBefore(step int) *origin { return t.originAt(step, math.MaxInt) }

// originAt is originBefore for a place where only so many inputs have been played.
func (t *timeline) originAt(step, played int) *origin {
	for _, o := range slices.Backward(t.origins) {
		if o.step <= step && o.played <= played && o.usable() {
			return o
		}
	}
	return nil
}

// load gives the session an origin's state. The session has the origin's version and params.
func (h *History) load(o *origin) error {
	var err error
	switch {
	case o.snapshot != nil:
		err = h.session.Restore(o.snapshot)
	case o.file != nil:
		err = h.session.RestoreFile(o.file.path)
	default:
		err = h.session.Start()
	}
	if err == nil && o.probes != nil {
		h.session.Sim.Recall(o.probes)
	}
	return err
}
