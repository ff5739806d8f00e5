package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/gpu/guard"
)

// WhileListing reports whether a crash came while the platforms were being listed. The loader
// starts every installed driver then, so one that is broken takes the good ones with it.
func WhileListing(crash *guard.Crash) bool {
	return crash != nil && slices.ContainsFunc(crash.Places, func(p guard.Place) bool {
		return slices.Contains([]string{"clGetPlatformIDs", "clGetPlatformInfo", "clGetDeviceIDs", "clGetDeviceInfo"}, p.Call)
	})
}

// Vendors is the loader's list of drivers, without those that crash.
type Vendors struct {
	Broken []string // Each entry names a driver, and says how it fails.
	Env    []string // This has the loader use the other drivers. It is nil unless some are broken and some are not.

	dir string // This temporary folder holds the list.
}

// vendorsVariable names the folder in which the loader looks for the drivers' .icd files.
const vendorsVariable = "OCL_ICD_VENDORS"

// TryVendors tries each installed driver alone. Unless it fails, the result must be closed.
func (t Trials) TryVendors(ctx context.Context) (Vendors, error) {
	dir, err := os.MkdirTemp("", "tandem-vendors-")
	if err != nil {
		return Vendors{}, guard.TempDirError(err)
	}
	v := Vendors{dir: dir}
	if err := v.tryEach(ctx, t); err != nil {
		v.Close()
		return Vendors{}, guard.TempDirError(err)
	}
	return v, nil
}

// tryEach puts one .icd file at a time in a folder for the loader, and gathers the good ones in another.
func (v *Vendors) tryEach(ctx context.Context, t Trials) error {
	installed := cmp.Or(os.Getenv(vendorsVariable), "/etc/OpenCL/vendors")
	files, _ := filepath.Glob(filepath.Join(installed, "*.icd")) // A bad pattern finds no files.
	goodDir := filepath.Join(v.dir, "good")
	if err := os.Mkdir(goodDir, 0o700); err != nil {
		return err
	}
	t.Env = append(slices.Clone(t.Env), vendorsVariable+"="+v.dir)
	anyGood := false
	for _, file := range files {
		entry, err := os.ReadFile(file)
		if err != nil {
			continue // The loader cannot read it either.
		}
		alone := filepath.Join(v.dir, filepath.Base(file))
		if err := os.WriteFile(alone, entry, 0o600); err != nil {
			return err
		}
		if a := t.ask(ctx, request{List: true}); a.crash != nil {
			v.Broken = append(v.Broken, fmt.Sprintf("%s (%s): %s", file, strings.TrimSpace(string(entry)), a.Failure))
			err = os.Remove(alone)
		} else {
			anyGood = true
			err = os.Rename(alone, filepath.Join(goodDir, filepath.Base(file)))
		}
		if err != nil {
			return err
		}
	}
	if anyGood && v.Broken != nil {
		v.Env = []string{vendorsVariable + "=" + goodDir}
	}
	return nil
}

// Close removes the list.
func (v Vendors) Close() {
	if v.dir != "" {
		_ = os.RemoveAll(v.dir) // A stray temporary folder is no reason to fail.
	}
}
