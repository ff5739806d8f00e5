package results

import (
	"encoding/xml"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in:\n%s", part, text)
		}
	}
}

func TestJUnit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "junit.xml")
	err := WriteJUnit(path, []Case{
		{Scene: "heat", Name: "a", Seconds: 1e-7},
		{Scene: "wave", Name: "b", Seconds: 2},
		{Scene: "heat", Name: "x < y", Seconds: 0.5, Failures: []string{"first\n  remedy", "second \x1b"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	text := read(t, path)
	wantParts(t, text,
		`<testsuites tests="3" failures="1" time="2.500">`,
		`<testsuite name="heat" tests="2" failures="1" time="0.500">`,
		`<testsuite name="wave" tests="1" failures="0" time="2.000">`,
		`<testcase name="a" classname="heat" time="0.000"></testcase>`,
		`name="x &lt; y"`, `<failure message="first">`, "second")
	if err := xml.Unmarshal([]byte(text), new(struct{})); err != nil {
		t.Error(err)
	}
}

func TestPage(t *testing.T) {
	dir, img, failures := t.TempDir(), image.NewNRGBA(image.Rect(0, 0, 4, 3)), []string{"<b>differs</b>"}
	page, err := WritePage(dir, []Case{
		{Scene: "heat", Name: "a b", Failures: failures, Want: img, Got: img, Diff: img},
		{Scene: "../heat", Name: "A/B", Failures: failures, Got: img},
		{Scene: "heat", Name: "<i>probe</i>", Failures: failures},
		{Scene: "heat", Name: "passes", Got: img},
	})
	if err != nil {
		t.Fatal(err)
	}
	entries, err := os.ReadDir(dir)
	var got []string
	for _, e := range entries {
		got = append(got, e.Name())
	}
	pictures := []string{"heat-a-b-2.actual.png", "heat-a-b.actual.png", "heat-a-b.diff.png", "heat-a-b.expected.png"}
	if err != nil || !slices.Equal(got, append(pictures, "index.html")) {
		t.Errorf("wrote %v, %v", got, err)
	}
	text := read(t, page)
	wantParts(t, text, pictures...)
	wantParts(t, text, "3 of 4 tests failed", "&lt;b&gt;differs", "&lt;i&gt;probe", "No picture")
	if strings.Contains(text, "passes") {
		t.Error("the page shows a test that passed")
	}
}

func TestAwkwardNames(t *testing.T) {
	for _, name := range []string{"", "..", "\x00", "x" + strings.Repeat("熱", 300)} {
		if s := fileStem(Case{Name: name}); !filepath.IsLocal(s) || len(s) > 200 || !utf8.ValidString(s) {
			t.Errorf("%q became %q", name, s)
		}
	}
}
