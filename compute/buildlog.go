package compute

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/ctext"
)

// errorForms match a compiler's error. The first is clang's, in which most drivers differ only by
// the file's name. The second is PoCL's, and the third is EDG's.
var errorForms = []*regexp.Regexp{
	regexp.MustCompile(`^(.*?):(\d+):\d+: (?:fatal )?error: (.*)`),
	regexp.MustCompile(`^(?:fatal )?error: (.*?):(\d+):\d+(?: <[^>]*>)?: (.*)`),
	regexp.MustCompile(`^"(.*?)", line (\d+): (?:catastrophic )?error: (.*)`),
}

// unlinked matches how PoCL's linker and NVIDIA's report a missing function.
var unlinked = regexp.MustCompile(`(?:Cannot find symbol |Unresolved extern function ')(\w+)`)

// compilerError is an error at a line of the text that the driver was given, counted from 1.
type compilerError struct {
	line    int
	message string
}

func readLog(log string) (found []compilerError) {
	for line := range strings.Lines(log) {
		for _, form := range errorForms {
			if match := form.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
				number, _ := strconv.Atoi(match[2]) // The pattern matched only digits.
				found = append(found, compilerError{number, match[3]})
				break
			}
		}
	}
	return found
}

// errors turns a failed build's log into errors at the user's own files and lines.
func (u *unit) errors(log string) error {
	var errs fault.List
	for _, e := range readLog(log) {
		errs.Add(u.locate(e))
	}
	code := strings.Split(ctext.WithoutComments(u.text()), "\n")
	for _, match := range unlinked.FindAllStringSubmatch(log, -1) {
		name := match[1]
		i := slices.IndexFunc(code, regexp.MustCompile(`\b`+name+`\b`).MatchString)
		if i < 0 {
			continue
		}
		errs.Inputf(u.places[i], "the function %s is called, and has no body here", name).
			Try("%s", cmp.Or(includeFor(name), "Each source is a program of its own: #include the file that defines it. An inline function must also be static."))
	}
	if errs.Len() == 0 {
		return fault.Inputf(fault.Pos{File: u.source.File.String()}, "this does not compile; the driver says:").Try("%s", log)
	}
	return errs.Err()
}

// locate turns the compiler's place in the expanded source into a place in the user's files.
func (u *unit) locate(found compilerError) *fault.Error {
	message := strings.ReplaceAll(found.message, "'_cl_", "'") // PoCL renames the built-in functions.
	i := min(max(found.line, 1), len(u.lines)) - 1
	e := fault.Inputf(u.places[i], "%s", message).Try("| %s", strings.TrimSpace(u.lines[i]))
	if advice := advise(message, u.lines[i]); advice != "" {
		e.Fix += "\n" + advice
	}
	return e
}
