//go:build linux

package windows

import (
	"fmt"
	"image/color"
	"os"
	"strings"
	"testing"
)

// link makes a symbolic link, or retargets one in a single step.
func (b *bench) link(name, target string) {
	b.t.Helper()
	b.must(os.Symlink(b.Path(target), b.Path("link")))
	b.rename("link", name)
}

func TestADataFileIsFollowedIntoAReplacedFolder(t *testing.T) {
	b := &bench{desk: newDesk(t)}
	b.Write("live.toml", `title = "Live"
		buffers.u = { type = "float", size = [2, 2], file = "top/data/u.csv" }
		layers = [{ type = "image", source = "u", color = { map = "grey", range = [0, 1] } }]
		probes.total = { of = "u", reduce = "sum" }
		windows = [{ size = [200, 200] }]`)
	value := 0
	// write saves the file in a folder with its other value, so the picture flips between black and white.
	write := func(folder string) {
		value = 1 - value
		b.must(os.MkdirAll(b.Path(folder), 0o755))
		b.Write(folder+"/u.csv", strings.Repeat(fmt.Sprintf("%d,%[1]d\n", value), 2))
	}
	awaitValue := func(when string) {
		grey := uint8(255 * value)
		b.await("the new value "+when, func() bool { return b.w.Pixel(100, 180) == color.NRGBA{grey, grey, grey, 255} })
	}
	write("top/data")
	b.p = b.Start("run", "live.toml", "--report=report.json")
	b.w = b.x.Window("Live")
	awaitValue("at the start")

	for _, c := range []struct {
		name    string
		replace func()
	}{
		{"removing the folder and making it again", func() {
			b.must(os.RemoveAll(b.Path("top/data")))
			write("top/data")
		}},
		{"making it again after the error", func() {
			before := strings.Count(b.p.Stderr(), "live.toml:2: ")
			b.must(os.RemoveAll(b.Path("top")))
			b.awaitSaid("live.toml:2: ", before+1)
			write("top/data")
		}},
		{"renaming a full folder into its place", func() {
			write("new")
			b.rename("top/data", "old")
			b.rename("new", "top/data")
			b.must(os.RemoveAll(b.Path("old")))
		}},
		{"replacing the folder above", func() {
			write("new/data")
			b.rename("top", "old")
			b.rename("new", "top")
		}},
		{"putting a link in its place", func() {
			write("first")
			b.rename("top/data", "top/old")
			b.link("top/data", "first")
		}},
		{"retargeting that link", func() {
			write("second")
			b.link("top/data", "second")
		}},
		{"putting a link above", func() {
			write("third/data")
			b.rename("top", "older")
			b.link("top", "third")
		}},
		{"retargeting the link above", func() {
			write("fourth/data")
			b.link("top", "fourth")
		}},
	} {
		c.replace()
		awaitValue("after " + c.name)
		for range 2 {
			write("top/data")
			awaitValue("of a later save, after " + c.name)
		}
	}
	if total := b.close().Probes["total"]; int(total) != 4*value {
		t.Errorf("the total is %v, and should be %d", total, 4*value)
	}
}
