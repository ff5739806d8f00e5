// Package shaders embeds the GLSL sources.
package shaders

import "embed"

// FS holds the sources.
//
//go:embed *.glsl
var FS embed.FS
