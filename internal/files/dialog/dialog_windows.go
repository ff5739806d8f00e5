package dialog

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// openFileName is Windows' OPENFILENAMEW.
type openFileName struct {
	size                   uint32
	owner, instance        uintptr
	filter, customFilter   *uint16
	maxFilter, filterIndex uint32
	file                   *uint16
	maxFile                uint32
	fileTitle              *uint16
	maxFileTitle           uint32
	folder, title          *uint16
	flags                  uint32
	fileOffset, extension  uint16
	defaultExtension       *uint16
	data, hook             uintptr
	template               *uint16
	reserved               uintptr
	reservedWord, flagsEx  uint32
}

// These are its flags.
const (
	overwritePrompt  = 0x2
	noChangeDir      = 0x8
	allowMultiSelect = 0x200
	fileMustExist    = 0x1000
	explorer         = 0x80000
)

// wide keeps the zeros in a text, which part the entries of a filter.
func wide(text string) *uint16 { return &utf16.Encode([]rune(text + "\x00"))[0] }

// Ask shows the system's dialog over a window, and waits for the user. It gives no path if they cancel. Any thread may call it.
func Ask(_ context.Context, r Request, window uintptr) (paths []string, err error) {
	runtime.LockOSThread() // The dialog's messages, and its error, are this thread's.
	defer runtime.UnlockOSThread()
	names := make([]uint16, 1<<16)
	copy(names, utf16.Encode([]rune(r.Name)))
	form := openFileName{owner: window, file: &names[0], maxFile: uint32(len(names)), folder: wide(r.Folder), title: wide(r.Title)}
	form.size = uint32(unsafe.Sizeof(form))
	function := "GetOpenFileNameW"
	form.flags = explorer | noChangeDir | allowMultiSelect | fileMustExist
	if r.Save {
		function = "GetSaveFileNameW"
		form.flags = explorer | noChangeDir | overwritePrompt
	}
	if r.Extension != "" {
		form.filter = wide(strings.ToUpper(r.Extension[1:]) + " files\x00*" + r.Extension + "\x00")
		form.defaultExtension = wide(r.Extension[1:])
	}
	library := windows.NewLazySystemDLL("comdlg32.dll")
	show := library.NewProc(function)
	if err := show.Find(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNone, err)
	}
	if chosen, _, _ := show.Call(uintptr(unsafe.Pointer(&form))); chosen == 0 {
		if code, _, _ := library.NewProc("CommDlgExtendedError").Call(); code != 0 {
			return nil, fmt.Errorf("%w: error %#x", ErrNone, code)
		}
		return nil, nil
	}
	// Several files come as their folder and then their names, and two zeros end the list.
	list, _, _ := strings.Cut(string(utf16.Decode(names)), "\x00\x00")
	parts := strings.Split(list, "\x00")
	if r.Save || len(parts) == 1 {
		return parts[:1], nil
	}
	for _, name := range parts[1:] {
		paths = append(paths, filepath.Join(parts[0], name))
	}
	return paths, nil
}
