package vtkxml

import (
	"errors"
	"io"
	"slices"

	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/vtkcells"
	"tandem/internal/files/decode"
)

// frame joins the pieces.
func (c *contents) frame() (*dataset.Frame, error) {
	join := joinMeshes
	for _, p := range c.pieces {
		if first := c.pieces[0]; p.kind != first.kind && (p.kind.isGrid() || first.kind.isGrid()) {
			return nil, decode.Refuse("Tandem cannot join the %s of %s with the %s of %s", first.kind, first.file, p.kind, p.file).Try(mergeRemedy)
		}
		if p.kind.isGrid() {
			join = joinGrids
		}
	}
	frame, err := join(c.pieces)
	if err != nil {
		return nil, err
	}
	if c.fieldsFirst {
		frame.Arrays = slices.Concat(c.fields, frame.Arrays)
	} else {
		frame.Arrays = append(frame.Arrays, c.fields...)
	}
	vtkcells.NameArrays(frame)
	return frame, nil
}

// share is one piece's part of an array.
type share struct {
	piece *piece
	array *dataset.Array
}

func positionsOf(pieces []*piece) (shares []share) {
	for _, p := range pieces {
		shares = append(shares, share{p, p.positions})
	}
	return shares
}

// joinArrays makes one array of the shares of each name. One that cannot be joined does not spoil the others.
func joinArrays(pieces []*piece, join func([]share) (*dataset.Array, error)) (arrays []*dataset.Array) {
	type key struct {
		place  dataset.Place
		name   string
		repeat int // So many arrays before it in its piece have the same place and name.
	}
	var order []key
	shares, needed := map[key][]share{}, map[dataset.Place]int{}
	for _, p := range pieces {
		needed[dataset.OnPoints]++
		needed[dataset.OnCells] += min(p.cells, 1)
		repeats := map[key]int{}
		for _, a := range p.arrays {
			named := key{place: a.Place, name: a.Name}
			k := key{a.Place, a.Name, repeats[named]}
			repeats[named]++
			if shares[k] == nil {
				order = append(order, k)
			}
			shares[k] = append(shares[k], share{p, a})
		}
	}
	for _, k := range order {
		a, err := join(shares[k])
		if len(shares[k]) < needed[k.place] {
			err = decode.Refuse("only %d of the %d pieces have the array %.40q", len(shares[k]), needed[k.place], k.name).
				Try("Choose another array, or read one piece's file.")
		}
		if err != nil {
			a = dataset.Unreadable(k.name, decode.InFile(shares[k][0].piece.file, err))
		}
		arrays = append(arrays, a)
	}
	return arrays
}

// concatenated is the array that has the elements of each share in turn.
func concatenated(shares []share) (*dataset.Array, error) {
	whole := *shares[0].array
	whole.Shape, whole.Packed = []int{0}, 0
	var opens []func() (io.ReadCloser, error)
	for _, s := range shares {
		a := s.array
		if a.Scalar != whole.Scalar || a.Components != whole.Components {
			return nil, decode.Refuse("the array %.40q has %d × %s in a piece of %s, and %d × %s in a piece of %s",
				a.Name, whole.Components, whole.Scalar, shares[0].piece.file, a.Components, a.Scalar, s.piece.file).Try(mergeRemedy)
		}
		whole.Shape[0] += a.Elements()
		whole.Packed += a.Packed
		opens = append(opens, a.Open)
	}
	if len(shares) > 1 {
		whole.Open = func() (io.ReadCloser, error) { return &sequence{opens: opens}, nil }
	}
	return &whole, nil
}

// sequence reads streams in turn. It has one open at a time, since there may be thousands.
type sequence struct {
	opens   []func() (io.ReadCloser, error)
	current io.ReadCloser
}

func (s *sequence) Read(p []byte) (int, error) {
	for {
		if s.current == nil {
			if len(s.opens) == 0 {
				return 0, io.EOF
			}
			next, err := s.opens[0]()
			if err != nil {
				return 0, err
			}
			s.current, s.opens = next, s.opens[1:]
		}
		n, err := s.current.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if err := s.Close(); err != nil || n > 0 {
			return n, err
		}
	}
}

func (s *sequence) Close() error {
	if s.current == nil {
		return nil
	}
	err := s.current.Close()
	s.current = nil
	return err
}
