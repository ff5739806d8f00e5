// Package scenes embeds the built-in scenes, their meshes and reference pictures, the loads of `tandem bench`, and the frame of `tandem doctor`.
package scenes

import "embed"

// FS holds the scenes.
//
//go:embed *.toml meshes references bench doctor
var FS embed.FS
