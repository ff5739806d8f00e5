package render

import (
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// bloom spreads light through a pyramid of blurs. The widest blur is a fixed fraction of the picture's
// height, so that a scene looks the same at any size.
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

// spread blurs the texture light, and leaves the glow in the first level.
func (b *bloom) spread(c *canvas, light uint32, size [2]int) {
	if b.size != size {
		b.release()
		for _, level := range bloomSizes(size) {
			b.levels = append(b.levels, newTarget(level, 1, false, gl.RGBA16F))
		}
		b.size = size
	}
	gl.BindSampler(0, c.linearSampler) // The light may be a shared image, which does not interpolate by itself.
	defer gl.BindSampler(0, 0)
	blur := func(from uint32, to *target, reach float64) {
		to.bind()
		c.use("blur.glsl")
		c.bindTexture("source", gl.TEXTURE_2D, from)
		c.setFloats("reach", reach)
		c.drawFullScreen()
	}
	for i := range b.levels {
		blur(light, &b.levels[i], 0.75)
		light = b.levels[i].colors[0]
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
