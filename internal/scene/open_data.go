package scene

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/dataset"
)

// Source is the file for package data.
func (f File) Source() dataset.Source { return dataset.Source{Name: f.String(), Open: f.Open} }

// openData reads a file's header, and makes a first guess at its axes. It returns nil after an error.
func (l *loader) openData(d *bufferDraft, file File, pos fault.Pos, columns []string) *Data {
	if !l.needFile(file, pos) {
		return nil
	}
	f, err := l.newData(d, file, l.dataOptions(d.read), l.selectionFor(d, file, columns))
	if err == nil {
		d.read.checkKind(file, f.array.Kind)
		err = f.arrange(d, len(d.sizeEntries()))
	}
	if err != nil {
		l.report(err, pos)
		return nil
	}
	l.noteOpened(d, f, pos)
	return f
}

// needFile counts a file among the scene's, and reports whether it exists.
func (l *loader) needFile(file File, pos fault.Pos) bool {
	l.scene.Files = append(l.scene.Files, file)
	if !file.Exists() && !data.IsPattern(file.Path) {
		l.errs.Inputf(pos, "there is no file %s", file).Try("Check the path. In a scene, paths are relative to the scene file.")
		return false
	}
	return true
}

// noteOpened records where a buffer has been given its file, and says what it leaves out of a series.
func (l *loader) noteOpened(d *bufferDraft, f *Data, pos fault.Pos) {
	f.pos = pos
	l.noteSeries(f.series)
	if d.read["frame"] == nil && f.series.Frames() > 1 {
		f.remark("note", fault.Inputf(fault.Pos{File: f.file.String()}, "%s gets the first of %d frames", d.Name, f.series.Frames()).
			Try("To choose one, %s. To play them, make it \"step\".", data.HowTo("frame", "0")))
	}
}

// openSeries counts the frames of a file, or of numbered files.
func (l *loader) openSeries(file File, options data.Options, columns []string) (*data.Series, error) {
	return l.options.Files.Open(data.Request{Source: file.Source(), Options: options, CountsColumns: data.CountsColumns(columns)})
}

// openPlainly reads the header of the first frame of a file that needs no options.
func (l *loader) openPlainly(file File) (*data.Array, error) {
	series, err := l.openSeries(file, data.Options{}, nil)
	if err != nil {
		return nil, err
	}
	l.noteSeries(series)
	return series.Open(data.Selection{})
}

// noteSeries counts all of a series' files among the scene's, and says once what it has left out.
func (l *loader) noteSeries(series *data.Series) {
	if l.noted[series] {
		return
	}
	l.noted[series] = true
	for _, path := range series.Paths {
		if path != series.Name {
			l.scene.Files = append(l.scene.Files, File{Path: path})
		}
	}
	for _, note := range series.Notes {
		l.remark("note", note)
	}
}

// selectionFor says what a buffer takes of a file, but for the frame.
func (l *loader) selectionFor(d *bufferDraft, file File, columns []string) data.Selection {
	return data.Selection{
		Part: l.partFor(d, file), Rows: d.rows(), Array: d.read["array"].Text(""), Orient: d.read["orient"].Bool(false),
		For: data.Buffer{Name: d.Name, Width: d.Type.Width, HasPlanes: d.planes != nil, Columns: columns},
	}
}

// newData reads the header of the frame that the buffer starts with.
func (l *loader) newData(d *bufferDraft, file File, options data.Options, of data.Selection) (*Data, error) {
	series, err := l.openSeries(file, options, of.For.Columns)
	if err != nil {
		return nil, err
	}
	f := &Data{file: file, series: series, selection: of, remark: l.remark, rounds: d.read["round"].Bool(false)}
	if err := l.readFrame(d, f); err != nil {
		return nil, err
	}
	if d.structKey != nil {
		if err := f.selectAnyField(d); err != nil {
			return nil, err
		}
	}
	if err := f.openArray(); err != nil {
		return nil, err
	}
	if err := f.array.Vouch(); err != nil {
		return nil, err
	}
	f.centre = sync.OnceValues(f.findCentre)
	if !file.Builtin {
		f.digest = f.DigestBy(l.options.Digest)
		f.version = fmt.Sprint(f.digest, options)
		// Stored checkpoints know the files of earlier releases by a version without these.
		if of.Part != (data.Part{}) {
			f.version += fmt.Sprint(of.Part)
		}
		if f.array.Name != "" || series.Frames() > 1 || of.Rows != "" {
			f.version += fmt.Sprint(f.array.Name, of.Rows, of.Orient, d.read["frame"].Source())
		}
		if f.follows == nil && f.selection.Frame > 0 {
			f.version += fmt.Sprint(" ", f.selection.Frame)
		}
	}
	return f, nil
}

// openArray reads the header of the selection's frame.
func (d *Data) openArray() (err error) {
	d.array, err = d.series.Open(d.selection)
	if err != nil {
		return err
	}
	d.array.Warn = func(e *fault.Error) { d.remark("warning", e) }
	d.array.Round = d.rounds
	return nil
}

// DigestBy tells the contents of its files from other contents, by a function that may be nil. Where a buffer may take only a
// small part of them, large files are known by their sizes and times, and are not read for that.
func (d *Data) DigestBy(digest func(path string) string) string {
	series, kind := d.series, d.array.Kind
	const large = 1 << 30
	digests, total := make([]string, len(series.Paths)), int64(0)
	for i, path := range series.Paths {
		if info, err := os.Stat(path); err == nil {
			digests[i] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
			total += info.Size()
		}
	}
	takesPart := series.Frames() > 1 || kind == data.Arrays || kind == data.Stored
	if digest != nil && (total < large || !takesPart) {
		for i, path := range series.Paths {
			digests[i] = digest(path)
		}
	}
	if len(digests) == 1 {
		return digests[0]
	}
	return fmt.Sprintf("%016x", xxhash.Sum64String(strings.Join(digests, " ")))
}
