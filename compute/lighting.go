package compute

import "tandem/internal/scene"

// SetLighting sets the view's variables from scene.DeepSlot on. They are the same for all tiles of a picture.
func (v *View) SetLighting(slots []float64) { v.set(scene.DeepSlot, slots...) }
