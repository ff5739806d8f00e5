package engine

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/files/picture"
	"tandem/internal/scene"
)

// Notes describe the present state, for a picture of it.
func (s *Session) Notes() []picture.Note {
	var params []string
	for _, p := range s.Plan.Params {
		params = append(params, p.Name+" = "+sourceOf(s.Plan, p))
	}
	return []picture.Note{
		{Key: "Software", Text: "Tandem"},
		{Key: "Title", Text: s.Plan.Title},
		{Key: "Scene", Text: filepath.Base(s.Plan.File.Path)},
		{Key: "Parameters", Text: strings.Join(params, "\n")},
		{Key: "Step", Text: strconv.Itoa(s.Steps())},
		{Key: "Time", Text: fmt.Sprint(s.Time())},
		{Key: "Device", Text: s.choice.Device.Name},
	}
}

// KeepsHistory reports whether a probe depends on earlier samples.
func (s *Session) KeepsHistory() bool {
	return slices.ContainsFunc(s.Plan.Probes, func(p *scene.Probe) bool { return p.History })
}

// Read lends the contents of buffers to use, all at once. Vars are then those of this view.
func (v *View) Read(buffers []*scene.Buffer, use func(contents [][]byte) error) error {
	sim := v.session.Sim
	var lend func(lent [][]byte) error
	lend = func(lent [][]byte) error {
		if len(lent) == len(buffers) {
			return use(lent)
		}
		return sim.Read(v.state, buffers[len(lent)], func(contents []byte) error { return lend(append(lent, contents)) })
	}
	return v.read(buffers, func() error {
		if err := sim.Refresh(v.state, buffers...); err != nil { // so that no kernel runs while one is lent
			return err
		}
		return lend(nil)
	})
}
