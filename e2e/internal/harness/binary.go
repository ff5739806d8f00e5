//go:build linux

package harness

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Set before the first test starts.
var program, moduleRoot string

// Main builds tandem, with the race detector if the tests have it, runs the tests and exits.
func Main(m *testing.M) {
	os.Exit(runTests(m, "tandem", os.Getenv("TANDEM_TEST_BINARY"), raceEnabled))
}

func runTests(m *testing.M, pkg, prebuilt string, race bool) int {
	dir, err := os.MkdirTemp("", "tandem-binary-")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		program, err = filepath.Abs(cmp.Or(prebuilt, filepath.Join(dir, "tandem")))
	}
	if err == nil && prebuilt == "" {
		err = build(pkg, race)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "harness:", err)
		return 1
	}
	return m.Run()
}

func build(pkg string, race bool) error {
	out, err := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", program, pkg).CombinedOutput()
	if err != nil {
		return fmt.Errorf("building %s: %w\n%s", pkg, err, out)
	}
	out, err = exec.Command("go", "env", "GOMOD").Output()
	moduleRoot = filepath.Dir(strings.TrimSpace(string(out)))
	return err
}

// dependOnSources keeps go test from replaying a cached pass after the binary has changed.
// It cannot see what the build read, but it does watch the folders that a running test lists.
var dependOnSources = sync.OnceFunc(func() {
	if moduleRoot == "" {
		_, _ = os.Stat(program)
		return
	}
	_ = filepath.WalkDir(moduleRoot, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != moduleRoot && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
})
