package glyphs

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavumathtexgyre"
	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
)

// source is a font that is read only when some text needs it. All threads share it, and it never changes.
type source struct {
	// runes tells what an installed font has without reading it. It is nil for an embedded one.
	runes fontscan.RuneSet
	// load returns nil for a font that cannot be read.
	load func() *font.Font
	// restricted says that the font's licence forbids documents to embed it. It is set by load.
	restricted bool
}

// embedded are the fonts that are tried first, in this order, so that what they have looks the same on
// every machine. Liberation Sans is for ordinary text, DejaVu Sans has the symbols and Arabic, and
// DejaVu Math has the bold, italic and script letters of formulas.
var embedded = []*source{embed(liberationsansregular.TTF), embed(dejavusans.TTF), embed(dejavumathtexgyre.TTF)}

func embed(file []byte) *source {
	return &source{load: sync.OnceValue(func() *font.Font { return parse(bytes.NewReader(file), 0) })}
}

// parse reads a font of a file, which may be a collection. It returns nil if it cannot.
func parse(file font.Resource, index int) *font.Font {
	loaders, err := opentype.NewLoaders(file)
	if err != nil || index >= len(loaders) {
		return nil
	}
	parsed, err := font.NewFont(loaders[index])
	if err != nil {
		return nil
	}
	return parsed
}

// installed returns the system's fonts, the plainest first. The first call looks through all of them,
// so it is made only for a character that the embedded ones lack.
var installed = sync.OnceValue(func() []*source {
	folder, done := indexFolder()
	defer done()
	found, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), folder) // It fails on a system without fonts.
	slices.SortStableFunc(found, func(a, b fontscan.Footprint) int {
		return cmp.Or(cmp.Compare(oddness(a), oddness(b)), cmp.Compare(a.Location.File, b.Location.File))
	})
	var sources []*source
	for _, f := range found {
		if len(f.Runes) == 0 || strings.Contains(f.Family, "lastresort") { // That one has a box for every character.
			continue
		}
		sources = append(sources, inFile(f.Location.File, int(f.Location.Index), f.Runes))
	}
	return sources
})

// inFile returns the source of an installed font.
func inFile(path string, index int, runes fontscan.RuneSet) *source {
	s := &source{runes: runes}
	s.load = sync.OnceValue(func() *font.Font {
		file, err := os.Open(path)
		if err != nil {
			return nil
		}
		defer file.Close()
		s.restricted = forbidsEmbedding(file, index)
		return parse(file, index)
	})
	return s
}

// forbidsEmbedding reports whether the fsType of a font forbids documents to hold some of its outlines.
func forbidsEmbedding(file font.Resource, index int) bool {
	const (
		usage, restrictedUsage  = 0x000e, 0x0002
		onlyWhole, onlyPictures = 0x0100, 0x0200
	)
	loaders, err := opentype.NewLoaders(file)
	if err != nil || index >= len(loaders) {
		return false
	}
	table, err := loaders[index].RawTable(opentype.MustNewTag("OS/2"))
	if err != nil || len(table) < 10 {
		return false
	}
	fsType := binary.BigEndian.Uint16(table[8:])
	return fsType&usage == restrictedUsage || fsType&(onlyWhole|onlyPictures) != 0
}

// oddness says how far a font is from an upright sans-serif of ordinary weight.
func oddness(f fontscan.Footprint) float64 {
	odd := math.Abs(float64(f.Aspect.Weight-font.WeightNormal))/100 + 4*math.Abs(float64(f.Aspect.Stretch-font.StretchNormal))
	if f.Aspect.Style != font.StyleNormal {
		odd += 4
	}
	if !strings.Contains(f.Family, "sans") || strings.Contains(f.Family, "mono") {
		odd++
	}
	return odd
}

// indexFolder returns where to keep the index of the system's fonts. The scan fails unless it can
// write that, so a cache that cannot be written is replaced by a temporary folder, which done removes.
func indexFolder() (folder string, done func()) {
	if cache, err := os.UserCacheDir(); err == nil {
		folder = filepath.Join(cache, "tandem", "fonts")
		_ = os.MkdirAll(folder, 0o755) // The trial below fails too.
		if trial, err := os.MkdirTemp(folder, ""); err == nil {
			_ = os.Remove(trial)
			return folder, func() {}
		}
	}
	folder, _ = os.MkdirTemp("", "tandem-fonts") // Without one, the system's fonts go unused.
	return folder, func() { _ = os.RemoveAll(folder) }
}
