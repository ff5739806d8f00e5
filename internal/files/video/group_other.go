//go:build !windows

package video

import "syscall"

// ownGroup keeps the terminal's Ctrl-C from ffmpeg, which is to finish the file.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
