package engine

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"tandem/internal/plan"
)

// alphaHints warns of layers that are invisible because every alpha is 0.
type alphaHints struct {
	pending []*plan.Layer // So far, these have shown neither an alpha nor a colour.
	frames  uint
}

func newAlphaHints(layers []*plan.Layer) (h alphaHints) {
	for _, layer := range layers {
		// Of the opaque layers, only those of fields leave out what is transparent.
		if layer.Alpha != nil && (!layer.Opaque || layer.Type == "image" || layer.Type == "slice" || layer.Type == "lic") {
			h.pending = append(h.pending, layer)
		}
	}
	return h
}

// hintAtAlpha settles most layers in the first frame. While a buffer is still blank, a live window
// looks at it ever more seldom. Call it inside an acquire.
func (v *View) hintAtAlpha() error {
	h := &v.alphaHints
	h.frames++
	if h.pending == nil || v.Supersample == 0 && bits.OnesCount(h.frames) != 1 {
		return nil
	}
	before := v.session.context.HostBytes()
	defer func() { v.window.hostBytes -= v.session.context.HostBytes() - before }() // This is no cost of every frame.
	var blank []*plan.Layer
	for _, layer := range h.pending {
		hasAlpha, hasColor, err := v.findAlpha(layer.Alpha)
		switch {
		case err != nil:
			return err
		case hasAlpha:
		case hasColor:
			fmt.Fprintf(v.session.machine.Log, "%s: warning: this layer is invisible at step %d, since %s has colours but its alpha is 0 everywhere\n"+
				"  Give each element an alpha, or ignore the alpha with color = { rgb = %[3]q }.\n", layer.Pos, v.session.Steps(), layer.Alpha.Of.Name)
		default:
			blank = append(blank, layer)
		}
	}
	h.pending = blank
	return nil
}

// findAlpha looks at the first element first, which as a rule saves building and running a kernel.
func (v *View) findAlpha(check *plan.AlphaCheck) (hasAlpha, hasColor bool, err error) {
	sim := v.session.Sim
	first, err := sim.Element(v.state, check.Of, 0)
	if err != nil {
		return false, false, err
	}
	if check.Packed && uint32(int64(first[0].Float()))>>24 > 0 || !check.Packed && first[3].Float() > 0 {
		return true, false, nil
	}
	err = sim.Read(v.state, check.Found, func(found []byte) error {
		hasAlpha = binary.LittleEndian.Uint32(found) != 0
		hasColor = binary.LittleEndian.Uint32(found[4:]) != 0
		return nil
	})
	return hasAlpha, hasColor, err
}
