package tomldoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Source returns n's value as one line of TOML, or "" for nil. Two nodes have the same source exactly
// when they have the same value. For that, 1 differs from 1.0, and the order of keys does not count.
func (n *Node) Source() string { return n.source(true) }

// Inline is Source with the keys in the order in which they were written.
func (n *Node) Inline() string { return n.source(false) }

func (n *Node) source(sorted bool) string {
	if n == nil {
		return ""
	}
	if n.kind == scalar {
		return scalarSource(n.Value)
	}
	items := make([]string, len(n.Items))
	for i, item := range n.Items {
		items[i] = item.source(sorted)
		if n.kind == table {
			items[i] = keySource(item.Key) + " = " + items[i]
		}
	}
	switch {
	case n.kind == array:
		return "[" + strings.Join(items, ", ") + "]"
	case len(items) == 0:
		return "{}"
	}
	if sorted {
		slices.Sort(items)
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

func scalarSource(value any) string {
	switch v := value.(type) {
	case string:
		return Quote(v)
	case float64:
		text := strings.ToLower(strconv.FormatFloat(v, 'g', -1, 64))
		if !strings.ContainsAny(text, ".en") { // The n is that of inf and nan.
			text += ".0"
		}
		return strings.TrimPrefix(text, "+")
	case time.Time:
		switch v.Location().String() { // The decoder marks the forms without an offset by these names.
		case "date-local":
			return v.Format(time.DateOnly)
		case "time-local":
			return v.Format("15:04:05.999999999")
		case "datetime-local":
			return v.Format("2006-01-02T15:04:05.999999999")
		}
		return v.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

// Quote returns text as a TOML string, whose escapes differ from Go's.
func Quote(text string) string {
	quoted := []byte{'"'}
	for _, r := range text {
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			quoted = append(quoted, '\\', `"\nrt`[i])
		case r < ' ' || r == 0x7F:
			quoted = fmt.Appendf(quoted, `\u%04X`, r)
		default:
			quoted = append(quoted, string(r)...)
		}
	}
	return string(quoted) + `"`
}

// keySource returns a dotted key, with quotes where they are needed.
func keySource(path ...string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	parts := slices.Clone(path)
	for i, part := range parts {
		if part == "" || strings.Trim(part, bare) != "" {
			parts[i] = Quote(part)
		}
	}
	return strings.Join(parts, ".")
}
