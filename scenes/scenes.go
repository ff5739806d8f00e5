// Package scenes embeds the built-in scenes and their reference pictures.
package scenes

import "embed"

// FS holds the scenes.
//
//go:embed *.toml references
var FS embed.FS
