//go:build linux

package desktop

import (
	"fmt"
	"testing"
)

// writeFrame writes a grid of 2 x 2 whose array heat is its number, and whose array salt is 100 more.
func (u *user) writeFrame(number int) string {
	return u.Write(fmt.Sprintf("sea_%d.vtk", number), fmt.Sprintf(`# vtk DataFile Version 3.0
sea
ASCII
DATASET STRUCTURED_POINTS
DIMENSIONS 2 2 1
POINT_DATA 4
SCALARS heat float
LOOKUP_TABLE default
%[1]d %[1]d %[1]d %[1]d
SCALARS salt float
LOOKUP_TABLE default
%[2]d %[2]d %[2]d %[2]d
`, number, 100+number))
}

func TestASeriesPlaysOnTheTimeline(t *testing.T) {
	u := newUser(t)
	var paths []string
	for number := range 6 {
		paths = append(paths, u.writeFrame(number))
	}
	u.open("sea_0.vtk", "view", "sea_0.vtk")
	u.Drop(paths...)
	u.awaitStep(5)
	u.AwaitValue("Timeline", "0 to 5")
	u.goTo(2)
	u.Press("Data tab")
	u.AwaitValue("Row 1, 1", "2")

	u.Press("Scene tab", "Array", "salt")
	u.AwaitValue("Array", "salt")
	u.awaitStep(2)
	u.Press("Data tab")
	u.AwaitValue("Row 1, 1", "102")
	u.Key("ctrl+z")
	u.AwaitValue("Row 1, 1", "2")
	u.Key("ctrl+shift+z")
	u.AwaitValue("Row 1, 1", "102")

	// A simulation adds a frame, and the window stays where it is.
	u.writeFrame(6)
	u.writeFrame(5)
	u.AwaitValue("Timeline", "0 to 6")
	u.awaitStep(2)
	u.Key("Right")
	u.AwaitValue("Row 1, 1", "103")
	u.goTo(6)
	u.AwaitValue("Row 1, 1", "106")
	u.quit()
}
