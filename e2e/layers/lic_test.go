//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

const greyLIC = "type = 'lic'; source = 'v'; color = '#808080'; grain = 3"

// zoomedOn looks straight down at a point, from where the picture is so high in the world.
func zoomedOn(x, y, height float64) pinhole {
	return pinhole{eye: vec{x, y, height / 2}, target: vec{x, y, 0}, fov: 90, w: 192, h: 192, orthographic: true}
}

// green interpolates that channel between the pixels' middles. It is NaN outside the picture.
func (s shot) green(x, y float64) float64 {
	x, y = x-0.5, y-0.5
	if !(x >= 0 && y >= 0 && x < float64(s.Rect.Dx()-1) && y < float64(s.Rect.Dy()-1)) {
		return math.NaN()
	}
	i, j := int(x), int(y)
	f, g := x-float64(i), y-float64(j)
	return (1-g)*((1-f)*s.rgb(i, j)[1]+f*s.rgb(i+1, j)[1]) + g*((1-f)*s.rgb(i, j+1)[1]+f*s.rgb(i+1, j+1)[1])
}

// correlation is Pearson's, of the pairs at a grid of places from -1 to 1. A pair with NaN does not count.
func correlation(pair func(u, v float64) (a, b float64)) float64 {
	var n, sumA, sumB, aa, bb, ab float64
	for i := range 100 * 100 {
		if a, b := pair(float64(i%100)/49.5-1, float64(i/100)/49.5-1); !math.IsNaN(a + b) {
			n, sumA, sumB, aa, bb, ab = n+1, sumA+a, sumB+b, aa+a*a, bb+b*b, ab+a*b
		}
	}
	return (n*ab - sumA*sumB) / math.Sqrt((n*aa-sumA*sumA)*(n*bb-sumB*sumB))
}

// deviation is the standard deviation of the pixels in the columns from x0 to just before x1.
func (s shot) deviation(x0, x1 int) float64 {
	var n, sum, squares float64
	for x, y := range s.pixels {
		if g := s.rgb(x, y)[1]; x >= x0 && x < x1 {
			n, sum, squares = n+1, sum+g, squares+g*g
		}
	}
	return math.Sqrt(squares/n - sum*sum/n/n)
}

// Two points 8 pixels apart on a streamline are alike. With the step between them turned aside, they are not.
func TestStreaksFollowTheFlowInThePlane(t *testing.T) {
	b := newBox(t)
	slanted, normal := vec{2, 1, 0}.Normalize(), vec{1, 2, 4}.Normalize()
	within := vec{3, -1, 2}.Sub(normal.Mul(normal.Dot(vec{3, -1, 2}))).Normalize()
	head := b.field("v", "float2", []int{40, 5}, func(vec) []float64 { return slanted[:2] }) +
		b.field("round", "rgba32f", []int{6, 30}, func(p vec) []float64 { return is(-p[1], p[0], 5, 7) }) +
		b.field("deep", "double4", []int{3, 9, 5}, func(vec) []float64 { return is(3e-200, -1e-200, 2e-200, 7) })
	const step = 8 * 1.6 / 192
	straight := func(way vec) func(vec) vec { return func(vec) vec { return way.Mul(step) } }
	turning := func(p vec) vec { return mgl64.QuatRotate(step/p.Len(), vec{0, 0, 1}).Rotate(p).Sub(p) }
	layer := func(source string) string {
		return "type = 'lic'; color = '#808080'; grain = 3; source = '" + source + "'"
	}
	askew := pinhole{eye: vec{0.6, 0.5, 2}, fov: 40, w: 192, h: 192}
	cases := []struct {
		camera         pinhole
		layer          string
		middle, normal vec
		advance        func(vec) vec
	}{
		{zoomedOn(0, 0, 1.6), greyLIC + inSquare, vec{}, vec{0, 0, 1}, straight(slanted)},
		{askew, greyLIC + "; bounds = [[-1, -1, 0.3], [1, 1, 0.3]]", vec{0, 0, 0.3}, vec{0, 0, 1}, straight(slanted)},
		{zoomedOn(0, 0, 1.6), layer("round") + inSquare, vec{}, vec{0, 0, 1}, turning},
		{askew, layer("deep") + inCube + "; normal = [1, 2, 4]; at = -0.2", normal.Mul(-0.2), normal, straight(within)},
	}
	var views []view
	for _, c := range cases {
		views = append(views, see(c.camera, c.layer))
	}
	for i, s := range b.draw(head, "", views...) {
		c := cases[i]
		right := c.normal.Cross(vec{0, 1, 0}).Normalize()
		turnedBy := func(degrees float64) float64 {
			return correlation(func(u, v float64) (float64, float64) {
				p := c.middle.Add(right.Mul(0.6 * u)).Add(c.normal.Cross(right).Mul(0.6 * v))
				q := p.Add(mgl64.QuatRotate(mgl64.DegToRad(degrees), c.normal).Rotate(c.advance(p)))
				return s.green(c.camera.project(p)), s.green(c.camera.project(q))
			})
		}
		along, left, rightOf, across := turnedBy(0), turnedBy(4), turnedBy(-4), turnedBy(90)
		t.Logf("along %.2f, 4 degrees off %.2f and %.2f, across %.2f", along, left, rightOf, across)
		if !(along > 0.75 && along > max(left, rightOf) && math.Abs(across) < 0.2) {
			t.Errorf("%s: the streaks do not follow the flow", s.name)
		}
	}
}

