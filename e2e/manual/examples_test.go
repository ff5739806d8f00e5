//go:build linux

package manual

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// A block whose first line is a file's name in a comment is that file, an addition to it, or a diff of it.
var fileBlock = regexp.MustCompile(`\A(?:#|//) (add to )?([\w./]+\.(?:toml|cl))\n`)

// reader follows a page from top to bottom, in a folder that has the data files of the examples.
type reader struct {
	*harness.Sandbox
	t       *testing.T
	shrinks bool
	scenes  []string // those that the page has given whole
}

func newReader(t *testing.T, shrinks bool) *reader {
	t.Parallel()
	r := &reader{Sandbox: harness.New(t), t: t, shrinks: shrinks}
	r.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0") // or each size of range costs a compilation
	return r
}

func (r *reader) follow(page string) {
	for _, block := range fenced.FindAllStringSubmatch(read(r.t, page), -1) {
		language, text := block[1], block[2]
		switch file := fileBlock.FindStringSubmatch(text); {
		case language == "sh":
			r.commands(`(?m)^(?:\./)?(tandem\b.*)`, text)
		case language == "yaml":
			r.commands(`(?m)run: (tandem\b.*)`, text)
		case file == nil:
		case language == "diff":
			r.patch(file[2], strings.TrimPrefix(text, file[0]))
		case file[1] != "":
			r.Write(file[2], string(r.Read(file[2]))+"\n"+text)
		default:
			r.Write(file[2], text)
			if path.Ext(file[2]) == ".toml" {
				r.scenes = append(r.scenes, file[2])
			}
		}
	}
}

func (r *reader) patch(file, diff string) {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	text := string(r.Read(file))
	if count := strings.Count(text, before); count != 1 {
		r.t.Fatalf("%s has these lines %d times:\n%s", file, count, before)
	}
	r.Write(file, strings.Replace(text, before, after, 1))
}

// commands runs a block's lines. Each must exit with 0, or with 1 where its comment is "fails".
func (r *reader) commands(pattern, block string) {
	for _, line := range all(regexp.MustCompile(pattern), strings.ReplaceAll(block, "\\\n", " ")) {
		// The shell splits the line. The words come back by a descriptor that it does not redirect.
		split := r.Shell(`exec 9>&1; tandem() { printf '%s\0' tandem "$@" >&9; }; ` + line)
		split.Expect(r.t, 0)
		args := strings.Split(strings.TrimSuffix(split.Stdout, "\x00"), "\x00")[1:]
		if r.shrinks {
			args = shrink(r.t, args)
		}
		if opensWindow(args) {
			r.Display()
			args = append(args, "--frames", "2")
		}
		want := 0
		if strings.HasSuffix(line, "# fails") {
			want = 1
		}
		if got := r.runToEnd(args); got.Code != want {
			r.t.Fatalf("%s\nas %q: exit %d, want %d\n%s%s", line, args, got.Code, want, got.Stdout, got.Stderr)
		}
	}
}

// runToEnd presses Ctrl-C once a server has printed its address, since nothing else ends one.
func (r *reader) runToEnd(args []string) harness.Result {
	process := r.Start(args...)
	if len(args) > 0 && args[0] == "serve" {
		harness.Eventually(r.t, "the address", func() bool { return strings.Contains(process.Stdout(), "#token=") || process.Exited() })
		if !process.Exited() {
			process.Interrupt()
		}
	}
	return process.Wait()
}

func opensWindow(args []string) bool {
	return len(args) == 0 || args[0] == "run" || args[0] == "view" && !slices.Contains(args, "-o") && !slices.Contains(args, "--scene")
}

func TestExamplesRun(t *testing.T) {
	for _, page := range pages(t) {
		if page == tutorial || page == figures { // These run as written, in tests of their own.
			continue
		}
		t.Run(path.Base(page), func(t *testing.T) {
			r := newReader(t, true)
			r.bringData(read(t, page))
			r.follow(page)
			for _, scene := range r.scenes {
				command := "check"
				if strings.Contains(string(r.Read(scene)), "[[tests]]") {
					command = "test"
				}
				r.MustRun(command, scene)
			}
		})
	}
}

// The scenes themselves are run by make test.
func TestLayersQuoteTheirScenes(t *testing.T) {
	quotes := regexp.MustCompile("(?s)\\]\\((layers/[\\w-]+\\.toml)\\)\n\n```toml\n(.*?)```").FindAllStringSubmatch(read(t, "docs/layers.md")+read(t, "docs/light.md"), -1)
	if scenes := files(t, "docs/layers/*.toml"); len(quotes) != len(scenes) {
		t.Errorf("docs/layers.md and docs/light.md quote %d of the %d scenes", len(quotes), len(scenes))
	}
	for _, quote := range quotes {
		for table := range strings.SplitSeq(quote[2], "\n\n") {
			if !strings.Contains(read(t, "docs/"+quote[1]), table) {
				t.Errorf("docs/%s lacks what the manual quotes:\n%s", quote[1], table)
			}
		}
	}
}

const tutorial, figures = "docs/tutorial.md", "docs/figures.md"

func TestTutorialRunsAsWritten(t *testing.T) {
	r := newReader(t, false)
	r.follow(tutorial)
	r.Shell("ffprobe -v error -count_frames -show_entries stream=nb_read_frames pond.mp4").Expect(t, 0, "=151$")
	r.Shell("head -1 pond.csv").Expect(t, 0, "gauge,crest")
	r.Shell("cat junit.xml").Expect(t, 0, `tests="3" failures="0"`)
}
