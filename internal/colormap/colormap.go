// Package colormap holds the tables that turn a number into a colour. README.md credits them.
package colormap

import (
	_ "embed"
	"encoding/hex"
	"strings"
)

//go:embed tables.txt
var tables string

// Names lists the maps.
func Names() []string {
	var names []string
	for line := range strings.Lines(tables) {
		name, _, _ := strings.Cut(line, " ")
		names = append(names, name)
	}
	return names
}

// Table is the map's sRGB colours, lowest value first, and whether there is such a map.
func Table(name string) ([256][3]uint8, bool) {
	if name == "gray" {
		name = "grey"
	}
	var table [256][3]uint8
	for line := range strings.Lines(tables) {
		key, digits, _ := strings.Cut(strings.TrimSpace(line), " ")
		if key != name {
			continue
		}
		rgb, err := hex.DecodeString(digits)
		if err != nil || len(rgb) != 3*len(table) {
			break
		}
		for i := range table {
			table[i] = [3]uint8(rgb[3*i:])
		}
		return table, true
	}
	return table, false
}
