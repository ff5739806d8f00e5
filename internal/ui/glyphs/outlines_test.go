package glyphs

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/gofont/goregular"
)

func TestOutlinesKnowTheirText(t *testing.T) {
	s := alone(t)
	for _, test := range []struct {
		line  string
		texts []string
		plain bool
	}{
		{"−1 m", []string{"−", "1", " ", "m"}, true},
		{"ω²𝐁", []string{"ω", "²", "𝐁"}, true},
		{"ω̄x", []string{"ω̄", "", "x"}, false},
		{"aאב", []string{"a", "ב", "א"}, false},
	} {
		got := s.Outlines(test.line)
		var texts []string
		for _, g := range got.Glyphs {
			texts = append(texts, g.Text)
		}
		if !slices.Equal(texts, test.texts) || got.Plain != test.plain || got.Text != test.line || got.Width != s.Width(test.line) {
			t.Errorf("%q gives glyphs of %q, plain %v, the text %q and the width %g", test.line, texts, got.Plain, got.Text, got.Width)
		}
	}
}

func TestLicenceOfAnInstalledFontIsKnown(t *testing.T) {
	const gopher = '\uF800' // Only the Go fonts have it.
	var runes fontscan.RuneSet
	runes.Add(gopher)
	for fsType, restricted := range map[uint16]bool{0: false, 2: true, 4: false, 8: false, 0x100: true, 0x208: true} {
		file := slices.Clone(goregular.TTF)
		table := binary.BigEndian.Uint32(file[bytes.Index(file, []byte("OS/2"))+8:])
		binary.BigEndian.PutUint16(file[table+8:], fsType)
		path := filepath.Join(t.TempDir(), "font.ttf")
		if err := os.WriteFile(path, file, 0o644); err != nil {
			t.Fatal(err)
		}
		s := NewShaper()
		s.installed = func() []*source { return []*source{inFile(path, 0, runes)} }
		if font := s.Outlines(string(gopher)).Glyphs[0].Font; font.Family != "Go" || font.Restricted != restricted {
			t.Errorf("fsType %#x gives %+v", fsType, font)
		}
	}
}
