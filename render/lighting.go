package render

import (
	"cmp"
	"math"
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// lighting is the plan of a view's shadows and ambient occlusion, for all its layers alike.
//
// The opaque layers are drawn from the light into shadow maps, and from the camera into a survey of their
// surfaces. From those, kernels/engine/shade.cl finds each pixel's shade, which darkens the layers as they are drawn.
type lighting struct {
	// shadows and occlusion are the scene's strengths. Each is nil if it is never on.
	shadows, occlusion *formula.Formula
	// occludes is not 0 when any layer takes occlusion, and shades when the opaque layers are darkened at all.
	occludes, shades *formula.Formula

	surveyed []part // These are the opaque parts, and casters are those that OpenGL draws into the maps.
	casters  []part
	maps     []shadowMap // There are none unless something casts a shadow.

	survey, shade *scene.Buffer // They are nil if nothing is opaque.
}

// shadowMap is one of the light's views, in the layout of kernels/engine/shadow_map.h.
type shadowMap struct {
	side, camera, lens *formula.Formula
	scale              *formula.Formula // See camera.ShadowMap.
	samples            *scene.Buffer
	drawn              *scene.Buffer // OpenGL draws its layers here. It is nil if there are none.
}

// mayBeOn reports whether a strength, which may be nil, can be above zero.
func mayBeOn(r *plan.LayerReader, strength *formula.Formula) bool {
	return strength != nil && (strength.Needs != 0 || r.AtStart(strength) > 0)
}

// anyOn returns a condition that holds when any of the strengths is above zero.
func anyOn(strengths ...*formula.Formula) *formula.Formula {
	return plan.Computed(func(v formula.Vars) float64 {
		for _, strength := range strengths {
			if strength.Value(v) > 0 {
				return 1
			}
		}
		return 0
	}, strengths...)
}

// onlyWhen gives calls a condition, in place of any that they had, and returns them.
func onlyWhen(condition *formula.Formula, calls ...plan.Call) []plan.Call {
	for i := range calls {
		calls[i].When = condition
	}
	return calls
}

// newLighting plans the shadow maps. It returns nil if nothing in the view is ever darkened.
func newLighting(v *plan.ViewReader, parts []part) *lighting {
	r, light := v.ForAll("the shadows and the occlusion"), v.Light()
	l := &lighting{surveyed: partsThat(parts, isOpaque)}
	var strengths []*formula.Formula
	for _, p := range l.surveyed {
		strength := light.Occlusion
		if image, ok := p.drawing.(*kernelImage); ok {
			strength = cmp.Or(image.occlusion, strength)
		}
		if mayBeOn(r, strength) {
			strengths = append(strengths, strength)
		}
	}
	l.occludes = anyOn(strengths...)
	v.View.Reaches = v.View.Reaches || strengths != nil
	if mayBeOn(r, light.Occlusion) {
		l.occlusion = light.Occlusion
	}
	if mayBeOn(r, light.Shadows) {
		l.shadows = light.Shadows
		strengths = append(strengths, l.shadows)
		l.planMaps(v, r)
	}
	if strengths == nil {
		return nil
	}
	l.shades = anyOn(strengths...)
	return l
}

func (l *lighting) planMaps(v *plan.ViewReader, r *plan.LayerReader) {
	casters := partsThat(l.surveyed, func(p part) bool { return !p.traits().floor && !p.traits().unplaced })
	if len(casters) == 0 {
		return
	}
	l.casters = partsThat(casters, isDrawnByGL)
	for index, name := range [scene.ShadowMaps]string{"fine shadow map", "coarse shadow map"} {
		m := shadowMapAt(index)
		m.samples = r.Scratch(name, uint2, m.size()...)
		begin := m.viewIn(plan.NewCall("shadow_map.cl"))
		if len(l.casters) > 0 {
			m.drawn = r.Draws(r.Image("drawn "+name, "r32f", m.size()...))
			v.HandOver(m.drawn, l.shadows)
			begin.Define("DRAWN", 1).With("drawn", m.drawn)
		}
		calls := []plan.Call{forPixels(begin, "begin", m.size())}
		for _, p := range casters {
			if image, ok := p.drawing.(*kernelImage); ok {
				calls = append(calls, image.outline(m)...)
			}
		}
		r.Compute([]*scene.Buffer{m.samples}, onlyWhen(l.shadows, calls...)...)
		l.maps = append(l.maps, m)
	}
}

// shadowMapAt returns a map without its buffers. Its side follows the whole picture, so all tiles share the map.
func shadowMapAt(index int) shadowMap {
	slot, picture := scene.ShadowSlot+index*scene.ShadowSlots, scene.BuiltinValue("window")
	side := func(v formula.Vars) float64 {
		return float64(camera.ShadowSide(index, picture.At(v, 0), picture.At(v, 1)))
	}
	return shadowMap{
		side:   plan.Computed(side, picture),
		camera: formula.Slots(slot, 16, formula.View),
		lens:   formula.Slots(slot+16, 16, formula.View),
		scale:  formula.Slots(slot+32, 1, formula.View),
	}
}

func (m shadowMap) size() []*formula.Formula { return []*formula.Formula{m.side, m.side} }

// viewIn returns a copy of call that sees the scene from the light, and whose samples are the map's.
func (m shadowMap) viewIn(call plan.Call) plan.Call {
	return call.Clone().With("camera", m.camera).With("lens", m.lens).With("window", formula.Join(m.size()...)).With("samples", m.samples)
}

// withMaps adds the arguments of shadow_map.h.
func (l *lighting) withMaps(call plan.Call) plan.Call {
	call.With("fine_lens", shadowMapAt(0).lens)
	if l.maps == nil {
		return call
	}
	fine, coarse := l.maps[0], l.maps[1]
	return call.Define("CASTERS", 1).With("coarse_lens", coarse.lens).With("fine_map", fine.samples).With("coarse_map", coarse.samples).With("map_side", fine.side)
}

// planShade plans the shade of the opaque layers, which the volumes among images add to. The lighting may be nil.
func (l *lighting) planShade(v *plan.ViewReader, images []*viewImage) {
	if l == nil || len(l.surveyed) == 0 {
		return
	}
	r, pixels := v.ForAll("the shadows and the occlusion"), plan.WindowSize()
	l.survey = r.Draws(r.WindowImage("survey", "rgba32f"))
	v.HandOver(l.survey, l.shades)
	l.shade = r.DrawsLate(r.WindowImage("shade", "rgba8"))
	seen, exposed := pixelScratch(r), r.Shared("exposure to the light", float2, pixels...)

	spread := v.Light().Softness.Map(func(degrees float64) float64 { return math.Tan(degrees * math.Pi / 180) })
	reach := scene.BuiltinValue("window").Component(1).Map(func(height float64) float64 { return max(plan.Reach(height), 3) })
	call := l.withMaps(plan.NewCall("shade.cl")).WithView().With("survey", l.survey).With("seen", seen).With("exposed", exposed).With("shade", l.shade).
		With("shadows", cmp.Or(l.shadows, formula.Const(0))).With("occlusion", l.occludes).With("spread", spread).With("reach", reach)
	calls := onlyWhen(l.shades, forPixels(call, "unpack", pixels), forPixels(call, "expose", pixels))
	for _, image := range images {
		for _, dim := range image.dim {
			calls = append(calls, dim.Clone().With("seen", seen).With("exposed", exposed))
		}
	}
	r.Compute([]*scene.Buffer{l.shade}, slices.Concat(calls, onlyWhen(l.shades, forPixels(call, "blur", pixels)))...)
}

// darkens reports whether the opaque layers are darkened in a frame. The lighting may be nil.
func (l *lighting) darkens(vars formula.Vars) bool {
	return l != nil && l.shade != nil && l.shades.Value(vars) != 0
}

// strengths returns those of the shadows and of the scene's occlusion in a frame.
func (l *lighting) strengths(vars formula.Vars) (both [2]float64) {
	for i, strength := range [2]*formula.Formula{l.shadows, l.occlusion} {
		if strength != nil {
			both[i] = strength.Value(vars)
		}
	}
	return both
}
