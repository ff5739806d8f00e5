//go:build linux

package standin

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

// The C sources are embedded, so that go test sees a change to them and any package's tests find them.
//
//go:embed testdata/library testdata/icd
var sources embed.FS

var (
	sharedObject = []string{"-shared", "-fPIC", "-Wl,-Bsymbolic,--no-undefined"}

	library = sync.OnceValues(func() (string, error) {
		return compile(sources, "testdata/library", "libstandin.so", slices.Concat(sharedObject, []string{"-fvisibility=hidden", "-lGL", "-lEGL", "-ldl", "-pthread"}))
	})
	brokenDriver = sync.OnceValues(func() (string, error) { return compile(sources, "testdata/icd", "libbroken.so", sharedObject) })
)

// Build gives the path of the stand-in library, for TANDEM_OPENCL_LIBRARY.
func Build(t testing.TB) string {
	t.Helper()
	path, err := library()
	check(t, err)
	return path
}

// BrokenICD gives a folder for OCL_ICD_VENDORS. Beside pocl.icd it holds broken.icd,
// whose driver segfaults when the system's loader lists platforms.
func BrokenICD(t testing.TB) string {
	t.Helper()
	driver, err := brokenDriver()
	check(t, err)
	pocl, err := os.ReadFile("/etc/OpenCL/vendors/pocl.icd")
	check(t, err)
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "pocl.icd"), pocl, 0o644))
	check(t, os.WriteFile(filepath.Join(dir, "broken.icd"), []byte(driver+"\n"), 0o644))
	return dir
}

// compile builds the C files of a folder. The result outlives every test, so it goes in the
// user's cache under a hash of its inputs, where other test binaries find it too.
func compile(files fs.FS, folder, name string, flags []string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	paths, _ := fs.Glob(files, folder+"/*") // The pattern is valid.
	args := []string{"-std=gnu11", "-g", "-O1", "-Wall", "-o", name}
	hash := sha256.New()
	for _, path := range paths {
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return "", err
		}
		hash.Write(text)
		if filepath.Ext(path) == ".c" {
			args = append(args, path)
		}
	}
	args = append(args, flags...)
	fmt.Fprint(hash, args)
	result := filepath.Join(cache, "tandem-tests", "standin", fmt.Sprintf("%.8x", hash.Sum(nil)), name)
	if _, err := os.Stat(result); err == nil {
		return result, nil
	}
	return result, gcc(files, args, result)
}

// gcc builds in a temporary folder and then renames the result, because another test binary may be building it too.
func gcc(files fs.FS, args []string, result string) error {
	dir, name := filepath.Split(result)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(dir, "")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	if err := os.CopyFS(work, files); err != nil {
		return err
	}
	cmd := exec.Command("gcc", args...)
	cmd.Dir = work
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("compiling %s (scripts/setup test installs what that needs): %w\n%s", name, err, out)
	}
	return os.Rename(filepath.Join(work, name), result)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
