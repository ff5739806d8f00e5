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

// Vendors is the loader's list of drivers, less those that crash.
type Vendors struct {
	Broken []string // each with how it fails
	Env    []string // has the loader use the rest; nil unless some are broken and some are not

	dir string
}

// TryVendors tries each installed driver alone. Unless it fails, the result must be closed.
func (t Trials) TryVendors(ctx context.Context) (v Vendors, err error) {
	const variable = "OCL_ICD_VENDORS"
	files, _ := filepath.Glob(filepath.Join(cmp.Or(os.Getenv(variable), "/etc/OpenCL/vendors"), "*.icd")) // a bad pattern finds none
	dir, err := os.MkdirTemp("", "tandem-vendors-")
	if err != nil {
		return v, err
	}
	v.dir = dir
	defer func() {
		if err != nil {
			v.Close()
		}
	}()
	good := filepath.Join(dir, "good")
	if err := os.Mkdir(good, 0o700); err != nil {
		return v, err
	}
	t.Env = append(slices.Clone(t.Env), variable+"="+dir)
	sound := false
	for _, file := range files {
		entry, err := os.ReadFile(file)
		if err != nil {
			continue // nor can the loader read it
		}
		alone := filepath.Join(dir, filepath.Base(file))
		if err := os.WriteFile(alone, entry, 0o600); err != nil {
			return v, err
		}
		if a := t.ask(ctx, request{List: true}); a.crash != nil {
			v.Broken = append(v.Broken, fmt.Sprintf("%s (%s): %s", file, strings.TrimSpace(string(entry)), a.Failure))
			err = os.Remove(alone)
		} else {
			sound, err = true, os.Rename(alone, filepath.Join(good, filepath.Base(file)))
		}
		if err != nil {
			return v, err
		}
	}
	if sound && v.Broken != nil {
		v.Env = []string{variable + "=" + good}
	}
	return v, nil
}

// Close removes the list.
func (v Vendors) Close() {
	if v.dir != "" {
		_ = os.RemoveAll(v.dir) // a stray temporary folder is no reason to fail
	}
}
