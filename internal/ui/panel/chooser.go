package panel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/ui"
)

// chooser is Tandem's own dialog for files, for a system that has none.
type chooser struct {
	AskFiles
	entries []entry
	problem string
	picked  []string // These are names in the folder.
}

type entry struct {
	name     string
	isFolder bool
}

// ShowChooser answers a request with Tandem's own dialog.
func (p *Panel) ShowChooser(ask AskFiles) {
	c := &chooser{AskFiles: ask}
	c.enter(ask.Folder)
	p.Focus("File name")
	p.dialog = func() { p.chooseFiles(c) }
}

// enter lists a folder, with the folders first and without what is hidden.
func (c *chooser) enter(folder string) {
	all, err := os.ReadDir(folder)
	if err != nil {
		c.problem = err.Error()
		return
	}
	c.Folder = folder
	c.entries, c.picked, c.problem = nil, nil, ""
	if !c.Save {
		c.Name = ""
	}
	for _, item := range all {
		e := entry{item.Name(), item.IsDir() || item.Type()&os.ModeSymlink != 0 && isFolder(filepath.Join(folder, item.Name()))}
		if !strings.HasPrefix(e.name, ".") && (e.isFolder || !c.Save || strings.EqualFold(filepath.Ext(e.name), c.Extension)) {
			c.entries = append(c.entries, e)
		}
	}
	key := func(e entry) string {
		return map[bool]string{true: "0", false: "1"}[e.isFolder] + strings.ToLower(e.name)
	}
	slices.SortFunc(c.entries, func(a, b entry) int { return strings.Compare(key(a), key(b)) })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// pathOf is where something that the user has typed leads.
func (c *chooser) pathOf(name string) string {
	name = strings.TrimSpace(name)
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(name, "~/")) {
		return filepath.Join(home, name[1:])
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(c.Folder, name)
}

func (p *Panel) chooseFiles(c *chooser) {
	body := p.beginDialog(c.Title, 620, 480)
	r := body.CutTop(26)
	body.CutTop(8)
	if p.IconButton("Parent folder", r.CutLeft(28), ui.UpIcon, "The folder above", ui.Plain) {
		c.enter(filepath.Dir(c.Folder))
	}
	if p.IconButton("Home folder", r.CutLeft(28), ui.HomeIcon, "Your home folder", ui.Plain) {
		c.enter(c.pathOf("~"))
	}
	r.CutLeft(6)
	if typed := p.Field("Folder", r, ui.Value{Shown: c.Folder, Exact: c.Folder, Text: true}); typed.Changed {
		c.enter(c.pathOf(typed.Text))
	}

	buttons := body
	done := p.dialogButtons(&body, c.verb)
	p.Label(buttons.CutBottom(28).Less([4]float64{1: 190}), c.problem, 0, ui.AlarmColor)
	r = body.CutBottom(26)
	body.CutBottom(8)
	p.Label(r.CutLeft(50), "Name", 0, ui.TextColor)
	typed := p.Field("File name", r, ui.Value{Shown: c.Name, Exact: c.Name, Text: true})
	if typed.Changed {
		c.Name, c.picked = typed.Text, nil
	}
	p.Fill(body, 5, ui.SunkenColor)
	p.Scroll("Files in "+c.Folder, body.Inset(0, 4), false, func(page *ui.Rect) {
		for _, e := range c.entries {
			if r := page.CutTop(24).Less([4]float64{4, 10}); (p.Shows(r) || p.Lists) && p.entryRow(r, c, e) {
				done = true
			}
		}
	})
	if done || typed.Entered || p.Took(ui.Enter) {
		p.finishChoosing(c)
	}
}

// entryRow reports whether the user has settled on the entry, by a double click.
func (p *Panel) entryRow(r ui.Rect, c *chooser, e entry) (done bool) {
	icon := ui.FileIcon
	if e.isFolder {
		icon = ui.FolderIcon
	}
	if slices.Contains(c.picked, e.name) {
		p.Fill(r, 4, ui.SelectedColor)
	} else if p.Over(r) {
		p.Fill(r, 4, ui.HoverColor)
	}
	clicked := p.Clicked("File "+e.name, r, "")
	p.Icon(r.CutLeft(28), icon, ui.DimTextColor)
	p.Label(r, e.name, 0, ui.TextColor)
	switch press := p.LastPress(); {
	case !clicked:
		return false
	case press.Double && !press.Control: // If the first click has entered a folder, this is on something else.
		return slices.Contains(c.picked, e.name)
	case e.isFolder:
		c.enter(c.pathOf(e.name))
		return false
	case c.Save || !press.Control && !press.Shift:
		c.picked = []string{e.name}
	case slices.Contains(c.picked, e.name):
		c.picked = slices.DeleteFunc(c.picked, func(name string) bool { return name == e.name })
	default:
		c.picked = append(c.picked, e.name)
	}
	c.Name = strings.Join(c.picked, ", ")
	return false
}

func (p *Panel) finishChoosing(c *chooser) {
	var paths []string
	for _, name := range c.picked {
		paths = append(paths, filepath.Join(c.Folder, name))
	}
	if paths == nil {
		paths = []string{c.pathOf(c.Name)}
	}
	switch _, err := os.Stat(paths[0]); {
	case isFolder(paths[0]):
		c.Name = ""
		c.enter(paths[0])
	case err != nil && !c.Save:
		c.problem = "There is no " + c.Name
	default:
		p.Chosen(c.AskFiles, paths, false)
		return
	}
	p.Focus("File name")
}
