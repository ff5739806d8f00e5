package render

// setTile sets a vec4 to the corner and the size of the frame's tile, as shares of the whole picture.
func (c *canvas) setTile(name string) {
	width, height := float64(c.Picture[0]), float64(c.Picture[1])
	c.setFloats(name, float64(c.Corner[0])/width, float64(c.Corner[1])/height, float64(c.Size[0])/width, float64(c.Size[1])/height)
}
