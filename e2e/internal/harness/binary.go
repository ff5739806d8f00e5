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

// Main sets these before the first test starts. program is the binary under test, and moduleRoot
// is the folder of its sources, or empty if the binary was built elsewhere.
var program, moduleRoot string

// Main builds tandem, with the race detector if the tests have it, runs the tests and exits.
func Main(m *testing.M) {
	os.Exit(runTests(m, "tandem", os.Getenv("TANDEM_TEST_BINARY"), raceEnabled))
}

// runTests runs the tests against the prebuilt binary or, if that is empty, a fresh build of pkg.
func runTests(m *testing.M, pkg, prebuilt string, race bool) (exitCode int) {
	fail := func(err error) int {
		fmt.Fprintln(os.Stderr, "harness:", err)
		return 1
	}
	dir, err := os.MkdirTemp("", "tandem-binary-")
	if err != nil {
		return fail(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	program, err = filepath.Abs(cmp.Or(prebuilt, filepath.Join(dir, "tandem")))
	if err != nil {
		return fail(err)
	}
	if prebuilt == "" {
		if err := build(pkg, race); err != nil {
			return fail(err)
		}
	}
	return m.Run()
}

// build compiles pkg into program, and sets moduleRoot.
func build(pkg string, race bool) error {
	out, err := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", program, pkg).CombinedOutput()
	if err != nil {
		return fmt.Errorf("building %s: %w\n%s", pkg, err, out)
	}
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("finding go.mod: %w", err)
	}
	moduleRoot = filepath.Dir(strings.TrimSpace(string(goMod)))
	return nil
}

// dependOnSources keeps go test from replaying a cached pass after the binary has changed.
// go test cannot see what the build read, but it does watch the folders that a running test lists.
var dependOnSources = sync.OnceFunc(func() {
	// It also watches the variables that a test reads. A replayed pass would give scripts/check-shaders no shaders.
	_ = os.Getenv("MESA_SHADER_CAPTURE_PATH")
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
