package compute

import "tandem/internal/scene"

// View is what one window or picture has for itself: its size, its camera, and its
// window-sized buffers.
type View struct {
	window  *scene.Window
	stores  []*store
	vars    [scene.ScaleSlot + 1 - scene.WindowSlot]float64
	version uint64 // changes with vars
}

// NewView adds a view. It needs a Resize before any other use.
func (s *Simulation) NewView(window *scene.Window) *View {
	return &View{window: window, stores: make([]*store, len(s.scene.Buffers))}
}

// ReleaseView frees the view's buffers. Call it outside an acquire.
func (s *Simulation) ReleaseView(v *View) {
	for i, st := range v.stores {
		s.free(st)
		v.stores[i] = nil
	}
}

// Resize gives the view its size in pixels, and its buffers theirs. Call it outside an acquire.
func (s *Simulation) Resize(v *View, size [2]int, scale float64) error {
	v.vars[0], v.vars[1], v.vars[len(v.vars)-1] = float64(size[0]), float64(size[1]), scale
	v.version++
	s.use(v)
	for _, b := range s.scene.Buffers {
		if !b.PerView() || !v.window.Has(b) {
			continue
		}
		shape, err := b.Shape(s.Vars)
		if old := v.stores[b.Index]; err == nil && (old == nil || old.shape != shape) {
			s.free(old)
			v.stores[b.Index], err = s.allocate(b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// SetCamera gives the view its view-projection matrix, column by column.
func (v *View) SetCamera(matrix [16]float64) {
	if own := (*[16]float64)(v.vars[scene.CameraSlot-scene.WindowSlot:]); *own != matrix {
		*own = matrix
		v.version++
	}
}

// use makes the view's buffers and variables the current ones.
func (s *Simulation) use(v *View) {
	s.view = v
	if own := (*[len(v.vars)]float64)(s.Vars[scene.WindowSlot:]); *own != v.vars {
		*own = v.vars
		s.scene.Update(s.Vars)
	}
}
