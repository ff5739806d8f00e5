package tomldoc

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode gives a file's text in UTF-8, without a byte order mark. Windows editors and shells
// write such marks, and UTF-16.
func Decode(text string) string {
	if decoded, _, err := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), text); err == nil {
		return decoded
	}
	return text
}

// encodeLike undoes Decode: it gives text in the encoding of raw, with its mark.
func encodeLike(raw, text string) (string, error) {
	switch {
	case strings.HasPrefix(raw, "\xFF\xFE"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	case strings.HasPrefix(raw, "\xFE\xFF"):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	case strings.HasPrefix(raw, "\uFEFF"):
		return "\uFEFF" + text, nil
	}
	return text, nil
}
