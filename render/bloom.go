package render

import (
	"image"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
)

// bloom spreads light through a pyramid of blurs. The widest blur is a fixed fraction of the picture's
// height, so that a scene looks the same at any size. The pyramid is that of the finished picture,
// however that is tiled or supersampled.
type bloom struct {
	size   [2]int
	levels []target
}

// bloomSizes returns the sizes of the pyramid's levels, from the largest down.
func bloomSizes(size [2]int) (sizes [][2]int) {
	for range max(1, int(math.Round(math.Log2(float64(size[1])/16)))) {
		size = [2]int{(size[0] + 1) / 2, (size[1] + 1) / 2}
		sizes = append(sizes, size)
	}
	return sizes
}

func bloomBytes(size [2]int) (bytes int64) {
	for _, level := range bloomSizes(size) {
		bytes += 8 * int64(level[0]) * int64(level[1])
	}
	return bytes
}

// TiledBloomBytes returns the GL memory for the bloom of a finished picture that is drawn in tiles.
func TiledBloomBytes(s *plan.Plan, size [2]int) int64 {
	if exposureOf(s.Light, s.NewVars()).bloom <= 0 {
		return 0
	}
	return bloomBytes(size)
}

// GatherBloom notes the light of the last frame, which is one tile, in a part of the picture that
// counts from the bottom left. After the last tile, the tiles can be drawn again with their bloom.
func (r *Renderer) GatherBloom(part image.Rectangle, last bool) error {
	r.bloom.gather(&r.canvas, r.hdr.light(), part)
	if last {
		r.bloom.blur(&r.canvas)
	}
	return r.canvas.finish("spreading the light")
}

// spread blurs the texture light, which is the whole picture, and leaves the glow in the first level.
func (b *bloom) spread(c *canvas, light uint32, size [2]int) {
	b.gather(c, light, image.Rect(0, 0, size[0], size[1]))
	b.blur(c)
}

// gather shrinks a part of the frame's light into the first level.
func (b *bloom) gather(c *canvas, light uint32, part image.Rectangle) {
	// This many of the frame's pixels make one at the foot of the pyramid, whose first level must fit in a texture.
	shrink := max(c.Supersample, divideUp(max(c.Picture[0], c.Picture[1]), 2*c.maxTextureSide))
	if size := [2]int{divideUp(c.Picture[0], shrink), divideUp(c.Picture[1], shrink)}; b.size != size {
		b.release()
		for _, level := range bloomSizes(size) {
			b.levels = append(b.levels, newTarget(level, 1, false, gl.RGBA16F))
		}
		b.size = size
	}
	first := &b.levels[0]
	first.bind()
	inLevel := func(p image.Point) (x, y int32) {
		return int32(p.X * first.size[0] / c.Picture[0]), int32(p.Y * first.size[1] / c.Picture[1])
	}
	left, bottom := inLevel(part.Min)
	right, top := inLevel(part.Max)
	gl.Scissor(left, bottom, right-left, top-bottom)
	gl.Enable(gl.SCISSOR_TEST)
	defer gl.Disable(gl.SCISSOR_TEST)
	gl.BindSampler(0, c.linearSampler) // The light may be a shared image, which does not interpolate by itself.
	defer gl.BindSampler(0, 0)

	c.use("blur.glsl", defineIf("GATHER", shrink > 1 || c.Size != c.Picture))
	c.bindTexture("source", gl.TEXTURE_2D, light)
	c.setFloats("reach", 0.75)
	c.setInt("shrink", shrink)
	c.setTile("tile")
	c.drawFullScreen()
}

// blur takes the first level down the pyramid and up again.
func (b *bloom) blur(c *canvas) {
	gl.BindSampler(0, c.linearSampler)
	defer gl.BindSampler(0, 0)
	blur := func(from uint32, to *target, reach float64) {
		to.bind()
		c.use("blur.glsl")
		c.bindTexture("source", gl.TEXTURE_2D, from)
		c.setFloats("reach", reach)
		c.drawFullScreen()
	}
	for i := 1; i < len(b.levels); i++ {
		blur(b.levels[i-1].colors[0], &b.levels[i], 0.75)
	}
	// Going back up, each level becomes the mean of itself and all wider ones.
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE_MINUS_CONSTANT_ALPHA, gl.CONSTANT_ALPHA)
	for i := len(b.levels) - 2; i >= 0; i-- {
		gl.BlendColor(0, 0, 0, 1/float32(len(b.levels)-i))
		blur(b.levels[i+1].colors[0], &b.levels[i], 0.6)
	}
	gl.Disable(gl.BLEND)
}

func (b *bloom) release() {
	for i := range b.levels {
		b.levels[i].release()
	}
	*b = bloom{}
}
