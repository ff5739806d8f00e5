package driver

import (
	"os"
	"slices"
	"strings"

	"tandem/internal/gpu/cl"
)

// The oclgrind command preloads this library. Tandem would never call a preloaded library, since it
// looks up each function in the one that it has loaded, so the worker loads this one by name.
//
// It must not stay preloaded either: it exports parts of its own LLVM, which crash a software
// OpenGL that finds them. And it must be loaded first, or that OpenGL's LLVM crashes it.
const oclgrindLibrary = "liboclgrind-rt"

// OclgrindEnv is what a worker's environment needs to run on Oclgrind, where that is preloaded.
func OclgrindEnv() []string {
	preloaded := strings.FieldsFunc(os.Getenv("LD_PRELOAD"), func(r rune) bool { return r == ':' || r == ' ' })
	i := slices.IndexFunc(preloaded, func(name string) bool { return strings.Contains(name, oclgrindLibrary) })
	if i < 0 {
		return nil
	}
	named := cl.LibraryVariable + "=" + preloaded[i]
	return []string{named, "LD_PRELOAD=" + strings.Join(slices.Delete(preloaded, i, i+1), ":")}
}

// PrecedesOpenGL reports whether OpenCL must be loaded before any GL context is made.
func PrecedesOpenGL() bool { return strings.Contains(os.Getenv(cl.LibraryVariable), oclgrindLibrary) }
