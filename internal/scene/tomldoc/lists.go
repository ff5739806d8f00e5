package tomldoc

import (
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
)

// block returns the offsets of the lines of a [[table]], with the comment right above it. For any
// other item of a list it returns those of the value.
func (d *document) block(n *Node) (from, to int) {
	if n.isInline() {
		return n.span.start, n.span.end
	}
	pieces := n.pieces()
	from = d.lineStart(pieces[0].span.entryStart)
	for from > 0 {
		above := strings.TrimSpace(d.text[d.lineStart(from-1):from])
		if !strings.HasPrefix(above, "#") || strings.HasPrefix(above, "#:") { // A directive for editors must stay on top.
			break
		}
		from = d.lineStart(from - 1)
	}
	to = d.lineEnd(pieces[len(pieces)-1].span.end)
	return from, len(strings.TrimRight(d.text[:to], "\r\n"))
}

// cutBlock takes out a [[table]] with its comments, and the blank lines that set it off.
func (d *document) cutBlock(n *Node) string {
	from, to := d.block(n)
	before := strings.TrimRight(d.text[:from], " \t\r\n")
	if before == "" {
		return strings.TrimLeft(d.text[to:], "\r\n")
	}
	return before + d.text[to:]
}

// raise swaps the item at a path with the one before it in its list.
func raise(text string, path []string) (string, error) {
	d, err := parseDocument(text)
	if err != nil {
		return "", err
	}
	list, item := d.root.At(path[:len(path)-1]), d.root.At(path)
	if !list.IsArray() || slices.Index(list.Items, item) < 1 {
		return "", fault.Inputf(fault.Pos{}, "cannot move %s: nothing comes before it", keySource(path...)).Try("Move another item.")
	}
	i := slices.Index(list.Items, item)
	firstFrom, firstTo := d.block(list.Items[i-1])
	secondFrom, secondTo := d.block(item)
	swapped := text[:firstFrom] + text[secondFrom:secondTo] + text[firstTo:secondFrom] + text[firstFrom:firstTo] + text[secondTo:]
	list.Items[i-1], list.Items[i] = list.Items[i], list.Items[i-1]
	if !d.means(swapped) {
		return "", fault.Inputf(item.Pos, "cannot move %s: the file's layout does not allow it", keySource(path...)).Try("Change the file in an editor.")
	}
	return swapped, nil
}

// appendSource is Append for the value of an edit.
func appendSource(text string, edit Edit) (string, error) {
	entry := parseSource(strings.TrimSpace(edit.Value))
	if !entry.IsTable() || len(edit.Path) != 1 {
		return "", fault.Inputf(fault.Pos{}, "cannot add %s to %s", edit.Value, keySource(edit.Path...)).Try("Add a table, to a list at the top of the file.")
	}
	return Append(text, edit.Path[0], entry)
}

// Append adds a table to the end of the list under a top-level key, in the style of that list. It
// starts the list if there is none. Like Apply, it keeps the rest of the text as it is.
func Append(raw, key string, entry *Node) (string, error) {
	d, err := parseDocument(Decode(raw))
	if err != nil {
		return "", err
	}
	section := strings.ReplaceAll("\n[["+keySource(key)+"]]\n"+strings.TrimSuffix(entry.Document(), "\n"), "\n", d.eol)
	switch list := d.root.find(key); {
	case list == nil:
		return d.addLine(len(strings.TrimRight(d.text, " \t\r\n")), section), nil
	case list.kind == array && !list.isInline():
		_, end := d.block(list.Items[len(list.Items)-1])
		return d.addLine(end, section), nil
	case list.kind == array && len(list.Items) > 0:
		return d.addAfter(list.Items[len(list.Items)-1], entry.Inline()), nil
	default:
		list.MakeList()
		list.Items = append(list.Items, entry)
		return Apply(raw, Edit{Path: []string{key}, Value: list.Inline()})
	}
}

// Index is the key of a list's item in a path.
func Index(i int) string { return strconv.Itoa(i) }

// isOneBlock reports whether nothing else is written among the lines of a table.
func (d *document) isOneBlock(n *Node) bool {
	from, to := d.block(n)
	within := slices.DeleteFunc(d.root.pieces(), func(p *Node) bool { return p.span.entryStart < from || p.span.entryStart >= to })
	return len(within) == len(n.pieces())
}
