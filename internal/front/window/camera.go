package window

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui/panel"
)

// cameraEdits state the window's camera as the user has left it.
func (w *window) cameraEdits() (edits []tomldoc.Edit) {
	if !w.view.Camera.Moved() {
		return nil
	}
	pose := w.view.Aim()
	eye, target, fov := pose.Stated(w.surface.width())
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
		edits = append(edits, tomldoc.Edit{Path: append(slices.Clone(w.view.Window.CameraPath), v[0]), Value: v[1]})
	}
	return edits
}
