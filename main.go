// Tandem runs OpenCL kernels and draws their results with OpenGL, from the same GPU memory.
package main

import (
	_ "embed"
	"os"
	"runtime"

	"tandem/app"
)

//go:embed config.toml
var defaults string

// GLFW works only on the process's first thread, which main keeps only if it is locked this early.
func init() { runtime.LockOSThread() }

func main() { os.Exit(app.Main(os.Args[1:], defaults)) }
