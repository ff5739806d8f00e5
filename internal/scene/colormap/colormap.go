// Package colormap holds the tables that turn a number into a colour. README.md credits them.
package colormap

import (
	_ "embed"
	"encoding/hex"
	"math"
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

// Diverges reports whether a map is neutral in its middle, and strongest at both ends.
func Diverges(name string) bool { return name == "coolwarm" }

// Through returns a name for the map that blends evenly through two or more sRGB colours.
// The name holds the colours, and Table accepts it.
func Through(colors [][3]uint8) string {
	name := "#"
	for _, c := range colors {
		name += hex.EncodeToString(c[:])
	}
	return name
}

// blend makes the table for colours that are written as rrggbb, one after another.
func blend(digits string) (table [256][3]uint8, ok bool) {
	rgb, err := hex.DecodeString(digits)
	spans := len(rgb)/3 - 1
	if err != nil || spans < 1 {
		return table, false
	}
	for i := range table {
		at := float64(i*spans) / 255
		span := min(int(at), spans-1)
		for k := range 3 {
			from, to := float64(rgb[3*span+k]), float64(rgb[3*span+3+k])
			table[i][k] = uint8(math.Round(from + (to-from)*(at-float64(span))))
		}
	}
	return table, true
}

// Table returns a map's sRGB colours, lowest value first, and whether there is such a map.
func Table(name string) ([256][3]uint8, bool) {
	if digits, custom := strings.CutPrefix(name, "#"); custom {
		return blend(digits)
	}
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
