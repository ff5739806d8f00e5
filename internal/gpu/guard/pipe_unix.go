//go:build !windows

package guard

func hideStdin() {}
