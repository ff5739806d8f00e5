package hdf5

// #cgo linux LDFLAGS: -ldl
// #include <stdlib.h>
// #include "native.h"
import "C"

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"tandem/internal/fault"
)

// LibraryVariable is the environment variable that names the HDF5 library to load.
const LibraryVariable = "TANDEM_HDF5_LIBRARY"

const installRemedy = `Install HDF5 1.10 or later, or set ` + LibraryVariable + ` to the path of its library.
Debian, Ubuntu: sudo apt install libhdf5-dev
Fedora: sudo dnf install hdf5
macOS: brew install hdf5
Windows: conda install -c conda-forge hdf5, or The HDF Group's installer, for hdf5.dll`

// requiredSymbols are in every version from 1.10 on. Of names that a bar parts, the first that the library has
// is used, and goes by the last.
const requiredSymbols = `
	H5open H5free_memory H5Eset_auto2 H5Ewalk2 H5Idec_ref H5Iget_type H5Fopen H5Fget_name
	H5Literate2|H5Literate H5Oopen H5Oget_info3|H5Oget_info2|H5Oget_info H5Rdereference2 H5Zfilter_avail
	H5Aexists H5Aopen H5Aget_type H5Aget_space H5Aread
	H5Dopen2 H5Dget_type H5Dget_space H5Dget_create_plist H5Dget_storage_size H5Dget_offset H5Dread
	H5Screate_simple H5Sselect_hyperslab H5Sget_simple_extent_type H5Sget_simple_extent_dims H5Sget_simple_extent_npoints
	H5Pcreate H5Pset_chunk_cache H5Pget_layout H5Pget_chunk H5Pget_nfilters H5Pget_filter2
	H5Pget_external_count H5Pget_external H5Pget_virtual_count H5Pget_virtual_filename H5Pget_virtual_dsetname
	H5Tcreate H5Tinsert H5Tequal H5Tarray_create2 H5Tvlen_create H5Tis_variable_str
	H5Tget_class H5Tget_size H5Tget_sign H5Tget_order H5Tget_ebias H5Tget_super H5Tget_array_dims2
	H5Tget_nmembers H5Tget_member_name H5Tget_member_type
	H5P_CLS_FILE_ACCESS_ID_g H5P_CLS_DATASET_ACCESS_ID_g`

// setFileLocking came with 1.10.7 and 1.12.1.
const setFileLocking = "H5Pset_file_locking"

// library is the loaded HDF5 library. It is never unloaded.
type library struct {
	mutex   sync.Mutex // Most builds are not thread-safe.
	handle  unsafe.Pointer
	symbols map[string]unsafe.Pointer
}

// systemLibrary is shared by the whole process, as the library's own state is.
var systemLibrary = sync.OnceValues(func() (*library, error) { return findLibrary(os.Getenv(LibraryVariable), usualNames()) })

// findLibrary loads the library that the user has named, or else the first of the usual ones that will do.
func findLibrary(named string, usual []string) (*library, error) {
	if named != "" {
		l, why := loadLibrary(named)
		if l == nil {
			return nil, fault.Machinef("cannot load the HDF5 library %s: %s", named, why).
				Try("Correct %s, or unset it to use the system's library.\n%s", LibraryVariable, installRemedy)
		}
		return l, nil
	}
	for _, name := range usual {
		if l, _ := loadLibrary(name); l != nil {
			return l, nil
		}
	}
	return nil, fault.Machinef("HDF5 and NetCDF-4 files need the HDF5 library, which is not installed").Try("%s", installRemedy)
}

// usualNames has the newest versions first, since they read the most files.
func usualNames() []string {
	var names []string
	inConda := "lib/libhdf5.so"
	versions := []string{"320", "310", "200", "103", "102", "101", "100"}
	switch runtime.GOOS {
	case "windows":
		inConda = "Library/bin/hdf5.dll"
		names = []string{"hdf5.dll", "libhdf5.dll"}
		for _, version := range versions {
			names = append(names, "libhdf5-"+version+".dll")
		}
		installed, _ := filepath.Glob(filepath.Join(os.Getenv("ProgramFiles"), "HDF_Group/HDF5/*/bin/hdf5.dll")) // The pattern is sound.
		names = append(names, installed...)
	case "darwin":
		inConda = "lib/libhdf5.dylib"
		names = []string{"/opt/homebrew/lib/libhdf5.dylib", "/usr/local/lib/libhdf5.dylib", "/opt/local/lib/libhdf5.dylib", "libhdf5.dylib"}
	default:
		for _, version := range versions {
			names = append(names, "libhdf5_serial.so."+version, "libhdf5.so."+version)
		}
		names = append(names, "libhdf5_serial.so", "libhdf5.so")
	}
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		names = append(names, filepath.Join(prefix, inConda))
	}
	return names
}

// loadLibrary returns nil, with the reason, for a library that will not do.
func loadLibrary(name string) (l *library, why string) {
	var text [1024]C.char
	cname := C.CString(name)
	defer C.free(unsafe.Pointer(cname))
	l = &library{handle: C.tandem_hdf5_open(cname, &text[0], C.int(len(text))), symbols: map[string]unsafe.Pointer{}}
	if l.handle == nil {
		return nil, strings.TrimSpace(C.GoString(&text[0]))
	}
	for entry := range strings.FieldsSeq(requiredSymbols) {
		choices := strings.Split(entry, "|")
		key := choices[len(choices)-1]
		for _, choice := range choices {
			if l.symbols[key] == nil {
				l.symbols[key] = l.lookUp(choice)
			}
		}
		if l.symbols[key] == nil { // This also keeps out 1.8, whose identifiers have only 32 bits.
			return nil, "it has no " + key + ", so it is not HDF5 1.10 or later"
		}
	}
	l.symbols[setFileLocking] = l.lookUp(setFileLocking)
	if int32(l.invoke("H5open")) < 0 {
		return nil, "it fails to start"
	}
	return l, ""
}

func (l *library) lookUp(symbol string) unsafe.Pointer {
	name := C.CString(symbol)
	defer C.free(unsafe.Pointer(name))
	return C.tandem_hdf5_symbol(l.handle, name)
}

// predefined is one of the library's own types or classes, such as H5T_IEEE_F32LE.
func (l *library) predefined(name string) id {
	if l.symbols[name+"_g"] == nil {
		l.symbols[name+"_g"] = l.lookUp(name + "_g")
	}
	return *(*id)(l.symbols[name+"_g"])
}
