// Package kernels embeds the OpenCL sources: the built-in scenes' at the top, the headers
// for users in tandem/, and the engine's own in engine/.
package kernels

import "embed"

// FS holds the sources.
//
//go:embed *.cl *.h tandem engine
var FS embed.FS
