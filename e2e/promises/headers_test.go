//go:build linux

package promises

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// The manual heads a table's row with the functions that it describes, as in `noise_value(seed, point)`.
	calledName = regexp.MustCompile(`^(\w+)\(`)
	macroName  = regexp.MustCompile(`^([A-Z]+_[A-Z_]+)$`)

	// The first part of a function's or macro's name is shared by a family, such as noise or GRID.
	definedFamily = regexp.MustCompile(`(?m)^(?:#define |\w[\w ]* )([A-Za-z0-9]+)(?:_\w+)?[( ]`)
)

// The stored samples of e2e/format are the list of the headers' promised names, and running them
// shows that each name still exists and gives the same values.
func TestSamplesUseEveryHeaderNameThatTheManualShows(t *testing.T) {
	families := map[string]bool{}
	for _, header := range glob(t, "../../kernels/tandem/*.h") {
		for _, match := range definedFamily.FindAllStringSubmatch(read(t, header), -1) {
			families[match[1]] = true
		}
	}
	var samples string
	for _, path := range slices.Concat(glob(t, "../format/testdata/format*/*.cl"), glob(t, "../format/testdata/format*/*.toml")) {
		samples += read(t, path)
	}
	shown := 0
	for _, p := range manualPassages(t) {
		for _, name := range slices.Concat(p.find(calledName), p.find(macroName)) {
			family, _, _ := strings.Cut(name, "_")
			if !families[family] {
				continue
			}
			shown++
			name = strings.Replace(name, "_TYPE", "_float", 1)
			if !regexp.MustCompile(`\b` + name + `\b`).MatchString(samples) {
				t.Errorf("%s shows %s. Add a sample that uses it to e2e/format/testdata/format1", p.page, name)
			}
		}
	}
	if shown == 0 {
		t.Fatal("no name of a kernel header was found in the manual")
	}
}
