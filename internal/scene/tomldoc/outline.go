package tomldoc

import (
	"strings"

	"github.com/BurntSushi/toml"

	"tandem/internal/fault"
)

// scanner finds where keys and values stand, which the decoder does not tell.
// Except in checkNesting, it sees only text that the decoder has accepted.
type scanner struct {
	rest string
	pos  fault.Pos
	at   int // This is the offset of rest in the text.

	err *fault.Error // This is the first key or table that is defined twice.
}

// span is where a node is written, as offsets in bytes. It is zero for a table that only dotted
// keys or deeper headers imply.
type span struct {
	entryStart int   // The node's key starts here. Without a key, this is the same as start.
	start, end int   // These enclose the value or the header.
	header     bool  // The node is a [table] or a [[table]].
	owner      *Node // This root, section, inline table or array holds the value.
}

// outline returns the tree of a text's keys, with their positions but without their values.
// It fails if one is defined twice.
func outline(file, text string) (*Node, *fault.Error) {
	s := &scanner{rest: text, pos: fault.Pos{File: file, Line: 1}}
	root := &Node{Pos: s.pos, kind: table}
	section := root
	for {
		s.skipBlanks()
		start := s.at
		switch {
		case s.rest == "":
			return root, s.err
		case s.accept("[["):
			list := s.key(root, implied, arrayHeader)
			section = &Node{Key: list.Key, Pos: s.pos, kind: table}
			list.kind = array
			list.Items = append(list.Items, section)
			s.accept("]]")
		case s.accept("["):
			section = s.key(root, implied, header)
			s.accept("]")
		default:
			s.entry(section)
			continue
		}
		section.span = span{entryStart: start, start: start, end: s.at, header: true}
	}
}

func (s *scanner) take(n int) string {
	n = min(n, len(s.rest))
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	s.at += n
	s.pos.Line += strings.Count(taken, "\n")
	return taken
}

// takeUntil takes all the bytes before the first of stops, but at least one.
func (s *scanner) takeUntil(stops string) string {
	n := strings.IndexAny(s.rest, stops)
	if n < 0 {
		n = len(s.rest)
	}
	return s.take(max(n, 1))
}

// accept takes prefix if it comes next, and reports whether it did.
func (s *scanner) accept(prefix string) bool {
	found := strings.HasPrefix(s.rest, prefix)
	if found {
		s.take(len(prefix))
	}
	return found
}

// skipBlanks passes over blanks, line ends and comments.
func (s *scanner) skipBlanks() {
	for {
		s.take(len(s.rest) - len(strings.TrimLeft(s.rest, " \t\r\n")))
		if !strings.HasPrefix(s.rest, "#") {
			return
		}
		s.takeUntil("\n")
	}
}

// key follows a dotted key down from parent. It defines the tables on the way as inner, and the key itself as last.
func (s *scanner) key(parent *Node, inner, last definition) *Node {
	var path []string
	for {
		s.skipBlanks()
		name, quoted := s.quoted()
		if !quoted {
			name = s.takeUntil(" \t.=]")
		}
		if parent.kind == array && len(parent.Items) > 0 {
			parent = parent.Items[len(parent.Items)-1]
		}
		parent = parent.child(name, s.pos)
		path = append(path, name)
		s.skipBlanks()
		if !s.accept(".") {
			s.define(parent, path, last)
			return parent
		}
		s.define(parent, path, inner)
	}
}

func (s *scanner) entry(parent *Node) {
	from := s.at
	n := s.key(parent, dotted, assigned)
	s.accept("=")
	s.skipBlanks()
	s.value(n, parent, from)
}

// value scans the value of n, whose entry in owner starts at entryStart.
func (s *scanner) value(n, owner *Node, entryStart int) {
	start, text := s.at, s.rest
	switch {
	case s.accept("["):
		n.kind = array
		s.items("]", func() {
			item := &Node{Key: n.Key, Pos: s.pos}
			n.Items = append(n.Items, item)
			s.value(item, n, s.at)
		})
	case s.accept("{"):
		n.kind = table
		s.items("}", func() { s.entry(n) })
	default:
		n.textLine = s.pos.Line
		_, quoted := s.quoted()
		n.written = text[:s.at-start]
		if !quoted {
			s.takeUntil(",]}#\r\n")
		}
	}
	written := strings.TrimRight(text[:s.at-start], " \t")
	n.span = span{entryStart: entryStart, start: start, end: start + len(written), owner: owner}
}

// items calls scanItem for each item of an array or an inline table, and takes the closing bracket.
func (s *scanner) items(closing string, scanItem func()) {
	for {
		s.skipBlanks()
		if s.rest == "" || s.accept(closing) {
			return
		}
		if !s.accept(",") {
			scanItem()
		}
	}
}

// quoted takes a string of any of TOML's four kinds, if one comes next, and returns its contents.
func (s *scanner) quoted() (string, bool) {
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if !s.accept(quote) {
			continue
		}
		text := s.take(stringLength(s.rest, quote))
		s.accept(quote)
		if quote == `"` && strings.Contains(text, `\`) {
			var unescaped struct{ V string }
			_, _ = toml.Decode(`V = "`+text+`"`, &unescaped) // Parse reports a bad escape.
			text = unescaped.V
		}
		return text, true
	}
	return "", false
}

// stringLength returns how many bytes of text come before the quote that closes a string.
func stringLength(text, quote string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && quote[0] == '"' {
			i++ // The next byte is escaped.
			continue
		}
		// Of four or five quotes in a row, the last three close a multi-line string.
		if strings.HasPrefix(text[i:], quote) && (len(quote) == 1 || !strings.HasPrefix(text[i+1:], quote)) {
			return i
		}
	}
	return len(text)
}
