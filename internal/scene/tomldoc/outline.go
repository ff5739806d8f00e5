package tomldoc

import (
	"strings"

	"github.com/BurntSushi/toml"

	"tandem/internal/fault"
)

// scanner finds where keys and values stand, which the decoder does not tell.
// It sees only text that the decoder has accepted.
type scanner struct {
	rest string
	pos  fault.Pos
	at   int // bytes taken
}

// span is where a node is written, in bytes. A table that only dotted keys or deeper headers imply has none.
type span struct {
	from       int   // of its key; of its value or header where it has no key
	start, end int   // of its value or header
	header     bool  // it is a [table] or a [[table]]
	owner      *Node // the root, section, inline table or array that holds a value
}

func outline(file, text string) *Node {
	s := &scanner{rest: text, pos: fault.Pos{File: file, Line: 1}}
	root := &Node{Pos: s.pos, kind: table}
	current := root
	for s.skip(); s.rest != ""; s.skip() {
		from := s.at
		switch {
		case s.eat("[["):
			list := s.key(root)
			current = &Node{Key: list.Key, Pos: s.pos, kind: table}
			list.kind, list.Items = array, append(list.Items, current)
			s.eat("]]")
		case s.eat("["):
			current = s.key(root)
			s.eat("]")
		default:
			s.entry(current)
			continue
		}
		current.span = span{from: from, start: from, end: s.at, header: true}
	}
	return root
}

func (s *scanner) take(n int) string {
	n = min(n, len(s.rest))
	taken := s.rest[:n]
	s.rest, s.at = s.rest[n:], s.at+n
	s.pos.Line += strings.Count(taken, "\n")
	return taken
}

// until takes at least one byte, and then all before the first of stops.
func (s *scanner) until(stops string) string {
	n := strings.IndexAny(s.rest, stops)
	if n < 0 {
		n = len(s.rest)
	}
	return s.take(max(n, 1))
}

func (s *scanner) eat(prefix string) bool {
	found := strings.HasPrefix(s.rest, prefix)
	if found {
		s.take(len(prefix))
	}
	return found
}

// skip passes blanks and comments.
func (s *scanner) skip() {
	for {
		s.take(len(s.rest) - len(strings.TrimLeft(s.rest, " \t\r\n")))
		if !strings.HasPrefix(s.rest, "#") {
			return
		}
		s.until("\n")
	}
}

// key follows a dotted key down from parent.
func (s *scanner) key(parent *Node) *Node {
	for {
		s.skip()
		name, quoted := s.quoted()
		if !quoted {
			name = s.until(" \t.=]")
		}
		if parent.kind == array && len(parent.Items) > 0 {
			parent = parent.Items[len(parent.Items)-1]
		}
		parent = parent.child(name, s.pos)
		if s.skip(); !s.eat(".") {
			return parent
		}
	}
}

func (s *scanner) entry(parent *Node) {
	from := s.at
	n := s.key(parent)
	s.eat("=")
	s.skip()
	s.value(n, parent, from)
}

func (s *scanner) value(n, owner *Node, from int) {
	start, text := s.at, s.rest
	defer func() {
		end := start + len(strings.TrimRight(text[:s.at-start], " \t"))
		n.span = span{from: from, start: start, end: end, owner: owner}
	}()
	switch {
	case s.eat("["):
		n.kind = array
		s.items("]", func() {
			item := &Node{Key: n.Key, Pos: s.pos}
			n.Items = append(n.Items, item)
			s.value(item, n, s.at)
		})
	case s.eat("{"):
		n.kind = table
		s.items("}", func() { s.entry(n) })
	default:
		n.TextLine = s.pos.Line
		text, quoted := s.quoted()
		if !quoted {
			s.until(",]}#\r\n")
		} else if s.pos.Line > n.TextLine && strings.HasPrefix(strings.TrimPrefix(text, "\r"), "\n") {
			n.TextLine++ // TOML drops a newline that follows the opening quotes
		}
	}
}

func (s *scanner) items(end string, item func()) {
	for s.skip(); s.rest != "" && !s.eat(end); s.skip() {
		if !s.eat(",") {
			item()
		}
	}
}

// quoted takes a string of any of the four kinds.
func (s *scanner) quoted() (string, bool) {
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if !s.eat(quote) {
			continue
		}
		end := 0
		for ; end < len(s.rest); end++ {
			if s.rest[end] == '\\' && quote[0] == '"' {
				end++
			} else if strings.HasPrefix(s.rest[end:], quote) && (len(quote) == 1 || !strings.HasPrefix(s.rest[end+1:], quote)) {
				break
			}
		}
		text := s.take(end)
		s.eat(quote)
		if plain := (struct{ V string }{}); quote == `"` && strings.Contains(text, `\`) {
			_, _ = toml.Decode(`V = "`+text+`"`, &plain) // it has accepted this string once
			text = plain.V
		}
		return text, true
	}
	return "", false
}
