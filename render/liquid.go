package render

import (
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/files/picture"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// readLiquid plans particles as one smooth body. Kernels spread them on a grid, and cast rays through that.
func readLiquid(r *plan.LayerReader) []drawing {
	var l liquidParticles
	l.position = r.Buffer("position", plan.Positions())
	l.count = readParticleCount(r, l.position)
	r.Node.Need("radius", "0.01")
	l.radius = r.ParticleSize("radius", 1, l.position)
	l.color = r.Color(l.position, "#58b4dc")
	l.smoothing = readWithin(r, "smoothing", 1, 0.5, 8)
	thickness := r.Vector(r.Node.Get("thickness"), 1, 1)
	antialias := r.Number("antialias", 1)
	call := plan.NewCall("liquid.cl").WithView().With("refraction", readWithin(r, "refraction", 1.33, 1, 4)).
		With("murk", readWithin(r, "murk", 0.3, 0, 1)).With("foam", readWithin(r, "foam", 0, 0, 1))
	if thickness != nil && thickness.Needs == 0 && !(r.AtStart(thickness) > 0) {
		r.Node.Get("thickness").Errorf("thickness is %v", r.AtStart(thickness)).Try("Give a length above 0, through which white light takes the liquid's colour.")
	}
	if r.Failed() {
		return nil
	}
	r.LiesAt(l.position)
	r.PickParticles(l.position, l.radius)
	r.Layer.Extent.Pad = l.radius.Scale
	if l.radius.By.Buffer != nil {
		r.Layer.Extent.Pads = r.Summary(l.radius.By)
	}

	// Without a thickness, the kernels take so many of the largest radius. That is half the side of a cube of all the liquid.
	call.With("thickness", formula.Const(0)).With("thickness_in_radii", l.position.Len().Map(math.Cbrt))
	if thickness != nil {
		call.With("thickness", plan.InWorld(thickness)).With("thickness_in_radii", 0.0)
	}
	call.With("constant_color", formula.Const(1, 1, 1, 1))
	if l.color.Constant != nil {
		call.With("constant_color", linearColor(l.color.Constant))
	}
	height := scene.BuiltinValue("window").Component(1)
	call.With("background", linearColor(r.Background())).With("up", formula.Const(0, 1, 0)).With("sun", formula.Const(-0.42, 0.62, -0.663)).With("shadows", 1.0).
		With("reach", height.Map(func(h float64) float64 { return min(0.08*h, 1000) })).With("corner", plan.TileValue(scene.CornerSlot, 2)).With("whole", scene.BuiltinValue("window"))

	size := plan.WindowSize()
	pixels := plan.Computed(func(v formula.Vars) float64 { return size[0].Value(v) * size[1].Value(v) }, size...)
	images := liquidImages{
		colors: r.Draws(r.WindowImage("picture", "rgba16f")),
		tints:  r.Draws(r.WindowImage("tints", "rgba16f")),
		places: r.Draws(r.WindowImage("places", "rgba32f")),
	}
	call.With("picture", images.colors).With("tints", images.tints).With("places", images.places).
		With("samples", r.Shared("liquid samples", float4, pixels.Map(func(n float64) float64 { return 3 * n }))).
		With("edges", r.Shared("liquid edges", elem.Type{Scalar: elem.Int, Width: 1}, pixels.Map(func(n float64) float64 { return n + 1 }))).
		With("depths", r.Shared("liquid depths", elem.Type{Scalar: elem.Float, Width: 1}, size...))
	calls := l.planGrid(r, call)
	r.AfterOpaque(func(depth *scene.Buffer) {
		if depth != nil {
			call.Define("BEHIND", 1).With("behind", depth)
		}
		findEdges, castEdges := forPixels(call, "find_edges", size), forPixels(call.WithOwn("listed", true), "cast", size)
		findEdges.When, castEdges.When = antialias, antialias
		calls = append(calls, forPixels(call, "begin", size), forPixels(call.WithOwn("listed", false), "cast", size), findEdges, castEdges, forPixels(call, "develop", size))
		r.Compute([]*scene.Buffer{images.colors, images.tints, images.places}, calls...)
	})
	return []drawing{&liquidRefraction{images}, &liquidSurface{images}}
}

// readWithin reads a number from least to most. A fixed one outside those is an error, and one that varies is clamped.
func readWithin(r *plan.LayerReader, key string, fallback, least, most float64) *formula.Formula {
	f := r.Number(key, fallback)
	if v := r.AtStart(f); f.Needs == 0 && !(v >= least && v <= most) {
		r.Node.Get(key).Errorf("%s is %v", key, v).Try("Give a number from %v to %v.", least, most)
	}
	return f.Map(func(v float64) float64 {
		if v > least {
			return min(v, most)
		}
		return least
	})
}

// liquidImages are what the kernel develop of liquid.cl writes.
type liquidImages struct{ colors, tints, places *scene.Buffer }

// liquidRefraction replaces the picture of the opaque layers by what is seen of it through a liquid.
type liquidRefraction struct{ liquidImages }

// It counts as a field, since it tints the background, which the exposure must not touch.
func (l *liquidRefraction) traits() traits { return traits{refracts: true, sparse: true, field: true} }

func (l *liquidRefraction) draw(c *canvas) {
	c.useForLayer("liquid.glsl", "REFRACTING", defineIf("FIELDS", len(c.behind.colors) > 1))
	gl.Disable(gl.BLEND)
	background := rgba(c.scene.Light.Background, c.Vars)
	for i := range 3 {
		background[i] = picture.ToLinear(background[i]) * background[3]
	}
	c.setFloats("background", background[:]...)
	c.bindBuffer("tints", l.tints, l.tints.Type)
	c.bindBuffer("places", l.places, l.places.Type)
	for i, plane := range c.behind.colors {
		c.bindTexture([]string{"light", "fields"}[i], gl.TEXTURE_2D, plane)
	}
	c.drawFullScreen()
}

// liquidSurface is the light that a liquid reflects and scatters, as a translucent fragment at its surface.
type liquidSurface struct{ liquidImages }

func (l *liquidSurface) traits() traits { return traits{sparse: true} }

func (l *liquidSurface) draw(c *canvas) {
	c.useForLayer("liquid.glsl")
	c.bindBuffer("colors", l.colors, l.colors.Type)
	c.bindBuffer("places", l.places, l.places.Type)
	c.drawFullScreen()
}
