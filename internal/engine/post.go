package engine

import (
	"image"

	"tandem/internal/plan"
)

// post returns the view's post layer. It is nil if there is none, or nothing is drawn.
func (v *View) post() *plan.Post {
	if v.renderer == nil {
		return nil
	}
	return v.session.Plan.PostOf(v.Plan)
}

// postProcess has the post layer's kernels make the picture of the last frame. Without such a layer,
// the frame is the picture.
func (v *View) postProcess() error {
	post := v.post()
	if post == nil {
		if v.renderer != nil {
			v.renderer.ForgetPost()
		}
		return nil
	}
	corner, size := v.frame.Corner, v.frame.Size
	if err := v.fillPost(post, image.Rect(corner[0], corner[1], corner[0]+size[0], corner[1]+size[1])); err != nil {
		return err
	}
	if err := v.derivePost(post); err != nil {
		return err
	}
	return v.inGL(func() error { return v.renderer.ShowPost(post) })
}

// fillPost has OpenGL put a part of the last frame into the post layer's images.
func (v *View) fillPost(post *plan.Post, part image.Rectangle) error {
	s := v.session
	for _, b := range post.Filled() {
		mem, _ := s.Sim.Memory(v.state, b)
		v.frame.Objects[b.Index] = s.link.Object(mem)
	}
	return v.inGL(func() error { return v.renderer.FillPost(post, part) })
}

// derivePost acquires the images that OpenGL has filled, and runs the passes that make the picture.
func (v *View) derivePost(post *plan.Post) error {
	s := v.session
	return v.With(func() error {
		if err := v.collect(post.Filled()); err != nil {
			return err
		}
		s.Sim.FrameDrawn(v.state, post)
		if err := s.Sim.Refresh(v.state, post.Picture); err != nil {
			return err
		}
		picture, err := s.link.Publish(s.Sim.Memory(v.state, post.Picture))
		v.frame.Objects[post.Picture.Index] = picture
		return err
	})
}

// showPostTile has the renderer show the present tile of the post layer's picture, without drawing the layers again.
func (v *View) showPostTile(post *plan.Post) error {
	if err := v.With(v.aim); err != nil { // Axes and rulers are placed through the tile's camera.
		return err
	}
	return v.inGL(func() error { return v.renderer.ShowPost(post) })
}
