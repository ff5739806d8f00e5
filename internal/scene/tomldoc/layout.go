package tomldoc

import (
	"slices"
	"strings"

	"tandem/internal/fault"
)

// document is a parsed text, in which a change is written where a person would write it. Its methods
// return the new text, and leave the document as it is. apply checks the result.
type document struct {
	text, eol string
	root      *Node
}

func parseDocument(text string) (*document, error) {
	var errs fault.List
	d := &document{text: text, eol: "\n", root: Parse("", text, &errs)}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		d.eol = "\r\n"
	}
	return d, errs.Err()
}

// reparse parses a changed text, and returns what the next change makes of it. It returns an
// invalid text as it is, for apply to refuse.
func (d *document) reparse(text string, next func(*document) string) string {
	changed, err := parseDocument(text)
	if err != nil {
		return text
	}
	changed.eol = d.eol
	return next(changed)
}

// isInline reports whether n is written in one piece, as a value.
func (n *Node) isInline() bool { return n.span.owner != nil }

// pieces returns the headers and the inline values that make up n, in the file's order.
func (n *Node) pieces() []*Node {
	if n.isInline() {
		return []*Node{n}
	}
	all := n.piecesBelow()
	if n.span.header {
		all = append(all, n)
	}
	slices.SortFunc(all, func(a, b *Node) int { return a.span.entryStart - b.span.entryStart })
	return all
}

func (n *Node) piecesBelow() (all []*Node) {
	for _, item := range n.Items {
		all = append(all, item.pieces()...)
	}
	return all
}

// set gives the key at path the value in source.
func (d *document) set(path []string, source string) string {
	n := d.root.At(path)
	switch {
	case n == nil:
		return d.add(path, source)
	case n.isInline():
		return d.splice(n.span.start, n.span.end, source)
	}
	value := parseSource(source)
	if n.kind != table || value.kind != table {
		if d.root.At(path[:len(path)-1]).kind == array {
			return d.text // An array of [[tables]] cannot hold any other value.
		}
		return d.reparse(d.remove(path), func(d *document) string { return d.add(path, source) })
	}
	// A section is changed key by key, so that it stays a section and keeps its comments.
	text := d.text
	for _, item := range value.Items {
		if n.find(item.Key).Source() != item.Source() {
			text = d.reparse(text, func(d *document) string { return d.set(append(slices.Clip(path), item.Key), item.Source()) })
		}
	}
	for _, item := range n.Items {
		if value.find(item.Key) == nil {
			text = d.reparse(text, func(d *document) string { return d.remove(append(slices.Clip(path), item.Key)) })
		}
	}
	return text
}

// add writes a key that is missing.
func (d *document) add(path []string, source string) string {
	chain := d.root.follow(path)
	depth := len(chain) - 1
	parent := chain[depth]
	if parent.kind != table {
		return d.text
	}
	// Find the last entry of the parent, or of the table that holds it by dotted keys.
	var last *Node
	for _, piece := range parent.piecesBelow() {
		if slices.Contains(chain, piece.span.owner) && (last == nil || piece.span.end > last.span.end) {
			last = piece
		}
	}
	line := entry(path[depth:], source)
	switch {
	case parent == d.root && len(path) > 1:
		return d.addSection(len(strings.TrimRight(d.text, " \t\r\n")), path[:1], entry(path[1:], source))
	case last != nil:
		if prefix := path[slices.Index(chain, last.span.owner):depth]; len(prefix) > 0 {
			line = keySource(prefix...) + "." + line
		}
		return d.addAfter(last, line)
	case parent.isInline():
		if strings.TrimSpace(d.text[parent.span.start+1:parent.span.end-1]) == "" {
			return d.splice(parent.span.start, parent.span.end, "{ "+line+" }")
		}
		return d.splice(parent.span.start+1, parent.span.start+1, " "+line)
	case parent.span.header:
		return d.addLine(parent.span.end, d.indent(parent.span.entryStart)+line)
	case parent == d.root:
		return d.addFirst(line)
	}
	// Only deeper headers imply the parent, so it gets a header too.
	if depth < len(path)-1 {
		depth++
	}
	var header []string
	for i, key := range path[:depth] {
		if chain[i].kind != array {
			header = append(header, key)
		}
	}
	pieces := parent.pieces()
	return d.addSection(pieces[len(pieces)-1].span.end, header, entry(path[depth:], source))
}

// entry returns `key = value`, with the rest of the path as inline tables.
func entry(path []string, source string) string {
	if len(path) > 1 {
		source = "{ " + entry(path[1:], source) + " }"
	}
	return keySource(path[0]) + " = " + source
}

