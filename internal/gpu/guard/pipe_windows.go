package guard

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

const tempDirVariable = "TMP"

// passPipe has the child inherit the pipe, and gives the name under which inheritedPipe finds it.
// An inherited handle has the same value in the child.
func passPipe(cmd *exec.Cmd, pipe *os.File) (string, error) {
	handle := syscall.Handle(pipe.Fd())
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{handle}}
	return fmt.Sprint(uint64(handle)), syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
}

// inheritedPipe opens what passPipe passed, and keeps it from this process's own children.
func inheritedPipe(name string) (*os.File, error) {
	handle, err := strconv.ParseUint(name, 10, 64)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(syscall.Handle(handle))
	return os.NewFile(uintptr(handle), "records"), nil
}

func isBrokenPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}

// hideStdin leaves the supervisor's pipe to os.Stdin alone. A DLL's C runtime asks about the
// standard input as it loads, and Windows holds that question until a pending read has ended.
func hideStdin() {
	_ = windows.SetStdHandle(windows.STD_INPUT_HANDLE, 0) // The worker is no worse off if this fails.
}
