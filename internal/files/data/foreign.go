package data

import (
	_ "embed"
	"regexp"
	"sync"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/charmap"

	"tandem/internal/files/decode"
)

//go:embed foreign.toml
var foreignTable string

// foreignFormat is one that Tandem knows and does not read. As a table it would be misread, or get a
// puzzling message. foreign.toml explains the fields.
type foreignFormat struct {
	Name, Extensions, Convert string
	Mark                      *regexp.Regexp
	Tabular                   bool
}

var foreignFormats = sync.OnceValue(func() []*foreignFormat {
	var table struct{ Format []*foreignFormat }
	if _, err := toml.Decode(foreignTable, &table); err != nil {
		panic(err) // The table is built in, and a test reads it.
	}
	return table.Format
})

// foreignFormatOf returns the format whose mark a file has, or else the one with its extension, or nil.
func foreignFormatOf(name string, head []byte) (found *foreignFormat, isMarked bool) {
	text, _ := charmap.ISO8859_1.NewDecoder().Bytes(head) // Each byte becomes one character, so that a pattern can match any.
	for _, f := range foreignFormats() {
		if f.Mark != nil && f.Mark.Match(text) {
			return f, true
		}
		if found == nil && hasExtension(name, f.Extensions) {
			found = f
		}
	}
	return found, false
}

func (f *foreignFormat) refusal() error {
	e := decode.Refuse("this is %s, which Tandem does not read", f.Name).Try("%s", f.Convert)
	if f.Convert == "" {
		e.Try("Export it as another format. %s", formatsRemedy)
	}
	if f.Tabular {
		e.Fix += "\nTo read its rows as a plain table, " + HowTo("skip", "LINES") + ", with the number of lines above them."
	}
	return e
}
