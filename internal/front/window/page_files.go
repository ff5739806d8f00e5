package window

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"tandem/internal/fault"
	"tandem/internal/files/picture"
	"tandem/internal/front/server/api"
	"tandem/internal/gpu/guard"
	"tandem/internal/run"
	"tandem/internal/scene/edits"
)

// admits reports whether a page may give the run a command, and tells the viewer if not. It runs under the run's lock, as does all of this file.
func (w *window) admits(c run.Command) bool {
	r := w.group.run
	if refusal := r.RefusalOf(c); refusal != nil {
		w.warning = refusal.Error()
		return false
	}
	if edit, isEdit := c.(run.Edit); isEdit {
		// No control of a page names a file, but a field takes any TOML.
		if edits.NameOtherFile(r.Session().Plan, edit.Edits) {
			w.warning = "a page cannot name a file\n  Edit the scene's text on the server."
			return false
		}
		r.Send(run.ByHand{})
	}
	return true
}

func (w *window) download(name string, write func(io.Writer) error) {
	if !w.page.viewer.Download(name, write) {
		w.group.run.Warn(fault.Failedf("%s has not been sent, since other downloads are under way", name).Try("Try again when they have arrived."))
		return
	}
	w.group.run.Say("sent " + name + " to the browser")
}

// downloadScreenshot follows a frame that has left no room for the panel.
func (w *window) downloadScreenshot() {
	name, notes := fmt.Sprintf("%s-%d.png", w.recorder.screenshot, w.group.run.Status().Step), w.recorder.notes
	w.recorder.screenshot = ""
	w.send(exposed{})
	img, err := w.content.Picture()
	if err != nil {
		w.group.run.Warn(err)
		return
	}
	w.download(name, func(to io.Writer) error { return picture.Encode(to, img, notes...) })
}

// placeExport gives an export a path in a new folder of the server's, whatever the page has asked for.
func (p *page) placeExport(spec run.ExportSpec) (run.ExportSpec, error) {
	if err := api.CheckPictureSize(spec.Size); err != nil {
		return spec, err
	}
	folder, err := os.MkdirTemp(p.folder, "export-")
	if err != nil {
		return spec, guard.TempDirError(err)
	}
	spec.Path = filepath.Join(folder, filepath.Base(spec.Path))
	return spec, nil
}

// downloadExport sends the file, and then removes it. What stays behind goes with the server's folder.
func (w *window) downloadExport(path string) {
	w.download(filepath.Base(path), func(to io.Writer) error {
		defer os.RemoveAll(filepath.Dir(path)) //nolint:errcheck // See above.
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(to, file)
		return err
	})
}
