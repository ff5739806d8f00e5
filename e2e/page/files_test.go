//go:build linux

package page

import (
	"bytes"
	"encoding/xml"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/browser"

	"tandem/e2e/internal/harness"
)

// files are all that lie in the server's working folder.
func (s *server) files() (names []string) {
	s.t.Helper()
	s.check(fs.WalkDir(os.DirFS(s.Path(".")), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	}))
	return names
}

// allowDownloads gives a function that waits for the download whose name matches a pattern.
func (p *tab) allowDownloads() func(pattern string) []byte {
	p.t.Helper()
	folder := p.t.TempDir()
	callBrowser(p, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder})
	return func(pattern string) (file []byte) {
		p.t.Helper()
		p.await("a download called "+pattern, func() bool {
			if names, _ := filepath.Glob(filepath.Join(folder, pattern)); len(names) == 1 {
				file = p.Read(names[0])
			}
			return len(file) > 0
		})
		return file
	}
}

func TestScreenshotsAndFiguresDownload(t *testing.T) {
	s := serve(t, "pad.toml")
	before := s.files()
	p := s.view()
	downloaded := p.allowDownloads()
	p.click(cell(p.find(blue), 3, 12))
	p.awaitInk(map[int][]int{12: {3}})

	p.key("s", 0)
	shot := s.decode(downloaded("pad*.png"))
	if ink, paper := extent(shot, red), extent(shot, blue); !near(ink, cells(paper, 3, 3, 12), 2) || ink.Empty() {
		t.Errorf("the screenshot has paper within %v, and ink within %v", paper, ink)
	}

	p.press("Export", "Format", "Figure (SVG)", "Export…")
	figure := downloaded("pad*.svg")
	var root struct{ XMLName xml.Name }
	if err := xml.Unmarshal(figure, &root); err != nil || root.XMLName.Local != "svg" || !bytes.Contains(figure, []byte("<image")) {
		t.Errorf("the figure is no SVG with a picture (%v):\n%.500s", err, figure)
	}
	if after := s.files(); !slices.Equal(after, before) {
		t.Errorf("the server's folder had %v, and has %v", before, after)
	}
}

// Noise cannot be compressed, so its picture comes in several pieces.
const noise = `buffers.noise = { type = "float", size = [400, 400] }
layers = [{ type = "image", source = "noise", color = { range = [0, 1] } }]
`

func TestALargeDownloadArrivesWhole(t *testing.T) {
	s := newServer(t)
	s.Write("noise.toml", noise)
	values, random := make([]float32, 400*400), rand.New(rand.NewPCG(1, 2))
	for i := range values {
		values[i] = random.Float32()
	}
	s.WriteTyped("noise.npy", "f4", "400, 400", values)
	s.start("noise.toml")
	s.must("PUT", "buffers/noise", string(s.Read("noise.npy")))
	p := s.view()
	downloaded := p.allowDownloads()
	p.press("Export", "Size", "HD", "Export…")
	file := downloaded("noise.png")
	if !harness.Same(s.decode(file), s.decode(s.must("GET", "picture.png?size=1280x720", ""))) || len(file) < 512<<10 {
		t.Errorf("the download of %d bytes should be the server's picture, and larger than two pieces", len(file))
	}
}

const layersWithFiles = `title = "Files"
buffers.heights = { type = "float", values = [1, 3, 2] }
layers = [
  { type = "shader", name = "sky", fragment = "sky.glsl" },
  { type = "mesh", name = "sail", file = "sail.stl" },
  { type = "plot", name = "chart", series = [{ y = "heights" }, { file = "table.csv", x = "a", y = "b" }] },
]
`

func TestThePanelAsksForNoPath(t *testing.T) {
	s := newServer(t)
	s.Write("files.toml", layersWithFiles)
	s.Write("sky.glsl", "out vec4 color;\nvoid main() { color = vec4(0, 0, 1, 1); }\n")
	s.Write("sail.stl", "solid sail\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid sail\n")
	s.Write("table.csv", "a,b\n0,1\n2,2\n")
	s.start("files.toml")
	p := s.view()
	expectNone := func(where string, names ...string) {
		t.Helper()
		for _, name := range names {
			if p.has(name) {
				t.Errorf("%s has %q", where, name)
			}
		}
	}
	p.press("Menu")
	p.control("Screenshot")
	expectNone("the menu", "Open…", "New…", "Add data…", "Save As…")
	p.gesture(func() { p.key("Escape", 0) })

	// Each layer shows some control of its own, so that the absence of the others means something.
	p.press("Layers tab", "sky layer")
	p.control("blend")
	expectNone("the shader layer", "fragment", "vertex")
	p.press("sail layer")
	p.control("shading")
	expectNone("the mesh layer", "file")
	p.press("chart layer")
	p.control("series 2 y")
	expectNone("the Layers tab", "series 1 file", "series 2 file", "Add data", "Scenes")
}
