package engine

// Draw is a frame of each view in turn. The steps, which may be nil, are run in the first one's.
//
// Each view is drawn before the next one's kernels run, since a buffer that views have in common may
// be derived from the camera.
func (w *Window) Draw(steps func() error) error {
	for _, v := range w.Views {
		if err := v.draw(steps); err != nil {
			return err
		}
		v.Camera.Pointer.EndFrame()
		steps = nil
	}
	return nil
}

// draw makes a frame of the view. The steps may be nil.
func (v *View) draw(steps func() error) error {
	return v.countTraffic(func() error { return v.drawPicture(steps) })
}

// drawPicture draws the layers, and leaves the renderer with the picture that is to be shown.
func (v *View) drawPicture(steps func() error) error {
	v.setPointer()
	if err := v.drawLayers(steps); err != nil {
		return err
	}
	return v.postProcess()
}

// countTraffic adds the bytes that some of a frame's work moves through the host to those of the window.
func (v *View) countTraffic(work func() error) error {
	before := v.session.context.HostBytes()
	defer func() { v.window.hostBytes += v.session.context.HostBytes() - before }()
	return work()
}
