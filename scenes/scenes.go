// Package scenes embeds the built-in scenes, their reference pictures, the loads of `tandem bench`, and the frame of `tandem doctor`.
package scenes

import "embed"

// FS holds the scenes.
//
//go:embed *.toml references bench doctor
var FS embed.FS
