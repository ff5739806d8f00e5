package ctext

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestSourcesAsPeopleSaveThem(t *testing.T) {
	const clean = "// Größe\n#include \"a.h\"\nkernel void k() {}\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{clean, "\uFEFF" + clean, wide, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r")} {
		if got := Normalise(saved); got != clean {
			t.Errorf("%q gives %q", saved, got)
		}
	}
}
