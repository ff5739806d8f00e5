//go:build linux && !wayland

package display

// #cgo LDFLAGS: -lX11
// void tandem_report_display_loss(void);
// void tandem_survive_display_loss(void *display);
import "C"

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// reportLoss is called before the connection is made, since it may break at once.
func reportLoss() { C.tandem_report_display_loss() }

// surviveLoss is called when GLFW has made the connection.
func surviveLoss() { C.tandem_survive_display_loss(unsafe.Pointer(glfw.GetX11Display())) }

//export tandemDisplayLost
func tandemDisplayLost(name *C.char) { connection.lose(C.GoString(name)) }
