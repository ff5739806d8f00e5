//go:build linux

package layers

import (
	"math"
	"testing"
)

// moved is a camera with more keys.
type moved struct {
	pinhole
	keys string
}

func (m moved) toml() string { return m.pinhole.toml() + ", " + m.keys }

// seenBy holds a series of pictures of two discs to where each frame's camera puts them.
func seenBy(b box, camera moved, frames []pinhole) {
	b.t.Helper()
	points := []vec{{1, 0.8, 0.2}, {-0.3, -0.7, -0.6}}
	for i, s := range b.series(b.positions("p", points...), 10*(len(frames)-1), 10, see(camera, "type = 'points'; position = 'p'; size = 6")) {
		for _, p := range points {
			x, y := frames[i].project(p)
			_, gotX, gotY := s.weigh(int(x)-5, int(y)-5, int(x)+6, int(y)+6)
			b.near(s.name+": a disc's distance from its place", math.Hypot(gotX-x, gotY-y), 0, 0.05)
		}
	}
}

func TestATurntableGoesRoundOnceInItsSteps(t *testing.T) {
	var frames []pinhole
	for i := range 6 {
		c := oblique
		sin, cos := math.Sincos(float64(i) * 2 * math.Pi / 5)
		c.eye = vec{cos*c.eye[0] + sin*c.eye[2], c.eye[1], cos*c.eye[2] - sin*c.eye[0]}
		frames = append(frames, c)
	}
	seenBy(newBox(t), moved{oblique, "turntable = 50"}, frames)
}

func TestKeyframesAreMetAndHeld(t *testing.T) {
	first, middle, last := oblique, oblique, oblique
	middle.eye, middle.target, middle.fov = vec{-0.75, 1, 5.5}, vec{0.25, 0, 0}, 35
	last.eye, last.target, last.fov = vec{-3, 0, 6}, vec{0.5, 0, 0}, 30
	keys := "keyframes = [{ step = 10, eye = [1.5, 2, 5], target = [0, 0, 0], fov = 40 }, { step = 30, eye = [-3, 0, 6], target = [0.5, 0, 0], fov = 30 }]"
	seenBy(newBox(t), moved{oblique, keys}, []pinhole{first, first, middle, last, last})
}

func TestAFittedCameraLeavesRoomForSpheres(t *testing.T) {
	b := newBox(t)
	head := b.positions("p", vec{0, 0, 0}, vec{1, 0.2, 0.1}) + "buffers.r = { type = 'float', values = [1.5, 1] }"
	const layer = "type = 'spheres'; position = 'p'; color = '#ff0000'; radius = "
	for _, s := range b.draw(head, "", see(fitted{64, 64}, layer+"3"), see(fitted{64, 64}, layer+"{ by = 'r', scale = 2 }")) {
		s.colors(0, func(x, y float64) (rgb, bool) { return rgb{}, max(math.Abs(x-32), math.Abs(y-32)) > 31 })
		if s.hue(32, 24) != red || s.hue(32, 40) != red {
			t.Errorf("%s is too small", s.name)
		}
	}
}
