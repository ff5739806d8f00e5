package panel

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/files/dialog"
	"tandem/internal/run"
)

// AskFiles is the action that has the window show the system's dialog. It answers with Chosen or, where
// the system has none, with ShowChooser.
type AskFiles struct {
	dialog.Request
	verb   string
	action func(paths []string) any // It gives what the answer is to do.
}

func (p *Panel) ask(request dialog.Request, verb string, action func(paths []string) any) {
	p.dialog = nil
	if p.refusesFiles() {
		return
	}
	request.Folder = p.folder()
	p.request(AskFiles{request, verb, action})
}

// refusesFiles tells the user of a page, whose keys are those of a window, why one does nothing.
func (p *Panel) refusesFiles() bool {
	if p.Remote {
		p.request(run.Warning("a page cannot open or name files\n  Do that on the server, in a window or in the scene's text."))
	}
	return p.Remote
}

// folder is where a dialog starts: beside the scene or its data, or else in the working folder.
func (p *Panel) folder() string {
	folder := p.model.Folder
	for _, b := range p.model.Scene.Scene.Buffers {
		if b.File != nil && !b.File.File().Builtin {
			folder = cmp.Or(folder, filepath.Dir(b.File.File().Path))
		}
	}
	folder, _ = filepath.Abs(folder)                                                 // Without a working folder, the dialog chooses.
	if home, err := os.UserHomeDir(); err == nil && filepath.Dir(folder) == folder { // A desktop may start a program in the root.
		return home
	}
	return folder
}

// AskOpen asks for a scene, a checkpoint or data files.
func (p *Panel) AskOpen() {
	p.ask(dialog.Request{Title: "Open a scene, data or a checkpoint"}, "Open", func(paths []string) any { return run.OpenPaths{Paths: paths} })
}

// AskAddData asks for files to show beside what is there.
func (p *Panel) AskAddData() {
	p.ask(dialog.Request{Title: "Add data"}, "Add", func(paths []string) any { return run.AddData{Paths: paths} })
}

// AskSaveAs asks for the scene's new file.
func (p *Panel) AskSaveAs() {
	request := dialog.Request{Title: "Save As", Save: true, Name: p.model.Scene.File.Name() + ".toml", Extension: ".toml"}
	p.ask(request, "Save", func(paths []string) any { return SaveAs(paths[0]) })
}

// AskNew asks for the name of a new scene's folder.
func (p *Panel) AskNew() {
	p.ask(dialog.Request{Title: "New scene, in a folder of its own", Save: true, Name: "my-scene"}, "Create", func(paths []string) any { return NewScene(paths[0]) })
}

// Chosen takes the paths that a dialog has given. With confirmed, the user has agreed to replace a file that is there.
func (p *Panel) Chosen(ask AskFiles, paths []string, confirmed bool) {
	p.dialog = nil
	if len(paths) == 0 {
		return
	}
	paths = slices.Clone(paths)
	if ask.Save && !strings.EqualFold(filepath.Ext(paths[0]), ask.Extension) && ask.Extension != "" {
		paths[0] += ask.Extension
		confirmed = false
	}
	do := func() { p.request(ask.action(paths)) }
	if _, err := os.Stat(paths[0]); err == nil && ask.Save && ask.Extension != "" && !confirmed {
		p.confirm("Replace the file?", filepath.Base(paths[0])+" exists already in "+filepath.Dir(paths[0])+".", "Replace", do)
		return
	}
	do()
}
