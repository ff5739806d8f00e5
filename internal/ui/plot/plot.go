// Package plot describes a plot as plain data, and draws it on any canvas of gonum's vg.
package plot

import "gonum.org/v1/plot/vg"

// Area is where on a canvas a plot is drawn.
type Area = vg.Rectangle
