//go:build linux

package runs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The samples are files that users have stored, so they are never made anew. Each comes from this command:
//
//	tandem render stored.toml --steps 6 --every 2 --set drift=3 --load pace=pace.csv --checkpoint ...
//
// The file pace.csv holds a 1. So x is 1 more than the step, and y is 4 at odd steps and 1 at even ones.
const (
	format2Sample = "../../../internal/files/checkpoint/testdata/format2.checkpoint"
	videoSample   = "../../../internal/files/video/testdata/labelled"
	storedFlags   = "stored.toml --set drift=3 --load pace=pace.csv "
)

func newStoredFolder(t *testing.T) folder {
	f := newFolder(t, "stored.toml")
	f.Write("pace.csv", "1\n")
	f.copy(f.Fixture(format2Sample), "c")
	return f
}

func TestFormat2StillResumes(t *testing.T) {
	f := newStoredFolder(t)
	f.must("stored.toml --resume c --steps 3 --every 3 --probes p.csv --save pace=pace%d.npy")
	f.expectText("p.csv", "step,time,x,y,top\n6,3,7,1,4\n9,4.5,10,4,4\n")
	f.expectFiles("c", "pace.csv", "p.csv", "pace3.npy", "pace4.npy")

	f.must(storedFlags + "--resume c --steps 1 -o resumed.png")
	f.must(storedFlags + "--steps 7 -o whole.png")
	f.expectSame("resumed.png", "whole.png") // Most of the trail is from before the checkpoint.

	f.Write("pace.csv", "2\n")
	f.render(storedFlags+"--resume c").Expect(t, 2, `did not begin with this file`)
	f.edit("stored.toml", "drift = 1", "drift = 2")
	f.render("stored.toml --resume c --steps 1 --probes /dev/stdout").Expect(t, 0, `^7,3.5,8,3,4$`)
}

func TestStoredVideosStillGoOn(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{".mp4", ".webm", ".gif"} {
		t.Run(kind, func(t *testing.T) {
			f := newStoredFolder(t)
			f.copy(f.Fixture(videoSample+kind), "v"+kind)
			f.must("stored.toml --resume c --steps 4 --every 2 -o v" + kind)
			f.expectFrames("v"+kind, span(0, 10, 2))
			f.expectFiles("c", "pace.csv", "v"+kind)
		})
	}
}

// newFormat1Folder has the checkpoint c in format 1, and the outputs of the Tandem that wrote it.
func newFormat1Folder(t *testing.T) folder {
	f := newFolder(t, "stored.toml")
	entries, err := os.ReadDir(f.Fixture("format1"))
	f.check(err)
	for _, entry := range entries {
		f.copy(f.Fixture("format1/"+entry.Name()), entry.Name())
	}
	return f
}

func TestSeriesOfFormat1GoesOnWithAnyEvery(t *testing.T) {
	t.Parallel()
	for _, every := range []int{1, 2, 3, 4, 6} {
		t.Run(fmt.Sprint("every ", every), func(t *testing.T) {
			f := newFormat1Folder(t)
			f.Write("pace.csv", "1\n")
			command := "stored.toml --steps 3 --resume c --checkpoint c --probes p.csv -o v.mp4 --save pos=pos%d.vtp --every " + fmt.Sprint(every)
			f.must(command)
			f.must(command) // This one reads format 2.
			f.must(storedFlags + "--steps 12 --every 1 --save pos=all/%d.vtp")

			later := slices.DeleteFunc(span(7, 12, 1), func(step int) bool { return step%every != 0 })
			steps := append(span(0, 6, 2), later...)
			entries := f.collection("pos.pvd")
			if len(entries) != len(steps) {
				t.Fatalf("the index lists %v, want the steps %v", entries, steps)
			}
			for i, step := range steps {
				if entries[i].Time != float64(step)/2 {
					t.Errorf("the index lists %v for step %d", entries[i], step)
				}
				if step <= 6 {
					f.expectSame(entries[i].File, f.Fixture(fmt.Sprintf("format1/pos%d.vtp", i)))
				} else {
					f.expectSame(entries[i].File, fmt.Sprintf("all/%d.vtp", step))
				}
			}
			if table := f.text("p.csv"); !strings.HasPrefix(table, f.text(f.Fixture("format1/p.csv"))) || !strings.HasSuffix(table, "\n12,6,13,1,4\n") {
				t.Errorf("the table is\n%s", table)
			}
			// That video has no label, and B-frames.
			f.expectSame("earlier-1-v.mp4", f.Fixture("format1/v.mp4"))
			f.expectFrames("v.mp4", slices.DeleteFunc(span(6, 12, 1), func(step int) bool { return step%every != 0 }))
		})
	}
}

// Nothing says how such a series was numbered, and the second resume knows no more than the first.
func TestSeriesOfFormat1IsNotOverwrittenByALaterResume(t *testing.T) {
	f := newFormat1Folder(t)
	const command = "stored.toml --resume c --checkpoint c --every 10 --save pos=pos%d.vtp --steps "
	f.must(command + "4")
	f.must(command + "20")
	entries := f.collection("pos.pvd")
	var times []float64
	for _, e := range entries {
		times = append(times, e.Time)
	}
	if !slices.Equal(times, []float64{0, 1, 2, 3, 5, 10, 15}) {
		t.Fatalf("the index lists %v", entries)
	}
	for i, e := range entries[:4] {
		f.expectSame(e.File, f.Fixture(filepath.Join("format1", fmt.Sprintf("pos%d.vtp", i))))
	}
}

func TestFormat1WinsOverEditsAndIgnoresALoad(t *testing.T) {
	f := newFormat1Folder(t)
	f.edit("stored.toml", "drift = 1", "drift = 2")
	f.edit("stored.toml", "fill = 0.5", "fill = 5")
	f.Write("other.csv", "9\n")
	f.render("stored.toml --resume c --steps 1 --load pace=other.csv --probes /dev/stdout").Expect(t, 0, `^7,3.5,8,4,4$`)
}
