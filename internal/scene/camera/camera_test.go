package camera

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

var (
	wide  = mgl64.Vec2{200, 100}
	crate = Box{mgl64.Vec3{10, -2, 3}, mgl64.Vec3{14, 1, 9}}
	sheet = Box{mgl64.Vec3{0, 0, 0}, mgl64.Vec3{8, 8, 0}}
)

func fittedTo(data Box, stated scene.Camera, inset [4]float64) *Camera {
	layer := &plan.Layer{Extent: plan.Extent{Deep: data.Low.Z() != data.High.Z()}}
	c := New(&plan.View{View: scene.View{Camera: stated}, Layers: []*plan.Layer{layer}})
	c.Inset = inset
	c.Fit(data)
	return c
}

func atStep(step float64) formula.Vars { return formula.Vars{scene.StepSlot: step} }

func seen(p Pose, point mgl64.Vec3) mgl64.Vec3 { return mgl64.TransformCoordinate(point, p.Matrix()) }

func expectAt(t *testing.T, what string, got mgl64.Vec3, x, y float64) {
	t.Helper()
	if !(math.Hypot(got.X()-x, got.Y()-y) < 1e-9 && math.Abs(got.Z()) < 1) {
		t.Errorf("%s is seen at %v, want %v, %v", what, got, x, y)
	}
}

func TestAGivenCameraIsAPinhole(t *testing.T) {
	for orthographic, shrink := range map[bool]float64{false: 0.5, true: 1} {
		plan := scene.Camera{Eye: formula.Const(4, 0, 0), Target: formula.Const(0, 0, 0), FOV: formula.Const(90), Orthographic: orthographic}
		p := fittedTo(crate, plan, [4]float64{}).Pose(atStep(0), wide)
		expectAt(t, "a point beside the target", seen(p, mgl64.Vec3{0, 2, -2}), 0.25, 0.5)
		expectAt(t, "one twice as far", seen(p, mgl64.Vec3{-4, 2, -2}), 0.25*shrink, 0.5*shrink)
	}
}

func TestAGivenCameraKeepsItsWidthBesideThePanel(t *testing.T) {
	c := fittedTo(crate, scene.Camera{Eye: formula.Const(0, 0, 3), Target: formula.Const(0, 0, 0), FOV: formula.Const(90)}, [4]float64{})
	c.Covered = Margins{100}
	p := c.Pose(atStep(0), mgl64.Vec2{400, 300})
	expectAt(t, "the left edge", seen(p, mgl64.Vec3{-4, 0, 0}), -0.5, 0)
	expectAt(t, "the upper right corner", seen(p, mgl64.Vec3{4, 3, 0}), 1, 0.75)
	if fov := c.Stated(atStep(0), mgl64.Vec2{400, 300}).FOV; !(math.Abs(fov-90) <= 1e-9) {
		t.Errorf("it would be saved with a field of %v", fov)
	}
}

func TestAFlatFieldFillsWhatTheInsetsLeave(t *testing.T) {
	p := fittedTo(sheet, scene.Camera{}, [4]float64{0, 40, 20, 0}).Pose(atStep(0), wide)
	expectAt(t, "the lower corner", seen(p, sheet.Low), -0.6, -0.6)
	expectAt(t, "the upper corner", seen(p, sheet.High), 0.2, 1)
	if !p.Flat {
		t.Error("the view is not flat")
	}
}

func TestAFittedCameraSeesAllTheDataAndLittleElse(t *testing.T) {
	rod := Box{mgl64.Vec3{0, 0, -50}, mgl64.Vec3{0, 0, 50}}
	for name, plan := range map[string]scene.Camera{
		"perspective": {}, "orthographic": {Orthographic: true}, "turntable": {Turntable: formula.Const(100)},
		"z up": {Up: formula.Const(0, 0, 1)}, "y down": {Up: formula.Const(0, -1, 0)}, "wide": {FOV: formula.Const(100)},
		"wide orthographic": {FOV: formula.Const(100), Orthographic: true},
	} {
		for _, data := range []Box{crate, sheet, rod} {
			c, reach := fittedTo(data, plan, [4]float64{}), 0.0
			for i := range 800 {
				at := seen(c.Pose(atStep(float64(i/8)), wide), data.Corner(i%8))
				reach = max(reach, math.Abs(at.X()), math.Abs(at.Y()))
				if !(math.Abs(at.Z()) < 1) {
					t.Fatalf("%s: a corner of %v is clipped, at %v", name, data, at)
				}
			}
			if !(reach > 0.9 && reach < 1+1e-9) {
				t.Errorf("%s: %v reaches %v of the way to the picture's edge", name, data, reach)
			}
		}
	}
}

