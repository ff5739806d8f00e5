package hdf5

// #include <stdlib.h>
// #include "native.h"
import "C"

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

// id is the library's hid_t.
type id int64

// byDefault stands for H5P_DEFAULT, H5E_DEFAULT and H5S_ALL.
const byDefault id = 0

// invoke calls a function with integers, strings, pointers and slices. A result of 32 bits has noise above them.
func (l *library) invoke(function string, args ...any) int64 {
	var words C.tandem_hdf5_args
	var pinner runtime.Pinner
	defer pinner.Unpin()
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			arg = append([]byte(text), 0)
		}
		switch value := reflect.ValueOf(arg); {
		case arg == nil:
		case value.CanInt():
			words.word[i] = C.uint64_t(value.Int())
		default:
			pinner.Pin(value.UnsafePointer())
			words.word[i] = C.uint64_t(uintptr(value.UnsafePointer()))
		}
	}
	return int64(C.tandem_hdf5_call(l.symbols[function], words))
}

// caller makes a series of calls, and owns what they open. After one has failed it makes no more and
// returns zeros, so that a series needs only one check. Its methods are for use between lock and unlock.
type caller struct {
	*library
	err    error
	opened []id
}

func newCaller() (*caller, error) {
	l, err := systemLibrary()
	return &caller{library: l}, err
}

// lock keeps to one thread, because a thread-safe build has an error stack and a printer for each.
func (c *caller) lock() {
	c.mutex.Lock()
	runtime.LockOSThread()
	c.invoke("H5Eset_auto2", byDefault, nil, nil)
}

func (c *caller) unlock() {
	runtime.UnlockOSThread()
	c.mutex.Unlock()
}

// call is for a function that returns an int, which is negative if it fails.
func (c *caller) call(function string, args ...any) int {
	if c.err != nil {
		return 0
	}
	return int(c.check(int64(int32(c.invoke(function, args...)))))
}

// call64 is for a function that returns a size or an identifier.
func (c *caller) call64(function string, args ...any) int64 {
	if c.err != nil {
		return 0
	}
	return c.check(c.invoke(function, args...))
}

// open is for a function that returns an identifier, which closeFrom closes.
func (c *caller) open(function string, args ...any) id {
	object := id(c.call64(function, args...))
	if object > 0 {
		c.opened = append(c.opened, object)
	}
	return object
}

// closeFrom closes all that was opened after the first so many.
func (c *caller) closeFrom(first int) {
	for _, object := range slices.Backward(c.opened[first:]) {
		c.invoke("H5Idec_ref", object)
	}
	c.opened = c.opened[:first]
}

// check turns a negative result into the innermost message on the library's error stack.
func (c *caller) check(result int64) int64 {
	if result >= 0 {
		return result
	}
	const upward = 0
	var messages C.tandem_hdf5_names
	c.invoke("H5Ewalk2", byDefault, upward, C.tandem_hdf5_add_error, &messages)
	c.err = errors.New(append(takeNames(&messages), "no reason is given")[0])
	return 0
}

// takeError returns any failure, and lets the calls go on.
func (c *caller) takeError() error {
	err := c.err
	c.err = nil
	return err
}

// links lists a group in the order of creation if the file records that, as netCDF's files do, and otherwise by name.
func (c *caller) links(group id) []string {
	const byName, byCreation, increasing = 0, 1, 0
	list := func(index int) []string {
		var names C.tandem_hdf5_names
		c.call("H5Literate", group, index, increasing, nil, C.tandem_hdf5_add_link, &names)
		return takeNames(&names)
	}
	if c.err != nil {
		return nil
	}
	if names := list(byCreation); c.takeError() == nil {
		return names
	}
	return list(byName)
}

func takeNames(names *C.tandem_hdf5_names) []string {
	defer C.free(unsafe.Pointer(names.text))
	all := strings.Split(C.GoStringN(names.text, C.int(names.length)), "\x00")
	return all[:len(all)-1]
}

// takeString copies and frees a string that the library has allocated.
func (c *caller) takeString(text unsafe.Pointer) string {
	defer c.invoke("H5free_memory", text)
	return C.GoString((*C.char)(text))
}

// name is for a function whose last arguments are a buffer for a name and its size.
func (c *caller) name(function string, args ...any) string {
	length := c.call64(function, append(args, nil, 0)...)
	text := make([]byte, length+1)
	c.call64(function, append(args, text, len(text))...)
	return string(text[:length])
}

func (c *caller) memberName(compound id, member int) string {
	address := c.call64("H5Tget_member_name", compound, member)
	return c.takeString(*(*unsafe.Pointer)(unsafe.Pointer(&address)))
}

// identity tells objects apart, whatever links lead to them. It is the start of an H5O_info_t, which
// in every version has the number of the file and the object's address.
type identity [24]byte

func (c *caller) identify(object id) identity {
	const basicFields = 1
	var info [256]byte
	c.call("H5Oget_info", object, &info, basicFields)
	return identity(info[:])
}

// openFile takes no lock, so that it neither waits for a simulation that is writing the file nor stops one.
func (c *caller) openFile(path string) id {
	const readOnly, besideWriter = 0, 0x40
	access := c.open("H5Pcreate", c.predefined("H5P_CLS_FILE_ACCESS_ID"))
	if c.symbols[setFileLocking] != nil {
		c.call(setFileLocking, access, 0, 1)
	}
	if c.err != nil {
		return 0
	}
	file := c.open("H5Fopen", path, readOnly, access)
	if isOpenForWriting(c.err) {
		// A file in single-writer, multiple-reader mode opens only for those who ask for that mode.
		first := c.takeError()
		file = c.open("H5Fopen", path, besideWriter, access)
		if c.err != nil {
			c.err = first
		}
	}
	return file
}

func isOpenForWriting(reason error) bool {
	return reason != nil && (strings.Contains(reason.Error(), "already open for write") || strings.Contains(reason.Error(), "unable to lock"))
}

// chunkCache returns access properties for a dataset whose cache has so many bytes.
func (c *caller) chunkCache(bytes int) id {
	access := c.open("H5Pcreate", c.predefined("H5P_CLS_DATASET_ACCESS_ID"))
	if c.err == nil {
		C.tandem_hdf5_set_cache(c.symbols["H5Pset_chunk_cache"], C.int64_t(access), C.size_t(bytes))
	}
	return access
}
