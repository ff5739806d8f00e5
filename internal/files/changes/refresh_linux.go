package changes

import "golang.org/x/sys/unix"

// refresh has a network drive ask its server about a file. Otherwise NFS answers from its cache for up to a minute.
func refresh(path string) {
	const wanted = unix.STATX_INO | unix.STATX_SIZE | unix.STATX_MTIME
	_ = unix.Statx(unix.AT_FDCWD, path, unix.AT_STATX_FORCE_SYNC, wanted, &unix.Statx_t{}) // At worst the cache answers.
}
