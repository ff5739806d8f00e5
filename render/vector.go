package render

import "gonum.org/v1/plot/vg"

// vectorCanvas returns what overlays draw on while a vector file is being drawn, and otherwise nil.
// Its origin is the picture's bottom left, and one of its points is one of the scene's pixels.
// Its FillString takes only the size from the font, and sets the text as drawText does.
func (c *canvas) vectorCanvas() vg.Canvas { return c.overlay.vector }
