package driver

import (
	"os"
	"slices"
	"strings"

	"tandem/internal/gpu/cl"
)

// Oclgrind's command preloads its OpenCL library, which Tandem would never call, since it looks
// functions up in the library that it loads. Oclgrind also exports parts of its own LLVM, which
// crash a software OpenGL that finds them, and is crashed by that one's if it is loaded second.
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
