package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// dropRelativeXDG takes relative paths out of the XDG variables, as their specification asks.
// Otherwise Go finds no folder at all, and drivers make their caches in the working folder.
// It must be called before any driver is loaded, since those read the environment without a lock.
func dropRelativeXDG() {
	isRelative := func(path string) bool { return !filepath.IsAbs(path) }
	// Neither changing nor removing a variable can fail with these names.
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"} {
		if isRelative(os.Getenv(name)) {
			_ = os.Unsetenv(name)
		}
	}
	for _, name := range []string{"XDG_CONFIG_DIRS", "XDG_DATA_DIRS"} {
		paths := slices.DeleteFunc(filepath.SplitList(os.Getenv(name)), isRelative)
		if len(paths) == 0 {
			_ = os.Unsetenv(name)
		} else {
			_ = os.Setenv(name, strings.Join(paths, string(filepath.ListSeparator)))
		}
	}
}
