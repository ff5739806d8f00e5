package window

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/engine"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui/panel"
)

// cameraMoved reports whether Save has a camera to write.
func (w *window) cameraMoved() bool {
	return slices.ContainsFunc(w.content.Views, func(v *engine.View) bool { return v.Camera.Moved() })
}

// cameraEdits state the cameras of the window's views as the user has left them.
func (w *window) cameraEdits() (edits []tomldoc.Edit) {
	for _, view := range w.content.Views {
		if view.Camera.Moved() {
			edits = append(edits, cameraEditsOf(view)...)
		}
	}
	return edits
}

func cameraEditsOf(view *engine.View) (edits []tomldoc.Edit) {
	pose := view.Aim()
	eye, target, fov := pose.Stated(view.Width())
	// There are enough digits to place it to a thousandth of what it sees.
	digits := 4
	reach := max(eye.Len(), target.Len())
	for reach > pose.Half && digits < 15 {
		reach /= 10
		digits++
	}
	values := [][2]string{{"eye", panel.List(eye[:], digits, false)}, {"target", panel.List(target[:], digits, false)}, {"fov", panel.List([]float64{fov}, 5, false)}}
	if pose.Up != (mgl64.Vec3{0, 1, 0}) {
		values = append(values, [2]string{"up", panel.List(pose.Up[:], 5, false)})
	}
	if pose.Orthographic {
		values = append(values, [2]string{"projection", `"orthographic"`})
	}
	for _, v := range values {
		edits = append(edits, tomldoc.Edit{Path: append(slices.Clone(view.Plan.CameraPath), v[0]), Value: v[1]})
	}
	return edits
}
