package guard

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// ignoredAtStart is false, because Windows does not deliver Ctrl-C to a process that was started ignoring it.
func ignoredAtStart(syscall.Signal) bool { return false }

func dieOfCtrlC() { os.Exit(int(windows.STATUS_CONTROL_C_EXIT)) }
