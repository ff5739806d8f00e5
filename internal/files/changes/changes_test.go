package changes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
)

// rig is a watcher of one scene, which gets only the events that the test gives it. Its clock is synctest's.
type rig struct {
	*Watcher
	t          *testing.T
	dir, scene string
}

func withRig(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		dir, err := filepath.EvalSymlinks(t.TempDir())
		r := &rig{Watcher: start(nil), t: t, dir: dir}
		defer r.Close()
		r.must(err)
		r.scene = r.write("scene.toml", "old", 0)
		r.Watch([]string{r.scene}, false)
		test(r)
	})
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// write gives the file a time of its own choosing, since the disk's may be too coarse to tell two writes apart.
func (r *rig) write(name, text string, second int64) (path string) {
	r.t.Helper()
	path = filepath.Join(r.dir, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	r.must(os.WriteFile(path, []byte(text), 0o644))
	r.must(os.Chtimes(path, time.Time{}, time.Unix(1e9+second, 0)))
	return path
}

func (r *rig) tell() { r.hear(fsnotify.Event{Name: r.scene, Op: fsnotify.Write}) }

// expect lets time pass, and counts the reports.
func (r *rig) expect(want int, within time.Duration, when string) {
	r.t.Helper()
	got := 0
	for end := time.After(within + time.Microsecond); ; got++ {
		select {
		case <-r.Saved:
		case <-end:
			if got != want {
				r.t.Errorf("%s: %d reports within %v, want %d", when, got, within, want)
			}
			return
		}
	}
}

const long = 3 * restlessTime

func TestEachSaveWithoutEventsIsReportedOnce(t *testing.T) {
	withRig(t, func(r *rig) {
		r.expect(0, long, "at rest")
		for _, c := range []struct {
			name string
			save func()
		}{
			{"another time", func() { r.write("scene.toml", "new", 1) }},
			{"another size", func() { r.write("scene.toml", "newer", 1) }},
			{"another file", func() { r.must(os.Rename(r.write("copy", "newer", 1), r.scene)) }},
		} {
			c.save()
			r.expect(1, 2*pollInterval, c.name)
			r.expect(0, long, "after "+c.name)
		}
		r.must(os.Remove(r.scene))
		r.expect(1, long, "removed")
		r.write("scene.toml", "back", 2)
		r.expect(1, long, "made again")
		r.write("other.cl", "not needed", 0)
		r.expect(0, long, "a file that is not listed")
	})
}

func TestASaveWithAnEventIsReportedOnceAndAtOnce(t *testing.T) {
	withRig(t, func(r *rig) {
		r.write("scene.toml", "new", 1)
		r.tell()
		r.expect(1, debounceTime, "an event")
		r.expect(0, long, "after it")

		r.write("scene.toml", "two", 1)
		r.tell()
		r.expect(1, debounceTime, "a save of the same size and time")

		r.write("scene.toml", "late", 2)
		r.expect(0, pollInterval, "a poll that comes before the event")
		r.tell()
		r.expect(1, debounceTime, "a late event")
		r.expect(0, long, "after it")
	})
}

func TestASaveInProgressIsWaitedFor(t *testing.T) {
	withRig(t, func(r *rig) {
		r.write("scene.toml", "", 0)
		r.expect(0, writeTime, "while it is empty")
		for i := range 4 {
			r.write("scene.toml", strings.Repeat("x", 1+i), 0)
			r.expect(0, pollInterval, "while it grows")
		}
		r.expect(1, long, "when it is complete")

		for i := range 2 * restlessTime / (debounceTime / 2) {
			r.write("scene.toml", "more", int64(i))
			r.tell()
			r.expect(0, debounceTime/2, "while events come")
		}
		r.expect(1, long, "when they have stopped")
	})
}

func TestAFileThatNeverRestsIsReported(t *testing.T) {
	withRig(t, func(r *rig) {
		for i := range restlessTime/pollInterval + 2 {
			r.write("scene.toml", "new", 1+int64(i))
			time.Sleep(pollInterval + time.Microsecond)
		}
		r.expect(1, 0, "while it changes")
	})
}

func TestAnySourceWithoutEvents(t *testing.T) {
	for _, others := range []int{0, 1001} {
		withRig(t, func(r *rig) {
			for i := range others {
				r.write(fmt.Sprintf("frame%d.png", i), "", 0)
			}
			r.write("old.h", "old", 0)
			r.Watch([]string{r.scene, r.write("lib/kernel.cl", "old", 0)}, false)
			r.must(os.Chtimes(r.dir, time.Time{}, time.Unix(1e9, 0)))
			r.Watch([]string{r.scene}, true)
			r.expect(0, long, "the sources that were there")
			r.write("old.h", "new", 1)
			r.expect(1, long, "a source that is saved")
			r.write("new.h", "new", 1)
			r.expect(1, long, "a new source")
			r.write("lib/new.h", "new", 1)
			r.expect(1, long, "a source beside an earlier file")
			r.write("notes.txt", "new", 1)
			r.expect(0, long, "no source")
			r.Watch([]string{r.scene}, false)
			r.write("old.h", "newer", 2)
			r.expect(0, long, "once the scene is mended")
		})
	}
}

func TestASaveOutlastsAChangeOfTheList(t *testing.T) {
	withRig(t, func(r *rig) {
		r.write("scene.toml", "new", 1)
		r.Watch([]string{r.scene, r.write("kernel.cl", "old", 0)}, false)
		r.expect(1, long, "a save before the change")
	})
}

func TestOwnSaveIsNotReported(t *testing.T) {
	withRig(t, func(r *rig) {
		save := func() error { return os.Rename(r.write("copy", "ours", 1), r.scene) }
		r.must(r.SaveOwn(r.scene, save))
		r.expect(0, long, "without an event")
		r.must(r.SaveOwn(r.scene, save))
		r.tell()
		r.expect(0, long, "with an event")

		r.write("scene.toml", "theirs", 2)
		r.tell()
		r.expect(1, long, "another's save after it")
		r.write("scene.toml", "theirs", 3)
		r.must(r.SaveOwn(r.scene, save))
		r.expect(1, long, "another's save before it")
	})
}

// The polls would hide a lost watch from a test that only waits for a report.
func TestWatchesFollowAReplacedFolder(t *testing.T) {
	r := &rig{t: t, dir: t.TempDir()}
	events, err := fsnotify.NewWatcher()
	r.must(err)
	f := folders{events: events, watched: map[string]os.FileInfo{}}
	defer f.close()
	dir := filepath.Join(r.dir, "top", "data")
	f.watch(map[string]bool{dir: true}) // It does not exist yet.
	for i := range 2 {
		r.write("top/data/u.csv", "1", 0)
		f.watch(map[string]bool{dir: true})
		if info := f.watched[dir]; !slices.Equal(events.WatchList(), []string{dir}) || !os.SameFile(info, versionOf(dir)) {
			t.Errorf("folder %d is not watched: %q", i, events.WatchList())
		}
		r.must(os.Rename(filepath.Join(r.dir, "top"), filepath.Join(r.dir, fmt.Sprint("old", i))))
	}
}
