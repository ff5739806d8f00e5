//go:build !linux || wayland

package display

// Only X11 reports a broken connection. On Wayland, GLFW asks every window to close.

func reportLoss() {}

func surviveLoss() {}
