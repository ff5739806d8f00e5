package camera

// PictureLens returns the built-in value lens, whose layout is in kernels/tandem/camera.h. Unlike Lens,
// it keeps the eye apart from the directions, so that those lose nothing far from the origin.
func (p Pose) PictureLens() (lens [16]float64) {
	right, up, back := p.Axes()
	half := p.Half
	if p.Orthographic {
		lens[3] = 1
	} else {
		half /= p.Eye.Sub(p.Target).Len()
	}
	toRightEdge, toTopEdge, ahead := right.Mul(half*p.aspect/p.scale[0]), up.Mul(half/p.scale[1]), back.Mul(-1)
	copy(lens[0:], p.Eye[:])
	copy(lens[4:], toRightEdge[:])
	copy(lens[8:], toTopEdge[:])
	copy(lens[12:], ahead[:])
	lens[7], lens[11] = -p.offset[0], -p.offset[1]
	return lens
}