// addAfter writes an entry after another, in the same style.
func (d *document) addAfter(last *Node, line string) string {
	end, indent := last.span.end, d.indent(last.span.entryStart)
	if !last.span.owner.isInline() {
		return d.addLine(end, indent+line)
	}
	comma := d.commaAfter(end)
	switch {
	case !d.hasOwnLines(last.span.entryStart, max(end, comma)):
		return d.splice(end, end, ", "+line)
	case comma > 0:
		return d.addLine(comma, indent+line+",")
	}
	return d.text[:end] + "," + d.addLine(end, indent+line)[end:]
}

// addFirst writes the first top-level key: above the first header and the comment on it.
func (d *document) addFirst(line string) string {
	pieces := d.root.pieces()
	if len(pieces) == 0 {
		return d.addLine(len(strings.TrimRight(d.text, " \t\r\n")), line)
	}
	at := d.lineStart(pieces[0].span.entryStart)
	for at > 0 {
		above := strings.TrimSpace(d.text[d.lineStart(at-1):at])
		if above == "" || strings.HasPrefix(above, "#:") { // A directive for editors must stay on top.
			break
		}
		at = d.lineStart(at - 1)
	}
	return d.splice(at, at, line+d.eol+d.eol)
}

// addSection inserts a [header] with one entry, where addLine would.
func (d *document) addSection(after int, header []string, line string) string {
	section := "[" + keySource(header...) + "]" + d.eol + line
	if after > 0 {
		section = d.eol + section
	}
	return d.addLine(after, section)
}

// addLine inserts a line below the one that ends at or runs past the offset after.
func (d *document) addLine(after int, line string) string {
	at := d.lineEnd(after)
	switch {
	case after == 0:
		return line + d.eol + d.text
	case !strings.HasSuffix(d.text[:at], "\n"):
		return d.text + d.eol + line
	}
	return d.splice(at, at, line+d.eol)
}

// remove takes out the key at path. The table or array that held it stays, even if it is left empty.
func (d *document) remove(path []string) string {
	n := d.root.At(path)
	if n == nil {
		return d.text
	}
	above := path[:len(path)-1]
	parent, pieces := d.root.At(above), n.pieces()
	// It cuts one piece at a time, because a cut may move a comma. The last piece goes first, so that
	// no entry falls under another header.
	text := d.cut(pieces[len(pieces)-1])
	if parent.kind == array && n.span.header && d.isOneBlock(n) {
		text = d.cutBlock(n)
		pieces = nil
	}
	return d.reparse(text, func(d *document) string {
		switch {
		case len(pieces) > 1:
			return d.remove(path)
		case d.root.At(above) != nil:
			return text
		case parent.kind == array:
			return d.add(above, "[]")
		}
		return d.add(above, "{}") // Only the removed key implied its table.
	})
}

// cut takes out a header or an entry, with its line if it has one to itself.
func (d *document) cut(n *Node) string {
	from, end := n.span.entryStart, n.span.end
	comma := 0
	nested := n.isInline() && n.span.owner.isInline()
	if nested {
		comma = d.commaAfter(end)
	}
	end = max(end, comma)
	switch {
	case d.hasOwnLines(from, end):
		return d.splice(d.lineStart(from), d.lineEnd(end), "")
	case comma > 0:
		return d.text[:from] + strings.TrimLeft(d.text[end:], " \t")
	}
	before, after := strings.TrimRight(d.text[:from], " \t"), d.text[end:]
	if strings.HasSuffix(before, "{") {
		after = strings.TrimLeft(after, " \t")
	}
	return strings.TrimSuffix(before, ",") + after
}

// commaAfter returns the offset past the comma that follows a value, or 0 if none does.
func (d *document) commaAfter(end int) int {
	s := scanner{rest: d.text[end:], at: end}
	s.skipBlanks()
	if s.accept(",") {
		return s.at
	}
	return 0
}

// hasOwnLines reports whether only blanks and a comment share the lines of the text from from to end.
func (d *document) hasOwnLines(from, end int) bool {
	after := strings.TrimSpace(d.text[end:d.lineEnd(end)])
	return d.lineStart(from)+len(d.indent(from)) == from && (after == "" || after[0] == '#')
}

func (d *document) indent(at int) string {
	line := d.text[d.lineStart(at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// lineEnd returns the offset past the end of the line that holds at.
func (d *document) lineEnd(at int) int {
	if i := strings.IndexByte(d.text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(d.text)
}

func (d *document) splice(from, to int, text string) string {
	return d.text[:from] + text + d.text[to:]
}