func TestDegenerateViewsStillSeeTheirTarget(t *testing.T) {
	for name, c := range map[string]*Camera{
		"no data":        fittedTo(Empty(), scene.Camera{}, [4]float64{}),
		"one point":      fittedTo(Box{crate.Low, crate.Low}, scene.Camera{}, [4]float64{}),
		"along up":       fittedTo(crate, scene.Camera{Eye: formula.Const(0, 5, 0), Target: formula.Const(0, 0, 0)}, [4]float64{}),
		"eye at the fit": fittedTo(sheet, scene.Camera{Eye: formula.Const(4, 4, 0)}, [4]float64{}),
		"huge insets":    fittedTo(crate, scene.Camera{}, [4]float64{500, 500, 500, 500}),
	} {
		p := c.Pose(atStep(0), wide)
		expectAt(t, name+": the target", seen(p, p.Target), 0, 0)
	}
}

func TestTilesAndTheLensAgreeWithTheMatrix(t *testing.T) {
	for _, orthographic := range []bool{false, true} {
		whole := fittedTo(crate, scene.Camera{Orthographic: orthographic}, [4]float64{5, 40, 20, 0}).Pose(atStep(0), wide)
		tile := whole.Tile([2]int{200, 100}, [2]int{64, 32}, [2]int{64, 32})
		at := seen(whole, crate.Low)
		x, y := ((at.X()+1)*100-64)/32-1, ((at.Y()+1)*50-32)/16-1
		expectAt(t, "a corner, in the tile", seen(tile, crate.Low), x, y)
		expectAt(t, "the point under a place", seen(tile, tile.Point(mgl64.Vec2{0.3, -0.7})), 0.3, -0.7)

		lens := tile.Lens()
		row := func(i int) float64 { return mgl64.Vec4(lens[4*i:]).Dot(crate.Low.Vec4(1)) }
		depth := map[bool]float64{false: row(2), true: 1}[orthographic]
		expectAt(t, "a corner, through the lens", mgl64.Vec3{(row(0)/depth - lens[14]) / lens[12], (row(1)/depth - lens[15]) / lens[13]}, x, y)
	}
}

func TestThePictureFollowsTheHand(t *testing.T) {
	c, cursor := fittedTo(sheet, scene.Camera{}, [4]float64{0, 40, 0, 0}), mgl64.Vec2{0.2, -0.4}
	pose := func() Pose { return c.Pose(atStep(0), wide) }
	held := pose().Point(cursor)
	c.Zoom(pose(), 5, cursor)
	expectAt(t, "the point under the wheel", seen(pose(), held), 0.2, -0.4)
	c.Pan(pose(), mgl64.Vec2{0.3, 0.1})
	expectAt(t, "the dragged point", seen(pose(), held), 0.5, -0.3)
	c.Reset()
	expectAt(t, "the point, at home", seen(pose(), held), 0.2, -0.4)
}

func TestOrbitingKeepsItsDistanceAndStopsAtThePoles(t *testing.T) {
	for _, way := range []float64{-1, 1} {
		c := fittedTo(crate, scene.Camera{}, [4]float64{})
		before := c.Pose(atStep(0), wide)
		c.Orbit(before, mgl64.Vec2{0.4, 10 * way})
		back := c.Pose(atStep(0), wide).Eye.Sub(before.Target)
		if height := -way * back.Normalize().Y(); !(math.Abs(back.Len()-before.Eye.Sub(before.Target).Len()) <= 1e-9 && 0.999 <= height && height < 1) {
			t.Errorf("after a drag of %v the eye is at %v from the target", 10*way, back)
		}
	}
}

func TestFindFramesOnlyDataThatTheCameraMisses(t *testing.T) {
	plan := scene.Camera{Eye: formula.Const(0, 0, 5), Target: formula.Const(0, 0, 0)}
	for shift, want := range map[mgl64.Vec3]mgl64.Vec3{{0.5, 0, 0}: {}, {40, 0, 0}: {40, 0, 0}, {0, 0, 30}: {0, 0, 30}} {
		c := fittedTo(Box{shift.Sub(mgl64.Vec3{1, 1, 1}), shift.Add(mgl64.Vec3{1, 1, 1})}, plan, [4]float64{})
		c.FitIfMissed(atStep(0), wide)
		if c.Pose(atStep(0), wide).Target != want {
			t.Errorf("with data at %v the target is %v", shift, c.Pose(atStep(0), wide).Target)
		}
	}
}
