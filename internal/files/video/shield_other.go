//go:build !linux

package video

import "os/exec"

// startShielded relies on ffmpeg's own process group, which the terminal's signals do not reach.
func startShielded(cmd *exec.Cmd) error { return cmd.Start() }
