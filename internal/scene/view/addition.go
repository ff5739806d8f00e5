package view

import (
	"fmt"
	"regexp"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene/tomldoc"
)

// Host is a scene that a data file is to join.
type Host struct {
	Folder string                 // Its file lies here. It is empty if that may yet be saved anywhere.
	Taken  func(name string) bool // It reports whether the scene has a use for a name.
	Origin []elem.Number          // This was subtracted from the scene's positions.
}

// Addition is what shows a data file in another scene.
type Addition struct {
	Buffers []tomldoc.Edit
	Layers  []*tomldoc.Node
	Summary string
}

// Add drafts the buffers and the layers of a file, as Write does, with names that the host leaves free.
func Add(r Request, host Host) (a Addition, err error) {
	draft, err := (&drafter{Request: r, host: &host}).write(host.Folder)
	if err != nil {
		return a, err
	}
	var errs fault.List
	root := tomldoc.Parse(r.Path, draft.Text, &errs)
	for _, b := range root.Peek("buffers").Entries() {
		a.Buffers = append(a.Buffers, tomldoc.Edit{Path: []string{"buffers", b.Key}, Value: b.Inline()})
	}
	a.Layers = root.Peek("layers").List()
	for _, layer := range a.Layers {
		if source, isField := layer.Peek("source").AsText(); isField && host.Origin != nil {
			layer.Set(tomldoc.ParseValue(r.Path, "bounds", boundsLess(source, host.Origin), &errs))
		}
	}
	a.Summary = draft.Summary
	return a, errs.Err()
}

// boundsLess is the box of a field, in a scene with an origin.
func boundsLess(field string, origin []elem.Number) string {
	var low, high []string
	for axis := range 3 {
		at := data.Origin{At: origin}.Of(axis)
		low = append(low, fmt.Sprintf(`"corner(%s).%c - (%v)"`, field, "xyz"[axis], at.Float()))
		high = append(high, fmt.Sprintf(`"corner(%s).%c + sides(%[1]s).%[2]c - (%[3]v)"`, field, "xyz"[axis], at.Float()))
	}
	return "[[" + strings.Join(low, ", ") + "], [" + strings.Join(high, ", ") + "]]"
}

// name is what one of the draft's buffers is called. In a host, that starts with the name of the file.
func (d *drafter) name(buffer string) string {
	if d.host == nil {
		return buffer
	}
	name := data.Stem(d.Path)
	if buffer != "field" && buffer != "pos" {
		name += "_" + buffer
	}
	return FreeName(name, d.host.Taken)
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// FreeName makes a name for a buffer or a probe of any text, with a number at its end if it is taken.
func FreeName(text string, taken func(name string) bool) string {
	stem := strings.Trim(notInName.ReplaceAllString(text, "_"), "_")
	if stem == "" || stem[0] <= '9' {
		stem = strings.TrimSuffix("data_"+stem, "_")
	}
	name := stem
	for n := 2; taken(name); n++ {
		name = fmt.Sprint(stem, "_", n)
	}
	return name
}
