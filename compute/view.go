package compute

import (
	"slices"

	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// View is what one view has for itself: its size, its camera, and its
// window-sized buffers.
type View struct {
	plan    *plan.Plan
	planned *plan.View
	stores  []*store
	vars    [scene.ViewSlots]float64

	// version changes whenever any of vars does, and pictureVersion unless that belongs to the tile.
	version, pictureVersion uint64
	// frames counts the frames that OpenGL has put into the images of a post layer.
	frames uint64
}

// NewView adds a view. Call Resize before any other use of it.
func (s *Simulation) NewView(planned *plan.View) *View {
	return &View{plan: s.plan, planned: planned, stores: make([]*store, len(s.plan.Buffers))}
}

// ReleaseView frees the view's buffers. Call it outside an acquire.
func (s *Simulation) ReleaseView(v *View) {
	for i, st := range v.stores {
		s.free(st)
		v.stores[i] = nil
	}
}

// AppendMemory appends the memory objects of the view's buffers.
func (v *View) AppendMemory(to []*cl.Mem) []*cl.Mem {
	for _, st := range v.stores {
		if st != nil {
			to = append(to, st.mem)
		}
	}
	return to
}

// Resize sets the size of the view's picture and of its tiles, in device pixels, and resizes its
// buffers to match. The page is the picture's size in pixels of the given scale.
// Call it outside an acquire.
func (s *Simulation) Resize(v *View, size, tile [2]int, scale float64, page [2]float64) error {
	v.set(scene.WindowSlot, float64(size[0]), float64(size[1]))
	v.setForTile(scene.TileSlot, float64(tile[0]), float64(tile[1]))
	v.set(scene.ScaleSlot, scale)
	v.set(scene.PictureSlot, page[:]...)
	s.use(v)
	for _, b := range s.plan.Buffers {
		if !b.PerView() || !v.planned.Has(b) {
			continue
		}
		shape, err := b.Shape(s.Vars)
		if err != nil {
			return err
		}
		old := v.stores[b.Index]
		if old != nil && old.shape == shape {
			continue
		}
		s.free(old)
		v.stores[b.Index], err = s.allocate(b)
		if err != nil {
			return err
		}
	}
	return nil
}

// SetPictureCamera sets the camera of the whole picture, which the scene's own code sees: as a
// view-projection matrix, and as the lens that kernels/tandem/camera.h reads.
func (v *View) SetPictureCamera(matrix, lens [16]float64) {
	v.set(scene.CameraSlot, matrix[:]...)
	v.set(scene.PictureLensSlot, lens[:]...)
}

// SetCorner sets where the tile lies in the picture.
func (v *View) SetCorner(corner [2]int) {
	v.setForTile(scene.CornerSlot, float64(corner[0]), float64(corner[1]))
}

// SetCamera sets the tile's view-projection matrix, in column-major order, and the same camera as
// the lens that Tandem's own kernels take. The layout of a lens is in kernels/engine/view.h.
func (v *View) SetCamera(matrix, lens [16]float64) {
	v.setForTile(scene.TileCameraSlot, matrix[:]...)
	v.setForTile(scene.LensSlot, lens[:]...)
}

// SetCursor sets the position to pick at, from -1 to 1 along each axis of the view.
func (v *View) SetCursor(at [2]float64) { v.set(scene.CursorSlot, at[:]...) }

// SetPointer sets what a Shadertoy shader reads as iMouse.
func (v *View) SetPointer(mouse [4]float64) { v.set(scene.PointerSlot, mouse[:]...) }

func (v *View) set(slot int, values ...float64) {
	before := v.version
	v.setForTile(slot, values...)
	if v.version != before {
		v.pictureVersion++
	}
}

// setForTile sets a variable that leaves what was derived for the whole picture up to date.
func (v *View) setForTile(slot int, values ...float64) {
	own := v.vars[slot-scene.WindowSlot:][:len(values)]
	if !slices.Equal(own, values) {
		copy(own, values)
		v.version++
	}
}

// VarsIn returns Vars as the view sees them. They stay so until another view is used.
func (s *Simulation) VarsIn(v *View) formula.Vars {
	s.use(v)
	return s.Vars
}

// use makes the view's buffers and variables the current ones.
func (s *Simulation) use(v *View) {
	s.view = v
	current := (*[len(v.vars)]float64)(s.Vars[scene.WindowSlot:])
	if *current != v.vars {
		*current = v.vars
		s.plan.Update(s.Vars)
	}
}
