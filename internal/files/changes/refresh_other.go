//go:build !linux

package changes

// refresh does nothing, so a network drive shows a change when its cache expires.
func refresh(string) {}
