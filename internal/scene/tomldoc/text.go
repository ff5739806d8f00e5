package tomldoc

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's text as UTF-8 without a byte order mark. Windows editors and shells
// write such marks, and UTF-16.
//
// Bytes that are not valid UTF-8 are kept, so that Parse refuses them with their line. Replacing
// them would silently change a path or a name.
func Decode(raw string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), raw) // Neither decoder can fail.
	return text
}
