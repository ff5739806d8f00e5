package obj

import (
	"bytes"
	"io"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// statements reads a file's statements without their comments, and joins the lines of each.
type statements struct {
	keyword string       // It is in lower case, and empty if the format has no such keyword.
	words   decode.Lines // Its Rest has what follows the keyword.
	line    int          // The statement starts here.
	isWhole bool         // The statement has its line end.

	lines  *decode.Lines
	joined []byte
}

func newStatements(r io.Reader, size int64) *statements {
	return &statements{lines: decode.NewLines(decode.WithoutBOM(r), size)}
}

func eachStatement(src dataset.Source, visit func(*statements) error) error {
	file, err := src.From(0)
	if err != nil {
		return err
	}
	defer file.Close()
	s := newStatements(file, file.Size())
	for {
		err := s.next()
		if decode.IsEOF(err) {
			return nil
		}
		if err != nil {
			return decode.InFile(src.Name, err)
		}
		if err := visit(s); err != nil {
			return err
		}
	}
}

// next moves to the next statement, or returns io.EOF.
func (s *statements) next() error {
	for {
		if err := s.lines.Next(); err != nil {
			return err
		}
		if s.lines.Rest[0] != '#' {
			break
		}
	}
	s.line = s.lines.Number
	text, goesOn := s.lineText()
	s.words.Rest = text
	s.keyword = keywordOf(s.words.Word())
	// Other statements are passed over line by line, since a path may end in a backslash too.
	if !goesOn || s.keyword != "v" && s.keyword != "f" && s.keyword != "l" {
		return nil
	}
	s.joined = append(s.joined[:0], s.words.Rest...)
	for goesOn {
		err := s.lines.NextLine()
		if decode.IsEOF(err) {
			return decode.RefuseLine(s.lines.Number, "the last line ends in a backslash, and none continues it").Try(decode.CutShortRemedy)
		}
		if err != nil {
			return err
		}
		text, goesOn = s.lineText()
		s.joined = append(append(s.joined, ' '), text...)
	}
	s.words.Rest = s.joined
	return nil
}

// lineText returns the current line without its comment, or without the backslash that continues it.
func (s *statements) lineText() (text []byte, goesOn bool) {
	text = s.lines.Rest
	s.isWhole = text[len(text)-1] == s.lines.LineEnd
	// Old Windows programs print infinity as 1.#INF, which must not pass for 1 and a comment.
	if comment := bytes.IndexByte(text, '#'); comment >= 0 && !bytes.HasSuffix(text[:comment], []byte("1.")) {
		return text[:comment], false
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return bytes.CutSuffix(text, []byte(`\`))
}

// keywordOf knows the keywords that matter, and those that may come before the first vertex. The commonest come first.
func keywordOf(word []byte) string {
	for _, keyword := range []string{"v", "f", "vn", "vt", "l", "g", "o", "s", "usemtl", "mtllib", "vp", "curv", "curv2", "surf"} {
		if len(word) == len(keyword) && word[0]|0x20 == keyword[0] && (len(word) == 1 || bytes.EqualFold(word, []byte(keyword))) {
			return keyword
		}
	}
	return ""
}

// countWords counts the words that are left, without taking them.
func (s *statements) countWords() int {
	count, before := 0, byte(' ')
	for _, c := range s.words.Rest {
		if c > ' ' && before <= ' ' {
			count++
		}
		before = c
	}
	return count
}

func (s *statements) remedyForTooFew() string {
	if s.isWhole {
		return correctRemedy
	}
	return decode.CutShortRemedy
}
