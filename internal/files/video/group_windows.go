package video

import "syscall"

// ownGroup keeps the console's Ctrl-C from ffmpeg, which is to finish the file.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
