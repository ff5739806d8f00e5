package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/files/data"
	"tandem/internal/files/export"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// Hit is what is seen at a place in a window.
type Hit struct {
	View *View // It is nil if no view is there.
	// Point is where it lies in the world. Over the background, that is on the plane through the camera's target.
	Point mgl64.Vec3

	// Layer is nil unless it is a particle or a cell. That is the element Index of Layer.Pick.Of, whose coordinates are Cell.
	Layer *plan.Layer
	Index int
	Cell  []int
	Lines []string // There is one for each buffer that has an element there.
}

// Inspect finds what the last frame shows at a place in the window, -1 to 1 each way.
func (w *Window) Inspect(at mgl64.Vec2) (hit Hit, err error) {
	v := w.ViewAt(at)
	if v == nil {
		return hit, nil
	}
	s := v.sightAt(v.FromWindow(at))
	if slices.ContainsFunc(v.Plan.Layers, func(l *plan.Layer) bool { return l.Pick.Found != nil }) {
		v.state.SetCursor(s.at)
	}
	err = v.With(func() error {
		w.session.Sim.VarsIn(v.state)
		hit, err = v.pick(s)
		if err != nil || hit.Layer == nil {
			return err
		}
		hit.Cell = w.session.cellOf(hit.Layer.Pick.Of, hit.Index)
		hit.Lines, err = v.describe(hit.Layer, hit.Index)
		return err
	})
	return hit, err
}

// describe gives a line for each buffer that has an element where a layer has one.
func (v *View) describe(layer *plan.Layer, index int) (lines []string, err error) {
	const most = 6
	s := v.session
	shown := []*scene.Buffer{layer.Pick.Of}
	if layer.Color != nil && layer.Color.By.Buffer != shown[0] {
		shown = append(shown, layer.Color.By.Buffer)
	}
	for _, b := range s.Plan.Buffers {
		if !b.Private && !s.Sim.Derived(b) && !slices.Contains(shown, b) && b.PerView() == shown[0].PerView() && slices.Equal(b.Axes(s.Sim.Vars), shown[0].Axes(s.Sim.Vars)) {
			shown = withValuesOf(b, shown, most)
		}
	}
	for _, b := range shown[:min(len(shown), most)] {
		values, err := s.Sim.Element(v.state, b, index)
		if err != nil {
			return nil, err
		}
		if c := layer.Color; c != nil && c.By.Buffer == b && c.By.Coding != nil {
			values[0] = elem.FromFloat(c.By.Coding.Decode(values[0].Float(), s.Sim.Vars))
		}
		origin, err := s.Sim.Origin(b)
		if err != nil {
			return nil, err
		}
		lines = append(lines, s.describeElement(b, index, values, origin))
	}
	return lines, nil
}

// withValuesOf appends b or, if it holds structs, those of its fields that the list lacks, until that is long enough.
func withValuesOf(b *scene.Buffer, list []*scene.Buffer, enough int) []*scene.Buffer {
	if b.Type.Struct == nil {
		return append(list, b)
	}
	for f := range b.AsField().Values() {
		if len(list) >= enough {
			break
		}
		if !slices.ContainsFunc(list, func(other *scene.Buffer) bool { return other.Name == f.Name }) {
			list = append(list, b.FieldBuffer(f))
		}
	}
	return list
}

// DescribeElement reads an element of a buffer that no view has for itself, inside With. It is as in "u[3, 4] = 7".
func (s *Session) DescribeElement(b *scene.Buffer, index int) (string, error) {
	values, err := s.Sim.Element(s.Sim.NewView(s.Plan.Windows[0].Views[0]), b, index)
	return s.describeElement(b, index, values, data.Origin{}), err
}

func (s *Session) describeElement(b *scene.Buffer, index int, values []elem.Number, origin data.Origin) string {
	value := strings.Join(formatValues(b, values, origin), ", ")
	if len(values) != 1 {
		value = "(" + value + ")"
	}
	return fmt.Sprintf("%s[%s] = %s", b.Name, joinInts(s.cellOf(b, index)), value)
}

// cellOf gives the coordinates of an element, with x first.
func (s *Session) cellOf(b *scene.Buffer, index int) (cell []int) {
	for _, size := range slices.Backward(b.Axes(s.Sim.Vars)) {
		cell = append(cell, index%size)
		index /= size
	}
	return cell
}

func joinInts(numbers []int) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, ", ")
}

// formatValues writes the components of an element, with an origin added back.
func formatValues(b *scene.Buffer, values []elem.Number, origin data.Origin) (words []string) {
	for component, v := range values {
		if at := origin.Of(component); at.Float() != 0 {
			words = append(words, export.ShiftedText(v, b.Type.Scalar, at, origin.Fine))
		} else {
			words = append(words, formatElement(v, b.Type.Scalar))
		}
	}
	return words
}

// formatElement writes a number with as many digits as tell it from its neighbours in its type.
func formatElement(n elem.Number, number elem.Scalar) string {
	v := n.Float()
	switch {
	case n.IsWhole() && (math.Abs(v) < 1e15 || !number.Real()):
		return n.String()
	case number == elem.Double:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case number == elem.Float && float64(float32(v)) == v: // A quantity may be beyond a float.
		return strconv.FormatFloat(v, 'g', -1, 32)
	}
	return fmt.Sprintf("%.5g", v)
}

// Range is the present automatic range of a layer's colour map. Its ends are NaN if there is none yet.
func (v *View) Range(color *plan.Color) (ends [2]float64, err error) {
	err = v.read([]*scene.Buffer{color.Auto}, func() error {
		ends, err = v.rangeEnds(color.Auto)
		return err
	})
	return ends, err
}
