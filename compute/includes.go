package compute

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
	"tandem/internal/scene/tomldoc"
)

// unit is a source with its includes written out. Tandem resolves them itself because drivers
// disagree on -I, cannot see embedded files, and cache builds without looking at headers.
type unit struct {
	source *scene.Source
	lines  []string
	places []fault.Pos // These say where each line came from.
	own    string      // This is the text without the built-in headers.

	headers  []scene.File // These are all the headers that were found.
	open     []scene.File // These files are being read, the outermost first.
	once     []scene.File // These headers have #pragma once. A header's index names its guard macro.
	finished []scene.File // These headers have #pragma once, and the compiler is sure to have read them.
	ifDepth  int          // This counts the open #if directives.
}

// maxLines stops headers that include each other many times over.
const maxLines = 1 << 20

var (
	includeLine = regexp.MustCompile(`^\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>|(\w(?:.*\S)?))`)
	onceLine    = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*pragma[ \t]+once\b`)
	numberLine  = regexp.MustCompile(`^\s*#\s*(line\s+)?\d+(\s+"[^"]*"( \d)*)?`)
	ifLine      = regexp.MustCompile(`^\s*#\s*(if|endif)`)
)

func expand(source *scene.Source) (*unit, error) {
	u := &unit{source: source}
	u.addGenerated(source.Wrapper.Before)
	// Defines become lines and not -D options, so that a value may hold spaces and quotes on every driver.
	for _, d := range source.Defines {
		u.add("#define "+d.Name+" "+d.Text, d.Pos)
	}
	err := u.addFile(source.File, source.Text, source.Lines)
	if err == nil && source.Wrapper.After != "" {
		err = u.addWrapper()
	}
	var library string
	library, u.own = u.splitOffLibrary()
	u.keepLibraryApart(library)
	return u, err
}

// Headers returns the files that a scene's sources include.
func Headers(program scene.Program) (files []scene.File) {
	for _, source := range program.Sources {
		if !source.Binary {
			u, _ := expand(source) // Headers that were found before an error count too.
			files = append(files, u.headers...)
		}
	}
	return files
}

func (u *unit) add(line string, pos fault.Pos) {
	u.lines, u.places = append(u.lines, line), append(u.places, pos)
}

func (u *unit) text() string { return strings.Join(u.lines, "\n") + "\n" }

// addFile appends a file's lines, with each header that it includes in the place of the directive.
// For text that is only a part of the file, numbers has the file's line for each of its own.
func (u *unit) addFile(file scene.File, text string, numbers []int) error {
	place := func(i int) fault.Pos {
		if i < len(numbers) {
			return fault.Pos{File: file.String(), Line: numbers[i]}
		}
		return fault.Pos{File: file.String(), Line: i + 1}
	}
	text = ctext.Normalise(text)
	bare := ctext.WithoutComments(text)
	code := strings.Split(bare, "\n")
	var guard string
	if onceLine.MatchString(bare) {
		start := place(0)
		guard = u.guard(file)
		u.add("#ifndef "+guard, start)
		defer u.add("#endif", start)
	}
	u.open = append(u.open, file)
	defer func() { u.open = u.open[:len(u.open)-1] }()
	for i, line := range strings.Split(text, "\n") {
		pos := place(i)
		if len(u.lines) > maxLines {
			return fault.Inputf(pos, "with its includes the source has over %d lines", maxLines).Try("Put #pragma once in the headers.")
		}
		if at := onceLine.FindStringIndex(code[i]); at != nil {
			line = replaceDirective(line, code[i], at[1], "#define "+guard)
			if u.ifDepth == 0 {
				u.finished = append(u.finished, file)
			}
		} else if at := numberLine.FindStringIndex(code[i]); at != nil {
			line = replaceDirective(line, code[i], at[1], "") // A #line would shift the line numbers in the compiler's errors.
		} else if match := ifLine.FindStringSubmatch(code[i]); match != nil {
			if match[1] == "if" {
				u.ifDepth++
			} else {
				u.ifDepth--
			}
		}
		match := includeLine.FindStringSubmatch(code[i])
		if match == nil {
			u.add(line, pos)
			continue
		}
		header, found := u.find(file, match[1]+match[2])
		if !found && match[3] == "" {
			u.add(line, pos) // This is an error only if the compiler reaches it.
			continue
		}
		// The text before the directive may end a comment, and the text after it may begin one.
		// The header goes between them.
		start := strings.IndexByte(code[i], '#')
		u.add(line[:start], pos)
		var err error
		if found {
			err = u.include(header, pos)
		} else {
			err = u.includeComputed(file, ctext.Lines(match[3])[0].Tokens, pos)
		}
		if err != nil {
			return err
		}
		u.add(line[len(match[0]):], pos)
	}
	return nil
}

func (u *unit) include(header scene.File, pos fault.Pos) error {
	if slices.Contains(u.open, header) || slices.Contains(u.finished, header) {
		return nil
	}
	u.headers = append(u.headers, header)
	text, err := header.Read()
	if err != nil {
		return fault.Locate(err, pos)
	}
	return u.addFile(header, tomldoc.Decode(string(text)), nil)
}

// guard names the macro that stands in for a header's #pragma once. Only the compiler knows
// which of the includes under an #if it reaches first.
func (u *unit) guard(header scene.File) string {
	if !slices.Contains(u.once, header) {
		u.once = append(u.once, header)
	}
	return fmt.Sprint("__tandem_once_", slices.Index(u.once, header))
}

// replaceDirective replaces a line from its # up to end. The code is that line without comments.
func replaceDirective(line, code string, end int, with string) string {
	return line[:strings.IndexByte(code, '#')] + with + line[end:]
}

// find looks beside the including file, the source and the scene, in the -I folders, and in
// the built-in library.
func (u *unit) find(from scene.File, name string) (scene.File, bool) {
	if name == "" {
		return scene.File{}, false
	}
	places := []scene.File{from.Beside(name), u.source.File.Beside(name)}
	for _, dir := range u.source.IncludeDirs {
		places = append(places, scene.File{Path: dir.Path + "/.", Builtin: dir.Builtin}.Beside(name))
	}
	if strings.HasPrefix(name, "tandem/") {
		places = append(places, scene.Library(name))
	}
	if i := slices.IndexFunc(places, scene.File.Exists); i >= 0 {
		return places[i], true
	}
	return scene.File{}, false
}
