package scene

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Program is the scene's own kernels.
type Program struct {
	Sources    []*Source
	Incomplete bool // a source is missing, so a kernel that no other defines is no news
}

// Source is one OpenCL program.
type Source struct {
	Name   string    // as in "file.cl:kernel"
	Pos    fault.Pos // where the scene names it
	File   File
	Text   string
	Line   int  // of Text's first line in File
	Binary bool // Text is a precompiled program

	Defines     []Define
	Options     []string
	OptionsPos  fault.Pos
	IncludeDirs []File
}

// Define is a macro that the scene asks for.
type Define struct {
	Name, Text string
	Pos        fault.Pos
}

func (l *loader) readProgram(n *tomldoc.Node) {
	n = n.Table()
	before := l.errs.Len()
	common := Source{Line: 1, Defines: l.readDefines(n.Get("defines"))}
	l.readOptions(n.Get("options"), &common)
	common.IncludeDirs = append(common.IncludeDirs, l.scene.File.Beside("."))
	p := &l.scene.Program
	sound := l.errs.Len() == before

	for _, key := range []string{"sources", "binary"} {
		for _, item := range n.Get(key).List() {
			if !item.NeedText() {
				continue
			}
			s := common
			s.Name, s.Pos, s.Binary = item.Text(""), item.Pos, key == "binary"
			s.File = l.scene.File.Beside(s.Name)
			l.scene.Files = append(l.scene.Files, s.File)
			text, err := s.File.Read()
			if s.Text = string(text); err != nil {
				l.report(err, item.Pos)
				continue
			}
			if !s.Binary {
				s.Text = tomldoc.Decode(s.Text)
			}
			p.Sources = append(p.Sources, &s)
		}
	}
	if code := n.Get("code"); code != nil {
		s := common
		s.Name, s.Pos, s.File, s.Text, s.Line = "code", code.Pos, l.scene.File, code.Text(""), code.TextLine
		p.Sources = append(p.Sources, &s)
	}
	missing := l.errs.Len() > before
	n.Done()
	if !sound {
		p.Sources = nil // without its defines a source would only give false errors
	}
	p.Incomplete = missing || p.Sources == nil && l.errs.Len() > before // as with a misspelt "sources"
}

// readDefines takes a table, or a list of "NAME" and "NAME=TEXT".
func (l *loader) readDefines(n *tomldoc.Node) []Define {
	var defines []Define
	add := func(item *tomldoc.Node, name, text string) {
		if macro, _, _ := strings.Cut(strings.TrimSpace(name), "("); !identifier.MatchString(macro) {
			item.Errorf("%q cannot name a macro", name).Try(`Write defines = { N = 4 } or defines = ["N=4"], without -D.`)
		}
		defines = append(defines, Define{name, strings.ReplaceAll(text, "\n", " "), item.Pos})
	}
	if n.IsArray() {
		for _, item := range n.Items {
			name, text, found := strings.Cut(item.Text("_"), "=")
			if !found {
				text = "1"
			}
			add(item, name, text)
		}
		return defines
	}
	for _, item := range n.Entries() {
		text, isText := item.AsText()
		if !isText || slices.ContainsFunc(formula.Names(text), func(name string) bool { return l.find(name) != nil }) {
			text = l.literal(l.fixed().scalar(item))
		}
		add(item, item.Key, text)
	}
	return defines
}

// literal writes a value as OpenCL C.
func (l *loader) literal(f *formula.Formula) string {
	if f == nil {
		return ""
	}
	v := f.Value(l.scene.start)
	text := strconv.FormatFloat(v, 'e', -1, 64) + "f"
	switch {
	case f.Exact != nil:
		text = strconv.FormatInt(*f.Exact, 10)
	case math.IsNaN(v):
		text = "NAN"
	case math.IsInf(v, 0):
		text = strings.NewReplacer("+Inf", "INFINITY", "Inf", "INFINITY").Replace(strconv.FormatFloat(v, 'e', -1, 64))
	case !f.Real && v == math.Trunc(v):
		text = strconv.FormatFloat(v, 'f', 0, 64)
	}
	if math.Signbit(v) {
		return "(" + text + ")"
	}
	return text
}

// readOptions keeps -I for Tandem, which resolves includes itself, and the rest for the compiler.
func (l *loader) readOptions(n *tomldoc.Node, s *Source) {
	var words []string
	for _, item := range n.List() {
		s.OptionsPos = n.Pos
		if text := item.Text(""); n.IsArray() && strings.HasPrefix(text, "-I") {
			words = append(words, text) // as an item of its own, a folder may have blanks in its name
		} else {
			words = append(words, strings.Fields(text)...)
		}
	}
	for i := 0; i < len(words); i++ {
		dir, isInclude := strings.CutPrefix(words[i], "-I")
		if !isInclude {
			s.Options = append(s.Options, words[i])
			continue
		}
		if dir == "" && i+1 < len(words) {
			i++
			dir = words[i]
		}
		s.IncludeDirs = append(s.IncludeDirs, l.scene.File.Beside(strings.TrimSpace(dir)))
	}
}
