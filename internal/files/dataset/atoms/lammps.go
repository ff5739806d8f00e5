package atoms

import (
	"bytes"
	"strings"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const (
	itemMark   = "ITEM:"
	dumpRemedy = `Dump the atoms themselves, as with "dump 1 all custom 100 run.lammpstrj id type x y z".`
)

// IsLAMMPS reports whether a file starts as a text dump of LAMMPS does.
func IsLAMMPS(head []byte) bool {
	item, ok := bytes.CutPrefix(bytes.TrimSpace(asUTF8(head)), []byte(itemMark))
	if !ok {
		return false
	}
	for _, name := range []string{"TIME", "UNITS", "NUMBER OF", "BOX BOUNDS"} {
		if bytes.HasPrefix(bytes.TrimSpace(item), []byte(name)) {
			return true
		}
	}
	return false
}

// dumpIndex is the pass over a dump.
type dumpIndex struct {
	index
	times, steps []float64
	units        string             // Only the first frame of a run states them.
	layouts      map[string]*layout // They are under their units and the names of their columns.
	typeNames    typeNames
}

// dumpHeader is what the items before a frame's rows say.
type dumpHeader struct {
	time, step []float64 // Each has one number or none.
	count      int       // It is -1 until it is stated.
	box        *dataset.Box
}

// ReadLAMMPS reads a text dump of the atom or custom style.
func ReadLAMMPS(src dataset.Source) (*dataset.File, error) {
	x := dumpIndex{index: index{nextMark: itemMark}, layouts: map[string]*layout{}}
	file, err := x.read(src, x.readFrame)
	if err != nil {
		return nil, err
	}
	switch file.Frames {
	case len(x.times):
		file.Times = x.times
	case len(x.steps):
		file.Times = x.steps
	}
	return file, nil
}

func (x *dumpIndex) readFrame() (frame, error) {
	h := dumpHeader{count: -1}
	for isFirst := true; ; isFirst = false {
		words := strings.Fields(string(x.lines.Rest))
		text := strings.Join(words, " ")
		if !x.lineIsWhole() && (strings.HasPrefix(text, itemMark) || strings.HasPrefix(itemMark, text)) {
			return frame{}, x.cutShort("ends before its atoms, at %.40q", text)
		}
		item, ok := strings.CutPrefix(text, itemMark)
		if !ok && isFirst && len(x.frames) > 0 {
			return frame{}, decode.RefuseLine(x.lines.Number, "the frame goes on after its %d atoms, with %.40q", x.frames[len(x.frames)-1].count, text).
				Try("Correct its NUMBER OF ATOMS, or export the file again.")
		}
		if !ok {
			return frame{}, decode.RefuseLine(x.lines.Number, "%.40q stands where an ITEM should", text).Try(correctRemedy)
		}
		item = strings.TrimSpace(item)
		if columns, ok := strings.CutPrefix(item+" ", "ATOMS "); ok {
			return x.readAtoms(h, columns)
		}
		if err := x.readItem(&h, item); err != nil {
			return frame{}, err
		}
		if err := x.nextHeaderLine(); err != nil {
			return frame{}, err
		}
	}
}

func (x *dumpIndex) nextHeaderLine() error {
	err := x.lines.Next()
	if decode.IsEOF(err) || err == nil && !x.lineIsWhole() {
		return x.cutShort("ends in its header, before its atoms")
	}
	return err
}

func (x *dumpIndex) readItem(h *dumpHeader, item string) (err error) {
	switch {
	case item == "TIME":
		h.time, err = x.readNumbers(item, 1, 1)
	case item == "TIMESTEP":
		h.step, err = x.readNumbers(item, 1, 3) // Some programs add the number of steps and the time.
	case item == "NUMBER OF ATOMS":
		h.count, err = x.readCount()
	case item == "UNITS":
		err = x.nextHeaderLine()
		x.units = string(x.lines.Word())
	case strings.HasPrefix(item, "BOX BOUNDS"):
		h.box, err = x.readBox(item)
	case strings.HasPrefix(item, "NUMBER OF") || strings.HasPrefix(item, "ENTRIES"):
		err = decode.RefuseLine(x.lines.Number, "this is a dump of the local style (%.40q), whose entries are not atoms", item).Try(dumpRemedy)
	case item == "DIMENSION" || strings.HasPrefix(item, "GRID"):
		err = decode.RefuseLine(x.lines.Number, "this is a dump of the grid style, whose cells are not atoms").Try(`Write it with "dump grid/vtk".`)
	default:
		err = decode.RefuseLine(x.lines.Number, "the item %.40q is unknown", item).Try(dumpRemedy)
	}
	return err
}

func (x *dumpIndex) readCount() (int, error) {
	if err := x.nextHeaderLine(); err != nil {
		return 0, err
	}
	count, ok := countOf(x.lines.Rest)
	if !ok {
		return 0, decode.RefuseLine(x.lines.Number, "%.40q is no count of atoms", bytes.TrimSpace(x.lines.Rest)).Try(correctRemedy)
	}
	return count, nil
}

// readNumbers reads the next line, which has numbers and nothing else.
func (x *dumpIndex) readNumbers(item string, least, most int) ([]float64, error) {
	if err := x.nextHeaderLine(); err != nil {
		return nil, err
	}
	x.words = allWords(x.lines.Rest, x.words)
	if n := len(x.words); n < least || n > most || leadingNumbers(x.words) < n {
		return nil, decode.RefuseLine(x.lines.Number, "%.40q needs a line of %d numbers, not %.40q", item, least, bytes.TrimSpace(x.lines.Rest)).Try(correctRemedy)
	}
	numbers := make([]float64, len(x.words))
	for i, word := range x.words {
		numbers[i], _ = decode.Float(word)
	}
	return numbers, nil
}

func (x *dumpIndex) readBox(item string) (*dataset.Box, error) {
	least, most := 2, 3 // Old dumps have tilts without saying so.
	isGeneral := strings.Contains(item, "abc origin")
	if isGeneral {
		least, most = 4, 4
	} else if strings.Contains(item, "xy xz yz") {
		least = 3
	}
	var rows [3][4]float64
	for i := range rows {
		numbers, err := x.readNumbers(item, least, most)
		if err != nil {
			return nil, err
		}
		copy(rows[i][:], numbers)
		least, most = len(numbers), len(numbers)
	}
	box := &dataset.Box{}
	if isGeneral {
		for i, row := range rows {
			box.Edges[i], box.Corner[i] = [3]float64(row[:3]), row[3]
		}
		return box, nil
	}
	// The bounds enclose the tilted box, so they reach beyond its own by the tilts.
	xy, xz, yz := rows[0][2], rows[1][2], rows[2][2]
	below := [3]float64{min(0, xy, xz, xy+xz), min(0, yz), 0}
	above := [3]float64{max(0, xy, xz, xy+xz), max(0, yz), 0}
	box.Edges = [3][3]float64{{}, {xy}, {xz, yz}}
	for i, row := range rows {
		box.Corner[i] = row[0] - below[i]
		box.Edges[i][i] = row[1] - above[i] - box.Corner[i]
	}
	return box, nil
}

func (x *dumpIndex) readAtoms(h dumpHeader, columns string) (frame, error) {
	line := x.lines.Number
	if h.count < 0 {
		return frame{}, decode.RefuseLine(line, "the frame has no NUMBER OF ATOMS before its atoms").Try(correctRemedy)
	}
	f, err := x.readRows(h.count, func(first [][]byte) (*layout, error) { return x.layoutOf(columns, first, line) })
	if err != nil {
		return frame{}, err
	}
	if f.layout.isScaled && h.box == nil {
		return frame{}, decode.RefuseLine(line, "the positions are scaled, and the frame has no BOX BOUNDS to scale them by").Try(dumpRemedy)
	}
	f.box = h.box
	x.times = append(x.times, h.time...)
	x.steps = append(x.steps, h.step[:min(1, len(h.step))]...)
	return f, nil
}
