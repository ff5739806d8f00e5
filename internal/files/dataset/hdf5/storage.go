package hdf5

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// These are the library's layouts of a dataset.
const (
	contiguousLayout = 1
	chunkedLayout    = 2
	virtualLayout    = 3
)

// storage says how much room a dataset's values take, and where.
type storage struct {
	bytes    int64
	filtered bool
	files    []string // These hold the values of a virtual dataset, or of one with external storage.
	missing  string   // This names a source of values that is not there, for which the library would give zeros.
}

// storage describes a dataset that is in the file at path, and was reached through depth virtual datasets.
func (c *caller) storage(object id, path string, depth int) storage {
	creation := c.open("H5Dget_create_plist", object)
	if c.call("H5Pget_layout", creation) == virtualLayout {
		return c.virtualStorage(creation, path, depth)
	}
	s := storage{bytes: c.call64("H5Dget_storage_size", object), filtered: c.call("H5Pget_nfilters", creation) > 0}
	left := s.bytes
	for part := range c.call("H5Pget_external_count", creation) {
		var name [4096]byte
		var offset int64
		var room uint64
		c.call("H5Pget_external", creation, part, len(name), &name, &offset, &room)
		file, size := untilZero(name[:]), int64(min(room, uint64(left)))
		if size == 0 {
			continue
		}
		if regularSize(file)-offset < size {
			s.missing = file
		}
		s.files = append(s.files, file)
		left -= size
	}
	return s
}

func (c *caller) virtualStorage(creation id, path string, depth int) storage {
	var s storage
	var count int
	c.call("H5Pget_virtual_count", creation, &count)
	for part := range count {
		file, name := c.name("H5Pget_virtual_filename", creation, part), c.name("H5Pget_virtual_dsetname", creation, part)
		if c.err != nil {
			break
		}
		// A name with %b stands for a numbered series, which ends where its sources do. Only the first must be there.
		first := strings.NewReplacer("%%", "%", "%b", "0")
		source, isWhole := c.sourceStorage(findSource(first.Replace(file), path), first.Replace(name), depth+1)
		if !isWhole {
			s.missing = file + ":" + name
			break
		}
		s.files = append(s.files, source.files...)
		s.bytes += source.bytes
	}
	return s
}

// sourceStorage describes a source of a virtual dataset, and reports whether all of it is there.
func (c *caller) sourceStorage(path, name string, depth int) (s storage, isWhole bool) {
	const deepest = 8 // The library would crash on a dataset that is its own source.
	if path == "" || depth > deepest {
		return s, false
	}
	defer c.closeFrom(len(c.opened))
	s = c.storage(c.open("H5Dopen2", c.openFile(path), name, byDefault), path, depth)
	s.files = append(s.files, path)
	return s, c.takeError() == nil && s.missing == ""
}

// findSource looks for a virtual dataset's source where the library does by default.
func findSource(name, parent string) string {
	if name == "." {
		return parent
	}
	var places []string
	if filepath.IsAbs(name) {
		places = append(places, name)
		name = filepath.Base(name)
	}
	for _, place := range append(places, filepath.Join(filepath.Dir(parent), name), name) {
		if regularSize(place) > 0 {
			return place
		}
	}
	return ""
}

// regularSize is 0 for anything but a regular file.
func regularSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

// backs reports whether the storage could unpack to so many bytes. Deflate reaches a ratio of 1,032,
// and other filters and chunks that were never written add to that.
func (s storage) backs(bytes int64) bool { return bytes/4096 <= s.bytes }

// isVast reports whether a claim is absurd. A small dataset may well be nothing but its fill value.
func (s storage) isVast(bytes int64) bool { return bytes > 256<<20 && !s.backs(bytes) }

// missingFilter refuses the array called name if the library lacks one of its filters.
func (c *caller) missingFilter(creation id, name string) *fault.Error {
	for number := range c.call("H5Pget_nfilters", creation) {
		var text [256]byte
		var flags, values, configuration int
		filter := c.call("H5Pget_filter2", creation, number, &flags, &values, nil, len(text), &text, &configuration)
		if c.err != nil {
			return nil
		}
		isThere := c.call("H5Zfilter_avail", filter) > 0
		_ = c.takeError() // Some versions fail if there is no folder of plugins.
		if !isThere {
			return decode.Refuse("%.80q needs the filter %s, which the HDF5 library lacks", name, filterName(filter, untilZero(text[:]))).
				Try("Set HDF5_PLUGIN_PATH to a folder with that filter's plugin, or save the data with gzip compression.")
		}
	}
	return nil
}

// filterName prefers the registered names, since a file may have none, or a whole sentence.
func filterName(filter int, inFile string) string {
	registered := map[int]string{
		1: "deflate", 4: "szip", 307: "bzip2", 32000: "lzf", 32001: "blosc", 32004: "lz4",
		32008: "bitshuffle", 32013: "zfp", 32015: "zstd", 32017: "sz", 32026: "blosc2",
	}
	if name, found := registered[filter]; found {
		inFile = name
	}
	if inFile == "" {
		return fmt.Sprint("number ", filter)
	}
	return fmt.Sprintf("%.40q (number %d)", inFile, filter)
}
