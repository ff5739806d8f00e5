// Package volumes reads NRRD, MetaImage and NIfTI files. Each has a header and one array of voxels,
// so each reader only fills in a volume, from which the frames and their streams follow.
package volumes

import (
	"io"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const (
	// maxPlanes is the most components that are read side by side. Each one needs a decompressor of
	// its own, and no vector type is wider, so a longer axis gives frames.
	maxPlanes = 16
	// maxFrames bounds the list of times, for which only the header of a compressed file vouches.
	maxFrames = 1 << 20
)

// role says what an axis of a file runs through.
type role int

const (
	spaceAxis role = iota
	componentAxis
	frameAxis
)

// axis is one dimension of the stored array.
type axis struct {
	size        int
	role        role
	start, step float64 // These give the times along a frameAxis. The step is 0 if the file has none.
}

// volume is what a header says.
type volume struct {
	axes    []axis // The fastest comes first. One to three of them are in space.
	voxels  voxels
	grid    dataset.Grid // A step that the file does not give is zero.
	scaling *scaling     // It is nil if the values are as they are stored.
	unit    string
}

// layout says where each frame lies among the stored scalars.
type layout struct {
	shape  []int // The slowest axis comes first.
	width  int   // So many components of a voxel lie together.
	block  int   // So many scalars lie together: width for each voxel.
	planes int   // A frame interleaves so many blocks.
	stride int   // The planes of a frame are so many blocks apart.
	frames []axis
}

// sizes returns the lengths of the axes, fastest first.
func (v *volume) sizes() []int {
	sizes := make([]int, len(v.axes))
	for i, a := range v.axes {
		sizes[i] = a.size
	}
	return sizes
}

// layout sorts the axes. Their product must be known not to overflow.
func (v *volume) layout() (layout, error) {
	l := layout{width: 1, block: 1, planes: 1, stride: 1}
	blocks := 1
	for _, a := range v.axes {
		switch {
		case a.role == spaceAxis && blocks > 1 && a.size > 1:
			return l, decode.Refuse("an axis of time or of components comes before or between the axes of space, which Tandem does not read").
				Try("Move that axis to the end, with Teem's `unu permute`.")
		case a.role == spaceAxis:
			l.shape = slices.Insert(l.shape, 0, a.size)
			l.block *= a.size
		case a.size == 1:
		case a.role == componentAxis && l.shape == nil && blocks == 1:
			l.width *= a.size
			l.block *= a.size
		case a.role == componentAxis && l.planes == 1 && max(a.size, l.width) <= maxPlanes:
			l.planes, l.stride = a.size, blocks
			blocks *= a.size
		default:
			l.frames = append(l.frames, a)
			blocks *= a.size
		}
	}
	if len(l.shape) == 3 && l.shape[0] == 1 {
		l.shape = l.shape[1:]
	}
	return l, nil
}

// file describes the volume, whose voxels have been located. The source is the file that the user named.
func (v *volume) file(src dataset.Source) (*dataset.File, error) {
	l, err := v.layout()
	if err != nil {
		return nil, err
	}
	file := &dataset.File{Frames: 1}
	for _, a := range l.frames {
		file.Frames *= a.size
	}
	if file.Frames > maxFrames {
		return nil, decode.Refuse("the header gives %d frames, and the most is %d", file.Frames, maxFrames).
			Try("Check the sizes in the header, or save fewer frames in each file.")
	}
	if len(l.frames) == 1 {
		file.Times = l.frames[0].times()
	}
	for _, p := range v.voxels.parts {
		if p.src.Name != src.Name {
			file.Others = append(file.Others, p.src)
		}
	}
	if !isFinite(v.grid.Origin[:]...) || !isFinite(slices.Concat(v.grid.Steps[0][:], v.grid.Steps[1][:], v.grid.Steps[2][:])...) {
		return nil, decode.Refuse("the origin %v or the steps %v are not finite", v.grid.Origin, v.grid.Steps).Try(headerRemedy)
	}
	file.Notes = v.noteZeroSteps(l.shape)
	if v.voxels.note != nil {
		file.Notes = append(file.Notes, v.voxels.note)
	}
	completeSteps(&v.grid.Steps)
	file.Frame = func(number int) (*dataset.Frame, error) {
		return &dataset.Frame{Arrays: []*dataset.Array{v.array(l, number)}}, nil
	}
	return file, nil
}

func (a axis) times() []float64 {
	if a.step == 0 || !isFinite(a.start, a.start+float64(a.size)*a.step) {
		return nil
	}
	times := make([]float64, a.size)
	for i := range times {
		times[i] = a.start + float64(i)*a.step
	}
	return times
}

func (v *volume) noteZeroSteps(shape []int) (notes []*fault.Error) {
	for i := range shape {
		if v.grid.Steps[i] == (vector{}) && shape[len(shape)-1-i] > 1 {
			notes = append(notes, decode.Refuse("the spacing along %c is 0, so it is taken to be 1", axisLetters[i]).Try(headerRemedy))
		}
	}
	return notes
}

func (v *volume) array(l layout, frame int) *dataset.Array {
	grid := v.grid
	a := &dataset.Array{
		Name: "volume", Place: dataset.OnPoints, Active: true, Unit: v.unit,
		Scalar: v.voxels.scalar, Shape: slices.Clone(l.shape), Components: l.width * l.planes, Grid: &grid,
		Packed: v.voxels.packedBytes(),
		Open:   func() (io.ReadCloser, error) { return v.open(l, frame), nil },
	}
	if v.scaling != nil {
		a.Scalar = v.scaling.result(v.voxels.scalar)
	}
	return a
}

// open returns the stream of a frame.
func (v *volume) open(l layout, frame int) io.ReadCloser {
	firstBlock := frame%l.stride + frame/l.stride*l.stride*l.planes
	planes := make([]*span, l.planes)
	for i := range planes {
		planes[i] = v.voxels.span((firstBlock+i*l.stride)*l.block, l.block)
	}
	var r io.Reader = planes[0]
	if l.planes > 1 {
		r = interleaved(planes, l.block/l.width, l.width*v.voxels.scalar.Size())
	}
	if v.scaling != nil {
		r = v.scaling.apply(r, v.voxels.scalar, l.block*l.planes)
	}
	return stream{r, planes}
}

// stream is a frame's values, with the spans that must be closed after them.
type stream struct {
	io.Reader
	planes []*span
}

func (s stream) Close() error {
	for _, plane := range s.planes {
		plane.close()
	}
	return nil
}

// interleaved takes so many bytes from each plane in turn, for each voxel.
func interleaved(planes []*span, voxels, bytes int) io.Reader {
	var chunk []byte
	voxelBytes := bytes * len(planes)
	return decode.NewBatches(voxels, voxelBytes, func(batch []byte) error {
		count := len(batch) / voxelBytes
		chunk = slices.Grow(chunk[:0], count*bytes)[:count*bytes]
		for p, plane := range planes {
			if _, err := io.ReadFull(plane, chunk); err != nil {
				return err
			}
			for i := range count {
				copy(batch[i*voxelBytes+p*bytes:], chunk[i*bytes:][:bytes])
			}
		}
		return nil
	})
}
