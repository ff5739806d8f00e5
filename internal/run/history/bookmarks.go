package history

import (
	"context"
	"slices"

	"tandem/internal/engine"
	"tandem/internal/fault"
)

// Bookmark is a place on a timeline, to which the run can Return after it has left that timeline. It
// shares its inputs and its origins with the history, so it costs next to nothing.
type Bookmark struct {
	timeline
	step int
}

// Bookmark notes the present place. The caller calls Drop.
func (h *History) Bookmark() *Bookmark {
	b := &Bookmark{h.timeline, h.session.Steps()}
	b.origins = slices.Clone(h.origins)
	h.bookmarks = append(h.bookmarks, b)
	return b
}

// bookmarkAfterPaint notes the first step that has all the timeline's paint, which lies ahead of the present.
func (h *History) bookmarkAfterPaint() *Bookmark {
	b := h.Bookmark()
	b.step = min(h.log.lastStroke().Step+1, h.end)
	b.now.played = h.log.first + len(h.log.inputs)
	return b
}

// BookmarkBeforeRestart is Bookmark for a timeline that is about to end, and whose state is sound. If
// something has been painted, it keeps a snapshot, so that the way back is quick however long the run was.
func (h *History) BookmarkBeforeRestart() *Bookmark {
	if h.MayHavePaint() && h.now.version == h.live {
		h.pinned = nil
		h.pinned = h.takeSnapshot()
	}
	return h.Bookmark()
}

// Drop gives up a bookmark, which may be nil.
func (h *History) Drop(b *Bookmark) {
	if b == nil {
		return
	}
	h.bookmarks = slices.DeleteFunc(h.bookmarks, func(other *Bookmark) bool { return other == b })
	h.releaseUnusedSnapshots()
	h.releaseUnusedVersions()
}

// Reaches refuses a bookmark to which Return cannot lead any more.
func (h *History) Reaches(b *Bookmark) error {
	if !slices.Contains(h.bookmarks, b) || b.originAt(b.step, b.now.played) == nil {
		return fault.Inputf(fault.Pos{}, "the run can no longer go back that far").Try("Its history is limited; history under [limits] in config.toml gives it more memory.")
	}
	return nil
}

// Return makes the timeline of a bookmark that it Reaches the present one, and gives the session the
// state that it had there. As with GoTo, the scene stays as it is now.
func (h *History) Return(ctx context.Context, b *Bookmark) error {
	h.adoptVersion()
	h.timeline = b.timeline
	h.origins = slices.Clone(b.origins)
	h.samples = slices.Clip(b.samples)
	h.log.cutFrom(b.now.played) // Later inputs of the same step must not be played.
	err := h.replay(b.originAt(b.step, b.now.played), func(from *origin) error {
		if err := h.restore(from); err != nil {
			return err
		}
		return h.playTo(ctx, b.step, nil)
	})
	h.log = b.log.clipped()
	h.releaseUnusedSnapshots()
	h.beginJournal()
	return err
}

// expireBookmark gives up the oldest bookmark that keeps a version of the scene from being freed.
func (h *History) expireBookmark() (found bool) {
	own := map[*engine.Version]bool{h.live: true}
	h.addVersions(own)
	for _, b := range h.bookmarks {
		before := len(own)
		b.addVersions(own)
		if len(own) > before {
			h.Drop(b)
			return true
		}
	}
	return false
}
