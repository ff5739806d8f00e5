package dialog

import (
	"context"
	_ "embed"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

//go:embed choose.applescript
var script string

// Ask shows the system's dialog, and waits for the user. It gives no path if they cancel or ctx ends.
// The dialog is another process's, since Cocoa's own would hold up the main thread. Any thread may call it.
func Ask(ctx context.Context, r Request, _ uintptr) (paths []string, err error) {
	out, err := exec.CommandContext(ctx, "osascript", "-e", script, "--", r.Title, r.Folder, strconv.FormatBool(r.Save), r.Name).Output()
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%w: %w", ErrNone, err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), nil
}
