package tomldoc

import "tandem/internal/fault"

// definition is the way in which a key got its meaning. TOML lets each key and table be defined only
// once. The decoder misses many breaches of that, and then keeps one of the values, so the scanner checks.
type definition int

const (
	undefined   definition = iota
	implied                // It is a table on the way to a header, as a is in [a.b]. It may get its own header later.
	dotted                 // It is a table on the way to a value, as a is in a.b = 1.
	header                 // It is a [table].
	arrayHeader            // It is a list of [[tables]].
	assigned               // It stands before an equals sign. Not even an inline table can be added to.
)

// define notes that the key at path, whose node is n, is used in this way. It keeps the first use
// that TOML forbids as the scanner's error.
func (s *scanner) define(n *Node, path []string, as definition) {
	was := n.defined
	switch {
	case was == undefined, was == implied && (as == header || as == dotted):
		n.defined = as
		n.definedOn = s.pos.Line
	case as == implied && was != assigned: // A header may lead through any table but an inline one.
	case as == was && (as == dotted || as == arrayHeader):
	case s.err == nil:
		s.err = fault.Inputf(s.pos, "not valid TOML: %s is already defined, on line %d", keySource(path...), n.definedOn).
			Try("%s", redefinitionRemedy(n, as))
	}
}

func redefinitionRemedy(n *Node, as definition) string {
	switch addsKeys := as != assigned && as != arrayHeader; {
	case addsKeys && n.defined == assigned && n.kind == table:
		return "A table in { braces } cannot be added to. Put all its keys inside them, or all under a [header]."
	case addsKeys && n.defined == dotted:
		return "Dotted keys define their table, so it cannot have a header too. Write all its keys in one of the two ways."
	case as == dotted && n.defined == header:
		return "Move this key under that table's header."
	}
	return onlyOnce
}
