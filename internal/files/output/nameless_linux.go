package output

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// createNameless gives nil where the file system has no such files, or there is no /proc to reach them by.
func createNameless(dir string) *os.File {
	fd, err := unix.Open(dir, unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o666)
	if err != nil {
		return nil
	}
	f := os.NewFile(uintptr(fd), fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd))
	own, _ := f.Stat()
	if reached, err := os.Stat(f.Name()); err != nil || !os.SameFile(own, reached) {
		_ = f.Close()
		return nil
	}
	return f
}

func giveName(f *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, f.Name(), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}
