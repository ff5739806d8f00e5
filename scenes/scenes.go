// Package scenes embeds the built-in scenes, their reference pictures, and the loads of `tandem bench`.
package scenes

import "embed"

// FS holds the scenes.
//
//go:embed *.toml references bench
var FS embed.FS
