//go:build linux

package output

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// notes reads a PNG's text chunks, after Go's decoder has checked the file.
func (b bench) notes(name string) map[string]string {
	b.Picture(name)
	notes := map[string]string{}
	for rest := b.Read(name)[8:]; len(rest) > 0; {
		size := binary.BigEndian.Uint32(rest)
		switch key, text, _ := strings.Cut(string(rest[8:8+size]), "\x00"); string(rest[4:8]) {
		case "tEXt":
			notes[key] = text
		case "iTXt":
			notes[key] = strings.TrimPrefix(text, "\x00\x00\x00\x00")
		}
		rest = rest[12+size:]
	}
	return notes
}

func TestPictureSaysHowToMakeItAgain(t *testing.T) {
	b := newBench(t)
	b.edit("walk.toml", `"Walk"`, `"Wälk <熱>"`)
	b.must("walk.toml --steps 7 --set n=3 --set r=3.25 -o a.png --report r.json")
	notes := b.notes("a.png")
	if notes["Title"] != "Wälk <熱>" || notes["Scene"] != "walk.toml" || notes["Step"] != "7" || notes["Device"] != b.report("r.json").Device {
		t.Errorf("the notes are %q", notes)
	}
	var set []string
	for line := range strings.SplitSeq(notes["Parameters"], "\n") {
		set = append(set, "--set", line)
	}
	b.must(notes["Scene"]+" -o b.png --steps "+notes["Step"], set...)
	b.same("a.png", "b.png")
	if said := b.tool("ffprobe", "-v", "error", "-show_entries", "frame_tags=Step", "-of", "csv=p=0", "a.png"); strings.TrimSpace(string(said)) != "7" {
		t.Errorf("ffprobe finds the step %q", said)
	}
}

func TestSeriesHasEveryPictureAndGoesOnAfterACheckpoint(t *testing.T) {
	b := newBench(t)
	b.Write("card.toml", fmt.Sprintf(card, "'Card'"))
	b.must("card.toml --steps 13 --every 2 --size 16x8 -o out/%02d.png --checkpoint c")
	b.must("card.toml --steps 11 --every 2 --size 16x8 -o out/%02d.png --resume c")
	var names []string
	for n := range 13 {
		names = append(names, fmt.Sprintf("%02d.png", n))
		if got, step := b.Picture("out/"+names[n]).NRGBAAt(4, 4).R, b.notes("out/" + names[n])["Step"]; int(got) != 20*n || step != fmt.Sprint(2*n) {
			t.Errorf("%s has the grey %d, of step %s", names[n], got, step)
		}
	}
	b.holds("out", names...)
}

func TestFailureInASeriesEndsTheRun(t *testing.T) {
	b := newBench(t)
	b.Write("3.png/in the way", "")
	b.render("walk.toml --steps 2000000000 --every 1 -o %d.png").Expect(t, 1, `^3.png: cannot write the file: it is a folder`)
}

func TestCtrlCWithoutACheckpointKeepsTheEarlierFiles(t *testing.T) {
	b := newBench(t)
	names := []string{"a.mp4", "p.csv", "x.npy"}
	for _, name := range names {
		b.Write("out/"+name, "earlier")
	}
	p := b.start("walk.toml --steps 2000000000 --every 1 -o out/a.mp4 --probes out/p.csv --save x=out/x.npy --save x=%d.npy")
	harness.Eventually(t, "some frames", func() bool { return b.exists("5.npy") })
	p.Interrupt()
	p.Wait().Expect(t, 1, `^interrupted at step \d+$`, `^out/a.mp4: the earlier file is kept as out/earlier-1-a.mp4$`, `^out/p.csv: the earlier file is kept as out/earlier-1-p.csv$`)
	b.holds("out", "a.mp4", "earlier-1-a.mp4", "earlier-1-p.csv", "p.csv", "x.npy")
	if frames, rows := b.probe("out/a.mp4").Frames, strings.Count(string(b.Read("out/p.csv")), "\n")-1; frames < 6 || rows < frames {
		t.Errorf("it kept %d frames and %d rows", frames, rows)
	}
	for _, name := range []string{"earlier-1-a.mp4", "earlier-1-p.csv", "x.npy"} {
		if got := string(b.Read("out/" + name)); got != "earlier" {
			t.Errorf("%s holds %.20q", name, got)
		}
	}
}

func TestSceneCannotNameAFileOutsideItsFolder(t *testing.T) {
	b := newBench(t)
	const scene = `buffers.u = { type = "float", size = [1, 1] }
		layers = [{ type = "image", source = "u" }]
		windows = [{ title = %q, size = [4, 4] }]
		tests = [{ name = "a", image = "../private/a.png" }, { name = "b", image = "Linked.png" }, { name = "c", image = "away/c.png" }, { name = "d", image = "d.png" }]`
	b.Write("private/kept.png", "earlier")
	b.Write("scene/dots.toml", fmt.Sprintf(scene, "../../private/%d {window}"))
	b.Write("scene/linked.toml", fmt.Sprintf(scene, "Linked"))
	for link, target := range map[string]string{"Linked.png": "../private/kept.png", "u.pvd": "../private/kept.png", "away": "../private"} {
		if err := os.Symlink(target, b.Path("scene/"+link)); err != nil {
			t.Fatal(err)
		}
	}
	b.must("scene/dots.toml -o out/{window}.png")
	b.holds("out", "private-d-window.png")
	b.render("scene/linked.toml -o scene/{window}.png").Expect(t, 2, `^scene/Linked.png: a symbolic link leads from here out of the folder scene$`)
	b.render("scene/linked.toml --every 1 --save u=scene/%d.vti").Expect(t, 2, `^scene/u.pvd: a symbolic link`)
	b.Run("test", "scene/linked.toml", "--update").Expect(t, 2, `1 passed, 3 failed`)
	b.holds("private", "kept.png")
	if string(b.Read("private/kept.png")) != "earlier" {
		t.Error("the linked file was replaced")
	}
	if notes := b.notes("scene/d.png"); len(notes) > 0 {
		t.Errorf("a reference picture should be the same from any machine, and has %q", notes)
	}
}
