package render

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

const (
	// longestStreak is in grains. It bounds the work for a pixel.
	longestStreak = 200
	// streakWavelength is the distance between two moving streaks, in lengths of a streak.
	streakWavelength = 1.5
)

// readLIC plans the line integral convolution of a 2D field of vectors, or of a slice through a 3D one.
func readLIC(r *plan.LayerReader) []drawing {
	source := r.Buffer("source", plan.Vectors())
	bounds := r.Bounds(source)
	color := r.Color(source, plan.Mapped)
	normal, at := readLICPlane(r, source, bounds)
	call := plan.NewCall("lic.cl")
	readStreaks(r, call)
	if r.Failed() {
		return nil
	}
	addPlane(r, call, source, bounds, normal, at)
	call.ReadsValue("source", directionsOf(r, source))
	addColor(r, color, call)
	addNoise(r, call, normal, bounds)
	return planRaycast(r, call, nil, true)
}

// readLICPlane returns the unit normal of the plane, and its distance from the origin if that is known.
func readLICPlane(r *plan.LayerReader, source *scene.Buffer, bounds *formula.Formula) (normal, at *formula.Formula) {
	if source == nil || len(source.Size) == 3 {
		return unitVector(readNormal(r, r.Node.Get("normal"))), r.Vector(r.Node.Get("at"), 1, 1)
	}
	for _, key := range []string{"normal", "at"} {
		if n := r.Node.Get(key); n != nil {
			n.Errorf("%s places a slice through a 3D field, and %s is 2D", key, source.Name).Try("Leave it out. A 2D field lies at the z of its bounds.")
		}
	}
	return formula.Const(0, 0, 1), bounds.Component(2)
}

// readStreaks gives call the streaks' size, contrast and motion.
func readStreaks(r *plan.LayerReader, call plan.Call) {
	grain := r.NumberWithin("grain", 2, 0.25, 1000)
	length := r.NumberWithin("length", 30, 1, 10000)
	call.With("grain", plan.InPixels(grain)).With("contrast", r.NumberWithin("contrast", 0.6, 0, 1))
	call.With("reach", plan.Computed(func(v formula.Vars) float64 { return min(length.Value(v)/grain.Value(v), longestStreak) }, length, grain))

	travel := r.Number("travel", 0)
	call.Flag("MOVING", r.Node.Get("travel") != nil).Define("WAVELENGTH", fmt.Sprintf("%.1ff", streakWavelength))
	call.With("phase", plan.Computed(func(v formula.Vars) float64 {
		wavelength := streakWavelength * min(length.Value(v), longestStreak*grain.Value(v))
		if turns := math.Remainder(travel.Value(v)/wavelength, 1); !math.IsNaN(turns) {
			return turns
		}
		return 0
	}, travel, length, grain))
}

// addNoise gives call the noise, and lays it on the plane.
func addNoise(r *plan.LayerReader, call plan.Call, normal, bounds *formula.Formula) {
	noise := r.Shared("noise of streaks", elem.Type{Scalar: elem.Char, Width: 1}, formula.Const(noiseSide*noiseSide))
	if !r.Blind() {
		noise.Values = licNoise()
	}
	call.With("noise", noise).Define("NOISE_SIDE", noiseSide).Define("NOISE_LEVELS", noiseLevels).Define("TEXELS_PER_GRAIN", texelsPerGrain)

	// The texels are powers of two of the field's width, so that its units do not matter. So is this unit,
	// which is in the view's units, and some thirtieth of the picture's height.
	texelUnit := func(v formula.Vars) float64 {
		box := camera.BoxOf(bounds, v)
		fraction, _ := math.Frexp(box.High.X() - box.Low.X())
		return fraction / 8
	}
	var anchor []*formula.Formula
	for i, name := range []string{"across", "along"} {
		var axis []*formula.Formula
		for component := range 3 {
			axis = append(axis, plan.Computed(func(v formula.Vars) float64 { return planeAxes(scene.Vec3(normal, v))[i][component] }, normal))
		}
		call.With(name, formula.Join(axis...))
		// The noise starts at the field's corner. Taking whole periods off keeps a close view within the
		// precision of floats, and moves no octave whose texels are at most the unit.
		anchor = append(anchor, plan.InView(func(w plan.World, v formula.Vars) float64 {
			fromCorner := mgl64.Vec3(w.Origin).Sub(camera.BoxOf(bounds, v).Low).Dot(planeAxes(scene.Vec3(normal, v))[i])
			return math.Remainder(w.Length(fromCorner), noiseSide*texelUnit(v))
		}, normal, bounds))
	}
	call.With("texel_unit", plan.Computed(texelUnit, bounds)).With("anchor", formula.Join(anchor...))
}

// planeAxes returns two unit vectors at right angles in a plane. They are askew to the axes of the world,
// since a flow along one of those is common, and would show the rows of the noise.
func planeAxes(normal mgl64.Vec3) [2]mgl64.Vec3 {
	askew := mgl64.Vec3{0.83, 0.47, 0.29}
	if math.Abs(askew.Dot(normal)) > 0.99 {
		askew = mgl64.Vec3{0, 0, 1}
	}
	across := normal.Cross(askew).Normalize()
	return [2]mgl64.Vec3{across, normal.Cross(across)}
}
