package guard

import "syscall"

// hideStdin leaves the supervisor's pipe to os.Stdin alone. A DLL's C runtime asks about the
// standard input as it loads, and Windows holds that question until a pending read has ended.
func hideStdin() {
	handle := syscall.STD_INPUT_HANDLE
	_, _, _ = syscall.NewLazyDLL("kernel32.dll").NewProc("SetStdHandle").Call(uintptr(handle), 0) // no worse off if it fails
}
