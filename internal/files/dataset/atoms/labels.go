package atoms

import (
	"slices"
	"strconv"
)

// labels numbers the words of a column from 1, in the order in which they first come in the file.
type labels struct {
	numbers  map[string]int // It has each word, and each name.
	names    []string
	elements []int                    // Each name has an atomic number, or 0.
	nameOf   func(word string) string // Unless nil, it gives the name that a word stands for.
}

// labelsOf returns the labels that all frames share for a column.
func (x *index) labelsOf(column string, nameOf func(string) string) *labels {
	if x.labels[column] == nil {
		x.labels[column] = &labels{numbers: map[string]int{}, nameOf: nameOf}
	}
	return x.labels[column]
}

func (l *labels) add(word []byte) {
	if _, ok := l.numbers[string(word)]; ok {
		return
	}
	name := string(word)
	if l.nameOf != nil {
		name = l.nameOf(name)
	}
	if l.numbers[name] == 0 {
		element, _ := ElementOf(name)
		l.names = append(l.names, name)
		l.elements = append(l.elements, element.Number)
		l.numbers[name] = len(l.names)
	}
	l.numbers[string(word)] = l.numbers[name]
}

// symbolOf names an atomic number by its element's symbol, and leaves any other word as it is.
func symbolOf(word string) string {
	if _, err := strconv.Atoi(word); err == nil {
		if element, ok := ElementOf(word); ok {
			return element.Symbol
		}
	}
	return word
}

// typeNameOf names one of LAMMPS's types so that nobody takes it for an atomic number.
func typeNameOf(word string) string {
	if _, err := strconv.Atoi(word); err == nil {
		return "type " + word
	}
	return word
}

// maxNamedType keeps one wild number from claiming a long list of names.
const maxNamedType = 4096

// typeNames is the label that a dump gives beside each of its numbered types.
type typeNames struct {
	names      []string // A type that no atom has is empty here.
	isUnusable bool     // A type has two labels, or is out of range.
}

func (t *typeNames) add(typeWord, name []byte) {
	number, ok := parseID(typeWord)
	if !ok || number < 1 || number > maxNamedType {
		t.isUnusable = true
		return
	}
	for len(t.names) < int(number) {
		t.names = append(t.names, "")
	}
	if known := t.names[number-1]; known == "" {
		t.names[number-1] = string(name)
	} else if known != string(name) {
		t.isUnusable = true
	}
}

func (t *typeNames) list() []string {
	if t.isUnusable {
		return nil
	}
	names := slices.Clone(t.names)
	for i, name := range names {
		if name == "" {
			names[i] = typeNameOf(strconv.Itoa(i + 1))
		}
	}
	return names
}
