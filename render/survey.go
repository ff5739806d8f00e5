package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/scene"
	"tandem/internal/scene/camera"
)

// surveyor draws the nearest surfaces into shared images, for the kernels of a lighting.
type surveyor struct {
	// These hold only depths: one for each shadow map, and one for the camera.
	maps    [scene.ShadowMaps]target
	picture target

	frame Frame // It is the light's, and is kept so that its variables need not be allocated.
}

// surveyorBytes returns the memory of the depths that a lighting needs for a tile of a picture.
func surveyorBytes(l *lighting, tile, picture [2]int) (bytes int64) {
	if l == nil {
		return 0
	}
	if l.survey != nil {
		bytes = 4 * int64(tile[0]) * int64(tile[1])
	}
	for i, m := range l.maps {
		if side := int64(camera.ShadowSide(i, float64(picture[0]), float64(picture[1]))); m.drawn != nil {
			bytes += 4 * side * side
		}
	}
	return bytes
}

func (s *surveyor) release() {
	for i := range s.maps {
		s.maps[i].release()
	}
	s.picture.release()
}

// drawShadowMaps draws OpenGL's casters as the light sees them.
func (r *Renderer) drawShadowMaps(l *lighting) {
	c, s := &r.canvas, &r.surveyor
	own := c.Frame
	defer c.lookThrough(own)
	for i, m := range l.maps {
		if m.drawn == nil || l.shadows.Value(own.Vars) == 0 {
			return
		}
		s.seeFromLight(own, own.Sun.Maps[i])
		c.lookThrough(&s.frame)
		r.survey(&s.maps[i], m.drawn, l.casters)
	}
}

// seeFromLight makes the frame of a shadow map. Lengths in pixels keep the size that they have at the camera's target.
func (s *surveyor) seeFromLight(own *Frame, m camera.ShadowMap) {
	vars := s.frame.Vars[:0]
	vars = append(vars, own.Vars...)
	vars[scene.ScaleSlot] *= m.Scale
	// These are for the user's own shaders.
	matrix, lens := m.Pose.Matrix(), m.Pose.PictureLens()
	copy(vars[scene.CameraSlot:], matrix[:])
	copy(vars[scene.PictureLensSlot:], lens[:])
	vars[scene.WindowSlot], vars[scene.WindowSlot+1] = float64(m.Side), float64(m.Side)
	size := [2]int{m.Side, m.Side}
	s.frame = *own
	s.frame.Vars, s.frame.Pose = vars, m.Pose
	s.frame.Size, s.frame.Picture, s.frame.Corner = size, size, [2]int{}
}

// survey draws the nearest surface of parts into an image, and leaves its depth in a target.
func (r *Renderer) survey(depths *target, image *scene.Buffer, parts []part) {
	c := &r.canvas
	if depths.size != c.Size {
		depths.release()
		*depths = newTarget(c.Size, 1, true)
	}
	depths.bindWith(c.Objects[image.Index])
	defer depths.detach(1)
	gl.DepthMask(true)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	r.drawAll(parts, surveying)
}
