package data

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// Open reads the header of the values that a selection means.
func (s *Series) Open(of Selection) (*Array, error) {
	frame, err := s.Describe(of.Frame)
	if err != nil {
		return nil, err
	}
	m := s.frames[of.Frame].member
	if frame == nil && s.Frames() > 1 && m.isOnlyHeader() {
		c := of.noRows()
		return &Array{Header: c.Header, name: m.source.Name, described: &c}, nil
	}
	if frame == nil {
		return m.openArray(s.options, of)
	}
	r := &frameReader{series: s, frame: frame, Selection: of}
	c, err := r.contents()
	if err != nil {
		return nil, decode.InFile(m.source.Name, err)
	}
	return &Array{Header: c.Header, name: m.source.Name, described: &c, reader: r}, nil
}

// openArray opens a file of one array, or a table.
func (m *member) openArray(o Options, of Selection) (*Array, error) {
	name, parse := m.source.Name, m.format.parse
	switch isSTL, isPLY := m.format.extensions == ".stl", m.format.extensions == ".ply"; {
	case of.Rows != "":
		return nil, decode.InFile(name, decode.Refuse("this format has no part %q", of.Rows).Try("Leave out read.part."))
	case isSTL && of.Faces:
		parse = parseSTLFaces
	case isSTL && of.Shared:
		parse = parseSTLShared
	case isPLY && of.Faces:
		parse = of.parsePLYFaces
	case parse == nil:
		parse = o.parseTable(hasExtension(name, ".tsv"))
	}
	a := &Array{name: name, open: m.source.Open, parse: parse, meshParser: m.format.meshParser()}
	err := a.withContents(func(c contents) error {
		a.Header = c.Header
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// frameReader turns what a selection means of one frame into contents.
type frameReader struct {
	Selection
	series *Series
	frame  *dataset.Frame
	packed []*dataset.Array // These are the file's own arrays that the selection has chosen.
	cut    *surface         // Holding it lets the frame's other buffers share it.
}

func (r *frameReader) contents() (contents, error) {
	switch {
	case r.Rows == BoxEdges:
		return r.boxEdges()
	case r.series.Frames() > 1 && IsEmpty(r.frame):
		c := r.noRows()
		c.Box = r.frame.Box
		return c, nil
	case r.Rows == Segments:
		return r.segments()
	case r.Faces && (r.frame.Points != nil || r.Array == "" && r.find(r.frame, r.For.Name) == nil && len(r.frame.Arrays) != 1):
		return r.faces()
	}
	chosen, err := r.choose(r.frame)
	if err != nil {
		return contents{}, err
	}
	r.packed = chosen
	first := chosen[0]
	if first.Refusal != nil {
		return contents{}, first.Refusal
	}
	namesArrays := r.For.Columns != nil && !CountsColumns(r.For.Columns) // Each is then one column.
	if first.Components == 0 && first.Grid == nil && r.Rows == "" && !namesArrays {
		return plainContents(first, r.Orient), nil
	}
	arrays := slices.Concat(chosen, r.companions(chosen))
	c, err := r.table(arrays)
	if err != nil {
		return c, err
	}
	c.Default = firstNumbers(max(first.Components, 1))
	if first == r.frame.Points {
		c.Columns[0], c.Columns[1], c.Columns[2] = "x", "y", "z"
		c.hasFaces = sync.OnceValue(r.hasFaces)
	}
	if r.isPlane(chosen) {
		c.Planes = slices.Collect(slices.Chunk(firstNumbers(len(chosen)*len(c.Default)), len(c.Default)))
		return c, nil
	}
	return c, r.fitWidth(&c, arrays)
}

// IsEmpty reports whether a frame has no points and no grid. A writer may then leave out its arrays too.
func IsEmpty(f *dataset.Frame) bool {
	if f.Points != nil {
		return f.Points.Elements() == 0
	}
	return len(f.Arrays) == 0
}

// noRows is whatever is wanted of an empty frame.
func (s Selection) noRows() contents {
	columns := s.For.Columns
	if columns == nil {
		columns = make([]string, max(s.For.Width, 1))
	}
	return inMemoryTable(nil, elem.Float, columns...)
}

// onlyNames matches a table of just its header line, as --save writes one for an empty list.
var onlyNames = regexp.MustCompile(`^[A-Za-z_][^\n]*\n$`)

func (m *member) isOnlyHeader() bool {
	if m.format.parse != nil {
		return false
	}
	head, _ := headOf(m.source) // Reading the table gives any error.
	if !onlyNames.Match(head) {
		return false
	}
	_, err := m.openArray(Options{}, Selection{}) // The one line may be a row that starts with a label.
	return err != nil
}

// companions returns the arrays whose columns follow those of the chosen one. A buffer that has not
// named an array may pick among all that have a value for the same things.
func (r *frameReader) companions(chosen []*dataset.Array) []*dataset.Array {
	first := chosen[0]
	if len(chosen) > 1 || first != r.frame.Points && (r.Array != "" || r.For.Columns == nil) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.frame.Arrays), func(a *dataset.Array) bool {
		return a == first || !slices.Equal(a.Shape, first.Shape) || a.Place != cmp.Or(first.Place, a.Place) || a.Place == dataset.Free && first == r.frame.Points
	})
}

// fitWidth settles the default columns of a vector that has one component more or fewer than the buffer.
func (r *frameReader) fitWidth(c *contents, arrays []*dataset.Array) error {
	first := arrays[0]
	if r.frame.Atoms && r.For.Columns != nil && r.Array == "" && CountsColumns(r.For.Columns) {
		return decode.Refuse("the columns of a trajectory go by their names, and not by numbers").Try("They are %.300q.", c.Columns)
	}
	if first == r.frame.Points && r.For.Width > 3 {
		// --save writes the w of positions as an array of its own. A plain XYZ file may have one further number.
		if w := slices.IndexFunc(arrays[1:], func(a *dataset.Array) bool { return isW(r.frame, a) }); w >= 0 {
			c.Default = append(c.Default, c.Find(arrays[1+w].Name))
		} else if extra := c.Find("column4"); extra >= 0 && c.Find("column5") < 0 {
			c.Default = append(c.Default, extra)
		}
	}
	if first.Components != 3 || r.For.Width != 2 || r.For.Columns != nil {
		return nil
	}
	// VTK gives flat points and vectors a z of zero.
	across := 2
	if first.Grid != nil && r.Orient { // A slice may lie in any plane.
		across = worldAxes(oriented(first, first.Grid).Grid)[2]
	}
	z := &Array{Header: c.Header, described: c}
	survey, err := z.Survey(Layout{Type: elem.Type{Width: 1}, Columns: []int{across}, Stride: len(c.Columns)}, 1)
	if err == nil && survey.Low[0] >= 0 && survey.High[0] <= 0 {
		c.Default = slices.Delete(c.Default, across, across+1)
	}
	return err
}

// CountsColumns reports whether there are columns, and all are numbers.
func CountsColumns(columns []string) bool {
	return len(columns) > 0 && !slices.ContainsFunc(columns, func(column string) bool {
		_, err := strconv.Atoi(column)
		return err != nil
	})
}

// table has the components of arrays of one shape as its columns.
func (r *frameReader) table(arrays []*dataset.Array) (contents, error) {
	first := arrays[0]
	h := Header{Kind: Arrays, Scalar: first.Scalar, Name: first.Name, Box: r.frame.Box}
	var shaped arrayTable
	for _, a := range arrays {
		h.Columns = append(h.Columns, columnsOf(a)...)
		if r.For.Columns != nil && a.Scalar != h.Scalar {
			h.Scalar = elem.Double
		}
		var err error
		switch {
		case r.Rows == Corners:
			a, err = r.atCorners(a)
		case first.Grid != nil && r.Orient:
			a = oriented(a, first.Grid)
		}
		if err != nil {
			return contents{}, err
		}
		shaped = append(shaped, a)
	}
	h.Shape = append(slices.Clone(shaped[0].Shape), len(h.Columns))
	if len(h.Shape) == 1 { // A single value is a list of one.
		h.Shape = []int{1, len(h.Columns)}
	}
	h.Placement = placementOf(shaped[0])
	return contents{Header: h, readInto: shaped.readInto}, nil
}

// columnsOf names an array's components.
func columnsOf(a *dataset.Array) []string {
	width := max(a.Components, 1)
	if len(a.ComponentNames) == width && width > 1 {
		return a.ComponentNames
	}
	names := make([]string, width)
	for i := range names {
		names[i] = ColumnName(a.Name, -1, i, width, false)
	}
	return names
}

// firstNumbers returns 0 to n - 1.
func firstNumbers(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// Frame is all that the file holds beside the array. It is nil for a file of one array, or a table.
func (a *Array) Frame() *dataset.Frame {
	if a.reader == nil {
		return nil
	}
	return a.reader.frame
}

// Vouch makes sure that a compressed file holds the values that its header counts, before a buffer
// takes that size. It unpacks them only if they would take far more room than they do in the file.
func (a *Array) Vouch() error {
	if a.reader == nil {
		return nil
	}
	return decode.InFile(a.name, a.reader.series.vouch(a.reader.Frame, a.reader.packed...))
}

func (s *Series) vouch(frame int, arrays ...*dataset.Array) error {
	const harmless, usualRatio = 16 << 20, 8
	for _, a := range arrays {
		if a.Packed == 0 || decode.HasRoomFor(harmless+usualRatio*a.Packed, append([]int{max(a.Components, 1)}, a.Shape...), a.Scalar.Size()) {
			continue
		}
		key := fmt.Sprint(frame, " ", a.Name)
		if _, known := s.vouched.Load(key); known {
			continue
		}
		if err := checkArray(a); err != nil {
			return err
		}
		s.vouched.Store(key, true)
	}
	return nil
}
