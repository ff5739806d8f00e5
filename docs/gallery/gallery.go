// Package gallery embeds the manual's picture of each built-in scene, which the scene browser shows too.
package gallery

import "embed"

// FS has NAME.png for each scene.
//
//go:embed *.png
var FS embed.FS
