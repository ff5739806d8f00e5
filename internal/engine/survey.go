package engine

import (
	"slices"

	"tandem/compute"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// survey is a compiled histogram of one buffer, in one version of the scene.
type survey struct {
	*compute.Survey
	plan      *plan.Plan
	name      string
	component scene.Component
	length    float64
}

// mostSurveys is enough for a table's histogram and a volume's.
const mostSurveys = 2

// Histogram counts the values of a buffer on the device. A quantity's are in its Coding.
func (w *Window) Histogram(of scene.Scalar) (h compute.Histogram, err error) {
	s, v := w.session, w.viewWith(of.Whole())
	wanted := survey{plan: s.Plan, name: of.Name, component: of.Component, length: of.Len().Value(s.Sim.VarsIn(v.state))}
	i := slices.IndexFunc(s.surveys, func(other survey) bool {
		other.Survey = nil
		return other == wanted
	})
	if i < 0 {
		wanted.Survey, err = s.Sim.CompileSurvey(s.Plan.Survey(of))
		if err != nil {
			return h, err
		}
		s.dropSurveys(mostSurveys - 1)
		i = len(s.surveys)
		s.surveys = append(s.surveys, wanted)
	}
	err = v.read([]*scene.Buffer{of.Whole()}, func() error {
		h, err = s.Sim.Measure(v.state, s.surveys[i].Survey)
		return err
	})
	return h, err
}

// dropSurveys frees all but the latest.
func (s *Session) dropSurveys(keep int) {
	for len(s.surveys) > keep {
		s.surveys[0].Release()
		s.surveys = s.surveys[1:]
	}
}

// viewWith is the first view that has a buffer.
func (w *Window) viewWith(b *scene.Buffer) *View {
	return w.Views[max(0, slices.IndexFunc(w.Views, func(v *View) bool { return v.Plan.Has(b) }))]
}

// Row is an element of a buffer, as text.
type Row struct {
	Cell   string   // These are its coordinates, as in "3, 4".
	Values []string // There is one for each component, in each of the buffer's Columns.
}

// Columns returns b or, if it holds structs, a buffer for each of their fields.
func Columns(b *scene.Buffer) []*scene.Buffer {
	const most = 64
	return withValuesOf(b, nil, most)
}

// Rows reads at most so many elements of a buffer, from the first on, and no others.
func (w *Window) Rows(b *scene.Buffer, first, count int) (rows []Row, err error) {
	s, v := w.session, w.viewWith(b)
	columns := Columns(b)
	err = v.read([]*scene.Buffer{b}, func() error {
		origin, err := s.Sim.Origin(b)
		if err != nil {
			return err
		}
		end := min(first+count, int(b.Len().Value(s.Sim.VarsIn(v.state))))
		for index := first; index < end; index++ {
			row := Row{Cell: joinInts(s.cellOf(b, index))}
			for _, column := range columns {
				values, err := s.Sim.Element(v.state, column, index)
				if err != nil {
					return err
				}
				row.Values = append(row.Values, formatValues(column, values, origin)...)
			}
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
}
