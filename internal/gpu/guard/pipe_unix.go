//go:build !windows

package guard

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const tempDirVariable = "TMPDIR"

// passPipe has the child inherit the pipe, and gives the name under which inheritedPipe finds it.
func passPipe(cmd *exec.Cmd, pipe *os.File) (string, error) {
	cmd.ExtraFiles = []*os.File{pipe}
	return "3", nil
}

// inheritedPipe opens what passPipe passed, and keeps it from this process's own children.
func inheritedPipe(name string) (*os.File, error) {
	descriptor, err := strconv.Atoi(name)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(descriptor)
	return os.NewFile(uintptr(descriptor), "records"), nil
}

func isBrokenPipe(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET)
}

func hideStdin() {}