func TestStreaksHaveOneWidthAndContrastAtAnyZoom(t *testing.T) {
	b := newBox(t)
	head := b.field("v", "float2", []int{4, 4}, func(vec) []float64 { return is(0, 1) })
	var views []view
	for _, height := range []float64{1.9, 1.6, 1.35, 1.13, 0.01, 1e-7} {
		views = append(views, see(zoomedOn(0.03, 0.04, height), greyLIC+inSquare))
	}
	shots := b.draw(head, "", append(views, see(views[0].camera, greyLIC+inSquare+"; contrast = 0.3"))...)
	usual := shots[0].deviation(0, 192)
	b.near("the deviation at half the contrast", shots[len(views)].deviation(0, 192)/usual, 0.5, 0.03)
	for _, s := range shots[:len(views)] {
		crossings := 0
		for x, y := range s.pixels {
			if x > 0 && (s.rgb(x, y)[1] > 128) != (s.rgb(x-1, y)[1] > 128) {
				crossings++
			}
		}
		// The nearest power of two is within half an octave.
		b.near(s.name+": the octaves from the grain to a streak's width", math.Log2(191*192/float64(crossings)/3), 0, 0.5)
		b.near(s.name+": the deviation", s.deviation(0, 192), usual, 0.1*usual)
	}
}

func TestStreaksStayOnTheFieldAsTheCameraMoves(t *testing.T) {
	b := newBox(t)
	head := b.field("v", "float2", []int{8, 8}, func(p vec) []float64 { return is(1, p[0]) })
	turned := func(x float64) pinhole { return pinhole{eye: vec{x, 0.4, 2}, fov: 40, w: 192, h: 192} }
	// The view's units have another origin in each of the close pair.
	cameras := []pinhole{turned(0.5), turned(0.6), zoomedOn(0.0077, 0, 0.002), zoomedOn(0.0079, 0, 0.00205)}
	var views []view
	for _, c := range cameras {
		views = append(views, see(c, greyLIC+inSquare))
	}
	shots := b.draw(head, "", views...)
	for i, size := range map[int]float64{0: 0.6, 2: 0.0007} {
		b.near("the correlation of two views", correlation(func(u, v float64) (float64, float64) {
			p := cameras[i].target.Add(vec{u, v, 0}.Mul(size))
			return shots[i].green(cameras[i].project(p)), shots[i+1].green(cameras[i+1].project(p))
		}), 1, 0.1)
	}
}

func TestStreaksAreTheSameInTilesAndSupersampledAndInAnyUnits(t *testing.T) {
	b := newBox(t)
	head := b.field("v", "float2", []int{8, 8}, func(p vec) []float64 { return is(1, p[0]) }) +
		b.field("tiny", "float2", []int{8, 8}, func(p vec) []float64 { return is(1e-33, 1e-33*p[0]) })
	const layer = greyLIC + "; bounds = [[0, 0], [8400, 16]]"
	const start = 1900 // The first seam is some 80 pixels further on.
	crop := paper(200, 16)
	crop.eye[0] += start
	crop.target[0] += start
	far := crop
	far.eye, far.target = crop.eye.Mul(1e25), crop.target.Mul(1e25)
	shots := b.draw(head, "", see(paper(8400, 16), layer), see(crop, layer),
		see(far, "type = 'lic'; source = 'tiny'; color = '#808080'; grain = 3; bounds = [[0, 0], [8400e25, 16e25]]"))
	shots[1].colors(2*rounding, func(x, y float64) (rgb, bool) { return shots[0].rgb(start+int(x), int(y)), true })
	shots[2].matches(shots[1], 2*rounding)
	fine := b.draw(head, "--supersample 2", see(crop, layer))[0]
	b.near("the correlation with the supersampled picture", correlation(func(u, v float64) (float64, float64) {
		return fine.green(100+100*u, 8+8*v), shots[1].green(100+100*u, 8+8*v)
	}), 1, 0.03)
}

