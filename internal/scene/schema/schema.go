// Package schema embeds the JSON Schema of the scene format, with which editors complete and
// check scenes. Its tests check that it agrees with the parser.
package schema

import _ "embed" // for the schema's text

//go:embed scene.schema.json
var text string

// JSON is the schema. It keeps to draft 7, which editors know best.
func JSON() string { return text }
