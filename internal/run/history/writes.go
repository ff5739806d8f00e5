package history

import (
	"bytes"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"

	"tandem/internal/fault"
	"tandem/internal/gpu/guard"
)

// ArrayFile holds the contents of a large write, as the device stores them. In memory, the history
// and the journal would each keep a copy of every array that a script has ever sent.
type ArrayFile struct {
	Path string
	Size int64
	Sum  uint64 // This is a digest of the contents.
}

// NewArrayFile makes one in a folder that outlasts the process, from what fill writes. Any thread may call it.
func NewArrayFile(folder string, fill func(io.Writer) error) (*ArrayFile, error) {
	file, err := os.CreateTemp(folder, "array-")
	if err != nil {
		return nil, guard.TempDirError(err)
	}
	w := &arrayWriter{file: file, digest: xxhash.New()}
	err = fill(w)
	if closeErr := file.Close(); err == nil && closeErr != nil {
		err = guard.TempDirError(closeErr)
	}
	made := &ArrayFile{Path: file.Name(), Size: w.size, Sum: w.digest.Sum64()}
	if err != nil {
		made.Remove()
		return nil, err
	}
	return made, nil
}

type arrayWriter struct {
	file   *os.File
	digest *xxhash.Digest
	size   int64
}

func (w *arrayWriter) Write(p []byte) (int, error) {
	_, _ = w.digest.Write(p) // A hash takes every write.
	n, err := w.file.Write(p)
	w.size += int64(n)
	if err != nil {
		return n, guard.TempDirError(err)
	}
	return n, nil
}

// Remove deletes the file. One that cannot be deleted goes with its folder.
func (f *ArrayFile) Remove() { _ = os.Remove(f.Path) }

// Write replaces a buffer's contents, and keeps the slice.
func (h *History) Write(buffer string, contents []byte) error {
	return h.logAndPlay(Input{Kind: WriteInput, Buffer: buffer, Contents: contents})
}

// WriteFile is Write from a file, which the history takes over.
func (h *History) WriteFile(buffer string, file *ArrayFile) error {
	h.arrayFiles = append(h.arrayFiles, file)
	h.arrayBytes += file.Size
	defer h.limitArrayFiles()
	return h.logAndPlay(Input{Kind: WriteInput, Buffer: buffer, File: file})
}

func (h *History) playWrite(in *Input) error {
	if in.File == nil {
		return h.session.Write(in.Buffer, bytes.NewReader(in.Contents), in.written())
	}
	file, err := os.Open(in.File.Path)
	if err != nil {
		return fault.Inputf(fault.Pos{}, "what was written to %s at step %d is gone: %v", in.Buffer, in.Step, err).Try("Reset the run, and write it again.")
	}
	defer file.Close()
	return h.session.Write(in.Buffer, file, in.written())
}

// limitArrayFiles keeps them within the log's budget. The timeline keeps to that by itself, so the oldest bookmarks give way.
func (h *History) limitArrayFiles() {
	for h.arrayBytes > h.logBudget() {
		h.removeUnusedArrayFiles()
		if h.arrayBytes <= h.logBudget() || len(h.bookmarks) == 0 {
			return
		}
		h.Drop(h.bookmarks[0])
	}
}

func (h *History) removeUnusedArrayFiles() {
	used := map[*ArrayFile]bool{}
	seen := map[*Input]int{} // Most logs are the start of another. So many inputs from each first one have been looked at.
	use := func(inputs []Input) {
		if len(inputs) == 0 {
			return
		}
		for i := seen[&inputs[0]]; i < len(inputs); i++ {
			used[inputs[i].File] = true
		}
		seen[&inputs[0]] = max(seen[&inputs[0]], len(inputs))
	}
	use(h.log.inputs)
	for _, b := range h.bookmarks {
		use(b.log.inputs)
	}
	h.removeArrayFiles(func(f *ArrayFile) bool { return !used[f] })
}

// RemoveArrayFiles follows Close, unless the journal may yet be replayed.
func (h *History) RemoveArrayFiles() { h.removeArrayFiles(func(*ArrayFile) bool { return true }) }

func (h *History) removeArrayFiles(goes func(*ArrayFile) bool) {
	var kept []*ArrayFile
	for _, f := range h.arrayFiles {
		if goes(f) {
			f.Remove()
			h.arrayBytes -= f.Size
		} else {
			kept = append(kept, f)
		}
	}
	h.arrayFiles = kept
}

// isBulky reports whether inputs write more than a draft's journal should hold, or need a file that ends with the run.
func isBulky(inputs []Input) bool {
	const mostBytes = 1 << 20
	var total int64
	for i := range inputs {
		total += inputs[i].written()
		if inputs[i].File != nil || total > mostBytes {
			return true
		}
	}
	return false
}
