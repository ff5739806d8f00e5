package hdf5

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"tandem/internal/files/decode"
)

// variable is a dataset, by one of its paths. The word is netCDF's.
type variable struct {
	path        string // It has no leading slash.
	identity    identity
	shape       []int
	unlimited   bool // Its first axis can grow.
	elementSize int  // This is in the file, with all the members of a compound.
	fields      []field
	storage     storage
	attributes  attributes
	scales      []identity // It has one for each axis, or is nil.
}

// bytes is the size of all the values when they are unpacked.
func (v *variable) bytes() int64 { return int64(decode.Count(v.shape) * v.elementSize) }

// contents is what a walk through a file's groups finds.
type contents struct {
	root      attributes
	variables []*variable
	files     []string // These hold values, and may repeat.
	leftOut   []string // Each has a name, with the reason.
}

func (c *contents) leaveOut(name, why string) {
	c.leftOut = append(c.leftOut, fmt.Sprintf("%.80q (%s)", name, why))
}

// maxRepeats limits the links that are followed in groups already listed under another name,
// since a few groups that link to each other have more paths than could ever be listed.
const maxRepeats = 20000

type walker struct {
	*caller
	contents
	ancestors []identity
	listed    map[identity]bool
	repeats   int
}

func walk(file string) (*contents, error) {
	c, err := newCaller()
	if err != nil {
		return nil, err
	}
	c.lock()
	defer c.unlock()
	defer c.closeFrom(0)
	w := walker{caller: c, listed: map[identity]bool{}}
	root := c.open("H5Oopen", c.openFile(file), "/", byDefault)
	w.root = c.attributes(root, "_NCProperties", "_nc3_strict", "Conventions")
	w.visitGroup(root, "")
	if c.err != nil {
		return nil, libraryRefusal("the file", c.err)
	}
	return &w.contents, nil
}

func (w *walker) visitGroup(group id, name string) {
	self := w.identify(group)
	if slices.Contains(w.ancestors, self) {
		return
	}
	if w.listed[self] && w.repeats > maxRepeats {
		w.leaveOut(name, "a group that is listed under another name")
		return
	}
	links := w.links(group)
	if w.err != nil {
		return
	}
	if w.listed[self] {
		w.repeats += len(links)
	}
	w.listed[self] = true
	w.ancestors = append(w.ancestors, self)
	for _, link := range links {
		w.visitLink(group, link, path.Join(name, link))
	}
	w.ancestors = w.ancestors[:len(w.ancestors)-1]
}

// visitLink leaves out what cannot be opened, so that the rest of the file can still be read.
func (w *walker) visitLink(group id, link, name string) {
	const groupKind, datasetKind = 2, 5
	defer w.closeFrom(len(w.opened))
	object := w.open("H5Oopen", group, link, byDefault)
	switch w.call("H5Iget_type", object) {
	case groupKind:
		w.visitGroup(object, name)
	case datasetKind:
		w.visitDataset(object, name)
	}
	if err := w.takeError(); err != nil {
		w.leaveOut(name, fmt.Sprintf("it cannot be opened: %.60q", err))
	}
}

func (w *walker) visitDataset(object id, name string) {
	const nullSpace = 2
	space, datatype := w.open("H5Dget_space", object), w.open("H5Dget_type", object)
	file := w.name("H5Fget_name", object)
	v := &variable{
		path:        name,
		identity:    w.identify(object),
		elementSize: int(w.call64("H5Tget_size", datatype)),
		fields:      w.fields(datatype, field{}),
		storage:     w.storage(object, file, 0),
		attributes:  w.attributes(object, strings.Fields(conventionalAttributes)...),
	}
	v.shape, v.unlimited = w.extent(space)
	isNull := w.call("H5Sget_simple_extent_type", space) == nullSpace
	if w.err != nil {
		return
	}
	v.scales = w.scales(object, len(v.shape))
	switch {
	case isNull:
		w.leaveOut(name, "it is empty")
	case v.storage.missing != "":
		w.leaveOut(name, fmt.Sprintf("its source %.80q is missing or cut short", v.storage.missing))
	case !isCountable(v.shape, v.elementSize):
		w.leaveOut(name, fmt.Sprint("it claims the impossible shape ", v.shape))
	default:
		w.variables = append(w.variables, v)
		w.files = append(append(w.files, file), v.storage.files...)
	}
}

// extent returns the shape of a dataspace, and whether its first axis can grow without limit.
func (c *caller) extent(space id) (shape []int, unlimited bool) {
	var sizes, limits [maxRank]int
	rank := c.call("H5Sget_simple_extent_dims", space, &sizes, &limits)
	return slices.Clone(sizes[:rank]), limits[0] == -1
}

// isCountable reports whether an int holds the size of any part of an array, even when its values become doubles.
func isCountable(shape []int, elementSize int) bool {
	axes := slices.DeleteFunc(slices.Clone(shape), func(n int) bool { return n == 0 })
	return elementSize > 0 && !slices.ContainsFunc(axes, func(n int) bool { return n < 0 }) && decode.HasRoomFor(math.MaxInt/8, axes, elementSize)
}
