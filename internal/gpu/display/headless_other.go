//go:build !linux

package display

// headless passes on the hidden window's failure, because only Linux has contexts without a display.
func headless(windowFailure error) (*Info, func(), error) { return nil, nil, windowFailure }
