package stream

import (
	"bufio"
	"errors"
	"io"
	"slices"
)

// download is a file on its way to a viewer.
type download struct {
	name  string
	write func(io.Writer) error
}

// Download has the viewer save what write gives, on another thread. It reports false if too many are waiting already.
func (v *Viewer) Download(name string, write func(io.Writer) error) bool {
	select {
	case v.downloads <- download{name, write}:
		return true
	default:
		return false
	}
}

// pieceWriter sends a download in pieces. A viewer that waited for one long message would take the connection for lost.
type pieceWriter struct {
	viewer *Viewer
	name   string
}

type downloadHeader struct {
	Type string `json:"type"`
	Name string `json:"name"`
	More bool   `json:"more"`
}

const pieceBytes = 256 << 10

func (w pieceWriter) Write(p []byte) (int, error) {
	for piece := range slices.Chunk(p, pieceBytes) {
		if err := w.viewer.writeBinary(downloadHeader{"download", w.name, true}, piece); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (v *Viewer) writeDownload(d download) error {
	pieces := bufio.NewWriterSize(pieceWriter{v, d.name}, pieceBytes)
	if err := errors.Join(d.write(pieces), pieces.Flush()); err != nil {
		return err
	}
	return v.writeBinary(downloadHeader{"download", d.name, false})
}
