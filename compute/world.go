package compute

import (
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// SetWorld sets the units in which Tandem's own kernels draw the view. What SetCamera sets is in them.
func (v *View) SetWorld(world plan.World) {
	slots := world.Slots()
	v.set(scene.WorldSlot, slots[:]...)
}
