package video

import (
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

// startShielded starts ffmpeg so that the signals that stop a run do not reach it. Slurm and
// systemd send them to every process of a job, and ffmpeg would drop the frames that it has not
// read. It ends when its input does, also after Tandem has been killed.
//
// The signals are blocked and not ignored, since ffmpeg installs handlers of its own. A child
// inherits the mask of the thread that starts it.
func startShielded(cmd *exec.Cmd) error {
	var stops, before unix.Sigset_t
	for _, signal := range []unix.Signal{unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM} {
		stops.Val[0] |= 1 << (signal - 1)
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.PthreadSigmask(unix.SIG_BLOCK, &stops, &before); err != nil {
		return err
	}
	defer func() { _ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) }() // It has just worked.
	return cmd.Start()
}
