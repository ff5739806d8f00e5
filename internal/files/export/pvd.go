package export

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// Entry is one file of a series that ParaView opens as an animation.
type Entry struct {
	Time float64 `xml:"timestep,attr"`
	File string  `xml:"file,attr"` // The path has slashes, and starts from the collection's folder.
}

// Line is the entry as a collection file has it.
func (e Entry) Line() string {
	var file strings.Builder
	_ = xml.EscapeText(&file, []byte(e.File)) // A builder takes every write.
	return fmt.Sprintf("    <DataSet timestep=\"%v\" file=\"%s\"></DataSet>\n", e.Time, &file)
}

// EndOfPVD follows the last entry of a collection file.
const EndOfPVD = "  </Collection>\n</VTKFile>\n"

// StartPVD writes a collection file up to its end, so that more lines can follow.
func StartPVD(w io.Writer, entries []Entry) error {
	var text strings.Builder
	text.WriteString(xml.Header + "<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n")
	for _, e := range entries {
		text.WriteString(e.Line())
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// ReadPVD reads the entries of a collection file.
func ReadPVD(r io.Reader) ([]Entry, error) {
	var collection struct {
		XMLName xml.Name `xml:"VTKFile"`
		Entries []Entry  `xml:"Collection>DataSet"`
	}
	err := xml.NewDecoder(r).Decode(&collection)
	return collection.Entries, err
}
