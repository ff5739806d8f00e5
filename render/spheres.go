package render

import (
	"cmp"
	"math"

	"tandem/internal/plan"
	"tandem/internal/scene/formula"
)

// A sphere that covers many pixels is put on a list, and is then drawn by a whole work-group.
const (
	maxLargeSpheres   = 1 << 16
	largeSphereGroups = 1024
)

// readSpheres plans lit spheres, which kernels draw.
func readSpheres(r *plan.LayerReader) []drawing {
	position := r.Buffer("position", plan.Positions())
	count := readParticleCount(r, position)
	r.Node.Need("radius", "0.01")
	radius := r.ParticleSize("radius", 1, position)
	color := r.Color(position, "#9db8d9")
	if r.Node.Get("opacity") != nil {
		return readTranslucentSpheres(r, position, count, radius, color)
	}
	occlusion := cmp.Or(r.Vector(r.Node.Get("occlusion"), 1, 1), r.Light().Occlusion, formula.Const(0.7))
	antialias := r.Number("antialias", 1)
	trails := readTrails(r, position, color, blendAlpha)
	if r.Failed() {
		return nil
	}
	r.CheckOpaqueCount(position)
	r.LiesAt(position)
	r.PickParticles(position, radius)
	padExtent(r, radius)

	// Antialiasing takes 2 x 2 samples in each pixel. Above a million spheres the scene must ask for it.
	samplesPerSide, samplesName := 1.0, "sphere pixels"
	stated := r.Node.Get("antialias") != nil
	if r.AtStart(antialias) != 0 && (stated || r.AtStart(position.Len()) <= 1<<20) {
		samplesPerSide, samplesName = 2, "sphere samples"
	}
	samplesSize := timesEach(plan.WindowSize(), samplesPerSide)
	samples := r.Shared(samplesName, uint2, samplesSize...)
	large := r.Shared("large spheres", uint1, formula.Const(maxLargeSpheres+1))

	call := plan.NewCall("spheres.cl").Define("SIDE", samplesPerSide).ReadsPositions("position", position).WithSize(radius.InWorld()).
		With("count", count).With("samples", samples).With("list", large).With("room", maxLargeSpheres)
	addColor(r, color, call)
	image := newOpaqueImage(r, call)
	image.occlusion = occlusion
	image.takeShade(r, call)
	image.outline = func(m shadowMap) []plan.Call {
		pixels := formula.Join(timesEach(m.size(), 1/samplesPerSide)...) // Each texel is one sample.
		return coverSamples(r, m.viewIn(call).With("window", pixels), count, false)
	}

	calls := []plan.Call{call.ForKernel("clear", samplesSize)}
	calls = append(calls, coverSamples(r, call, count, false)...)
	calls = append(calls, coverSamples(r, call, count, true)...)
	calls = append(calls, forPixels(call, "light", plan.WindowSize()))
	return append(trails, image.compute(r, calls...)...)
}

// coverSamples returns one round of contest.h: it empties the list of large spheres, draws the small
// ones while it lists the large ones, and then draws those.
func coverSamples(r *plan.LayerReader, call plan.Call, count *formula.Formula, claiming bool) []plan.Call {
	groupSize := 128
	if r.CPU { // A CPU has few cores, and gains nothing from sharing one sphere among a group.
		groupSize = 1
	}
	items := count.Map(func(n float64) float64 { return math.Min(n, largeSphereGroups) * float64(groupSize) })
	return []plan.Call{
		call.ForKernel("forget", plan.Items(1)),
		call.ForRound(claiming).With("listed", false).ForKernel("cover", []*formula.Formula{count}, 128),
		call.ForRound(claiming).With("listed", true).ForKernel("cover", []*formula.Formula{items}, groupSize),
	}
}
