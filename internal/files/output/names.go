package output

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
)

var numberMark = regexp.MustCompile(`%0?\d{0,2}d`)

// Numbered reports whether path names a series, by a mark such as %04d.
func Numbered(path string) bool { return numberMark.MatchString(path) }

// Stem is what comes before the first mark.
func Stem(path string) string { return numberMark.Split(path, 2)[0] }

// Number is one path of a series.
func Number(path string, n int) string {
	return numberMark.ReplaceAllStringFunc(path, func(mark string) string { return fmt.Sprintf(mark, n) })
}

// Unused is the first of stem-001, stem-002 and so on that, with the extension, names no file.
func Unused(stem, extension string) string {
	for n := 1; ; n++ {
		path := fmt.Sprintf("%s-%03d%s", stem, n, extension)
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

// Confine refuses a path that is not in dir once its links are followed. It is for the names
// that the user has not spelt out.
func Confine(dir, path string) error {
	relative, err := filepath.Rel(resolve(dir), resolve(path))
	if err == nil && relative != "." && filepath.IsLocal(relative) {
		return nil
	}
	return fault.Inputf(fault.Pos{File: path}, "a symbolic link leads from here out of the folder %s", filepath.Clean(dir)).
		Try("Remove the link, or write to another folder.")
}

// Same reports whether two paths lead to one plain file, which need not exist.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	return resolve(a) == resolve(b)
}

// resolve is the absolute path without links, as far as it exists.
func resolve(path string) string {
	if target, err := follow(path); err == nil {
		path = target
	}
	path, _ = filepath.Abs(path) // without a working folder nothing is inside anything
	for rest := ""; ; path, rest = filepath.Dir(path), filepath.Join(filepath.Base(path), rest) {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(target, rest)
		}
		if path == filepath.Dir(path) {
			return filepath.Join(path, rest)
		}
	}
}

// Spare refuses an output that would replace one of the files that a run reads, or any scene or
// source: a flag whose FILE was forgotten takes the next word.
func Spare(path string, inputs []string) error {
	pos := fault.Pos{File: path}
	if slices.ContainsFunc(inputs, func(input string) bool { return Same(path, input) }) {
		return fault.Inputf(pos, "this output would replace one of the scene's own files").Try("Choose another name.")
	}
	if _, err := os.Stat(path); err == nil && IsSource(path) {
		return fault.Inputf(pos, "this output would replace a scene or a source").Try("Put the output's own name after its flag.")
	}
	return nil
}

// IsSource reports whether a name is that of a scene, a kernel, a header or a shader.
func IsSource(path string) bool {
	return slices.Contains([]string{".toml", ".cl", ".h", ".clh", ".inc", ".glsl"}, strings.ToLower(filepath.Ext(path)))
}
