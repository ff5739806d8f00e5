package colormap

import (
	"fmt"
	"slices"
	"testing"
)

func TestPublishedColours(t *testing.T) {
	for name, want := range map[string]string{
		"viridis":  "440154 21918c fde725",
		"magma":    "000004 b73779 fcfdbf",
		"inferno":  "000004 bc3754 fcffa4",
		"plasma":   "0d0887 cc4778 f0f921",
		"turbo":    "30123b a4fc3c 7a0403",
		"coolwarm": "3b4cc0 dddcdc b40426",
		"grey":     "000000 808080 ffffff",
		"gray":     "000000 808080 ffffff",
	} {
		table, ok := Table(name)
		if got := fmt.Sprintf("%x %x %x", table[0], table[128], table[255]); !ok || got != want {
			t.Errorf("%s: first, middle and last are %s (found: %v), want %s", name, got, ok, want)
		}
	}
}

func TestNames(t *testing.T) {
	want := []string{"viridis", "magma", "inferno", "plasma", "turbo", "coolwarm", "grey"}
	if got := Names(); !slices.Equal(got, want) {
		t.Errorf("Names() = %v, want %v", got, want)
	}
	for _, name := range []string{"", "jet", "vir"} {
		if _, ok := Table(name); ok {
			t.Errorf("Table(%q) exists", name)
		}
	}
}
