package export

import (
	"encoding/xml"
	"fmt"
	"io"
)

// Entry is one file of a series that ParaView opens as an animation.
type Entry struct {
	Time float64 `xml:"timestep,attr"`
	File string  `xml:"file,attr"` // The path has slashes, and starts from the collection's folder.
}

type collection struct {
	XMLName xml.Name `xml:"VTKFile"`
	Type    string   `xml:"type,attr"`
	Version string   `xml:"version,attr"`
	Entries []Entry  `xml:"Collection>DataSet"`
}

// WritePVD writes the collection file that lists a series.
func WritePVD(w io.Writer, entries []Entry) error {
	text, err := xml.MarshalIndent(collection{Type: "Collection", Version: "1.0", Entries: entries}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

// ReadPVD reads what WritePVD wrote.
func ReadPVD(r io.Reader) ([]Entry, error) {
	var c collection
	err := xml.NewDecoder(r).Decode(&c)
	return c.Entries, err
}
