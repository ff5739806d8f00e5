//go:build !linux

package display

// headless has nothing to offer beyond a hidden window, whose failure it passes on.
func headless(windowFailure error) (*Info, func(), error) { return nil, nil, windowFailure }
