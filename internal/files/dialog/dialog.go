// Package dialog asks the user for files, in the system's own dialog.
package dialog

import "errors"

// Request says what to ask for: one or more files to open, or one name to save under.
type Request struct {
	Title  string
	Folder string // The dialog starts here.

	Save      bool
	Name      string // This is the suggested name.
	Extension string // If set, the dialog shows only the files whose names end so, as in ".toml".
}

// ErrNone says that the system has no dialog that Tandem can use.
var ErrNone = errors.New("the system has no dialog for files")
