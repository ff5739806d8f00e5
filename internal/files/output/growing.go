package output

import (
	"io"
	"os"
)

// Growing is a file that gains one record after another, in its place, so that other programs
// can follow it. It holds only whole records, and an append costs the same at any length.
type Growing struct {
	// Earlier is the file that was at the path, if Grow was told to keep it.
	Earlier Earlier

	path   string
	file   *os.File
	direct *File  // It is set in place of file for a device, a pipe or a standard stream.
	end    int64  // The next record goes here, over the tail.
	tail   string // It follows the last record, as the closing tags of an XML file do.
}

// Grow starts a file with what head writes, and the tail. The caller calls Close.
func Grow(path string, keepEarlier bool, head func(io.Writer) error, tail string) (*Growing, error) {
	f, err := Create(path)
	if err != nil {
		return nil, err
	}
	if err := head(f); err != nil {
		f.Discard()
		return nil, Explain(path, err)
	}
	g := &Growing{path: path, tail: tail}
	if f.target.direct() {
		g.direct = f
		return g, nil
	}
	_, _ = io.WriteString(f, tail) // The commit meets the same error.
	g.Earlier, err = f.commit(keepEarlier)
	if err != nil {
		return nil, err
	}
	g.file, err = os.OpenFile(f.target.path, os.O_WRONLY, 0)
	if err != nil {
		return nil, Explain(path, err)
	}
	g.end, err = g.file.Seek(-int64(len(tail)), io.SeekEnd)
	return g, Explain(path, err)
}

// Direct reports whether the path is a device, a pipe or a standard stream.
func (g *Growing) Direct() bool { return g.direct != nil }

// Append adds a record. If there is no room for all of it, the file stays as it was.
func (g *Growing) Append(record string) error {
	if g.Direct() {
		_, _ = io.WriteString(g.direct, record) // The flush meets the same error.
		return Explain(g.path, g.direct.buffer.Flush())
	}
	if _, err := g.file.WriteAt([]byte(record+g.tail), g.end); err != nil {
		// Neither of these needs new room, and the first error says more.
		_, _ = g.file.WriteAt([]byte(g.tail), g.end)
		_ = g.file.Truncate(g.end + int64(len(g.tail)))
		return Explain(g.path, err)
	}
	g.end += int64(len(record))
	return nil
}

// Sync returns when the records so far would survive a power cut.
func (g *Growing) Sync() error {
	if g.Direct() {
		return nil
	}
	return Explain(g.path, g.file.Sync())
}

// Close ends the file.
func (g *Growing) Close() error {
	if g.Direct() {
		_, _ = io.WriteString(g.direct, g.tail) // The commit meets the same error.
		return g.direct.Commit()
	}
	if err := g.Sync(); err != nil {
		_ = g.file.Close() // The first error says more.
		return err
	}
	return Explain(g.path, g.file.Close())
}
