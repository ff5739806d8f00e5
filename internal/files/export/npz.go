package export

import (
	"archive/zip"
	"io"
	"time"
)

// writeNPZ stores each field's .npy file in a zip archive, without compression.
func writeNPZ(w io.Writer, s Set) error {
	// The members have the format's earliest date, so that the same values always give the same file.
	date := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	archive := zip.NewWriter(w)
	for _, f := range s.Fields {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: f.Name + ".npy", Method: zip.Store, Modified: date})
		if err != nil {
			return err
		}
		if err := writeNPY(member, Set{Fields: []Field{f}}); err != nil {
			return err
		}
	}
	return archive.Close()
}