func TestStreaksKeepTheirContrastUpToWallsAndLeaveStillPlacesPlain(t *testing.T) {
	b := newBox(t)
	// Cells are 8 pixels wide. From the left there is flow, a still wall, flow, NaN, and flow.
	head := b.cells("v", "float2", []int{24, 4}, func(c vec) []float64 {
		return is(map[int]float64{0: 1, 2: 1, 3: math.NaN(), 4: 1, 5: 1}[int(c[0])/4], 0)
	}) + b.field("deep", "float4", []int{3, 3, 3}, func(vec) []float64 { return is(1, 2, 4, 0) })
	const bounds = "; bounds = [[0, 0], [192, 600]]"
	shots := b.draw(head, "", see(paper(192, 600), greyLIC+bounds),
		see(paper(192, 600), "type = 'lic'; source = 'v'; contrast = 0; color = { map = 'grey', range = [0, 4] }"+bounds),
		see(zoomedOn(0, 0, 1), "type = 'lic'; source = 'deep'; color = '#808080'; normal = [1, 2, 4]"+inCube),
		see(zoomedOn(0, 0, 1), "type = 'lic'; source = 'deep'; color = '#808080'; normal = [1, 2, 4]; clip = { normal = 'x', at = 0 }"+inCube))
	isNaN := func(x float64) bool { return x > 92 && x < 132 }
	shots[0].colors(rounding, func(x, _ float64) (rgb, bool) { return rgb{128, 128, 128}, x > 36 && x < 60 || isNaN(x) })
	open := shots[0].deviation(150, 170)
	for _, x := range []int{0, 34, 60, 90, 132, 190} {
		b.near(fmt.Sprint("the deviation at x = ", x), shots[0].deviation(x, x+2), open, 0.15*open)
	}
	shots[1].colors(rounding, func(x, _ float64) (rgb, bool) {
		if isNaN(x) {
			return rgb{255, 0, 255}, true
		}
		return grey(min(max((36-x)/8, (x-60)/8, 0), 1) / 4), true
	})
	shots[2].filled(rgb{128, 128, 128})
	shots[3].colors(rounding, func(x, _ float64) (rgb, bool) { return grey(128.0 / 255 * math.Copysign(1, 96-x)), true })
}

func TestStreaksHaveTheirLengthAndTravelDownstream(t *testing.T) {
	b := newBox(t)
	head := b.field("v", "float2", []int{4, 4}, func(vec) []float64 { return is(-1, 0) })
	camera := zoomedOn(0, 0, 1.6)
	moving := b.series(head, 8, 8, see(camera, greyLIC+inSquare+"; travel = 'step'"))
	shifted := func(first, second shot, pixels float64) float64 {
		return correlation(func(u, v float64) (float64, float64) {
			return first.green(96+96*u, 96+96*v), second.green(96+96*u+pixels, 96+96*v)
		})
	}
	if down, up := shifted(moving[0], moving[1], -8), shifted(moving[0], moving[1], 8); !(down > 0.7 && up < 0) {
		t.Errorf("the later picture has a correlation of %.2f downstream, and %.2f upstream", down, up)
	}
	// The two octaves' lengths are within half an octave of the stated one. Streaks that are two lengths apart share next to no noise.
	shots := b.draw(head, "", see(camera, greyLIC+inSquare+"; length = 12"), see(camera, greyLIC+inSquare+"; length = 96"))
	if short, long := shifted(shots[0], shots[0], 24), shifted(shots[1], shots[1], 24); !(math.Abs(short) < 0.15 && long > 0.7) {
		t.Errorf("24 pixels on, short streaks have a correlation of %.2f, and long ones %.2f", short, long)
	}
}

func TestALICsErrorsSayWhereAndWhatToDo(t *testing.T) {
	b := newBox(t)
	const head = "buffers = { v = { type = 'float2', size = [4, 4] }, u = { type = 'float', size = [4, 4] } }"
	for keys, says := range map[string]string{
		"source = 'u'":               `^scene.toml:5: u is .*\n.*vectors`,
		"source = 'v'; normal = 'x'": `^scene.toml:6: normal places a slice.*\n.*Leave it out`,
		"source = 'v'; at = 1":       `^scene.toml:6: at places a slice`,
		"source = 'v'; grain = 0":    `^scene.toml:6: grain is 0\n.*from 0.25`,
		"source = 'v'; length = -3":  `^scene.toml:6: length is -3`,
		"source = 'v'; contrast = 2": `^scene.toml:6: contrast is 2\n.*from 0 to 1`,
	} {
		b.compose(head, see(fitted{4, 4}, "type = 'lic'; "+keys))
		b.Run("check", "scene.toml").Expect(t, 2, says)
	}
}
