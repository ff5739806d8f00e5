package data

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// These stand for the number in the name of a series of files.
var (
	anyNumber     = regexp.MustCompile(`\*|%0?\d*d`)
	listedNumbers = regexp.MustCompile(`\{[^{},]+(,[^{},]+)+\}`)
)

// IsPattern reports whether a path names numbered files, as out*.vtk, out%04d.vtk and out{10,20}.vtk
// do. It does not if a file has that very name.
func IsPattern(path string) bool {
	if !anyNumber.MatchString(filepath.Base(path)) && !listedNumbers.MatchString(path) {
		return false
	}
	_, err := os.Stat(path)
	return err != nil
}

// Title is the name of a file without its folder. In a pattern, * stands for the numbers.
func Title(path string) string {
	if IsPattern(path) {
		path = listedNumbers.ReplaceAllString(path, "*")
	}
	return filepath.Base(path)
}

// Stem is a Title without its extension and any numbers, for the name of another file.
func Stem(path string) string {
	name := strings.TrimSuffix(Title(path), ".gz")
	name = strings.TrimSuffix(name, filepath.Ext(name))
	if IsPattern(path) {
		name = cmp.Or(strings.Trim(anyNumber.ReplaceAllString(name, ""), "-_. "), "series")
	}
	return name
}

// numberedFile is one of a series.
type numberedFile struct {
	path   string
	number float64
}

// filesOf returns the files that a pattern names, in the order of their numbers.
func filesOf(pattern string) ([]numberedFile, error) {
	paths, err := matchesOf(pattern)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, decode.Refuse("no file has such a name").Try("Check the path. In a scene, paths are relative to the scene file.")
	}
	return inOrder(paths)
}

func matchesOf(pattern string) (paths []string, err error) {
	if at := listedNumbers.FindStringIndex(pattern); at != nil {
		for number := range strings.SplitSeq(pattern[at[0]+1:at[1]-1], ",") {
			paths = append(paths, pattern[:at[0]]+number+pattern[at[1]:])
		}
		return paths, nil
	}
	folder, base := filepath.Split(pattern)
	at := anyNumber.FindStringIndex(base)
	middle := `-?\d+`
	if base[at[0]] == '*' {
		middle = `.*\d.*`
	}
	// The pattern's own text is quoted, and may be no valid UTF-8.
	matches, err := regexp.Compile("^" + regexp.QuoteMeta(base[:at[0]]) + middle + regexp.QuoteMeta(base[at[1]:]) + "$")
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(cmp.Or(folder, "."))
	for _, entry := range entries {
		isHidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(base, ".")
		if matches.MatchString(entry.Name()) && !entry.IsDir() && !isHidden {
			paths = append(paths, folder+entry.Name())
		}
	}
	return paths, err
}

// inOrder sorts files whose paths differ only in one number.
func inOrder(paths []string) ([]numberedFile, error) {
	if len(paths) == 1 {
		return []numberedFile{{path: paths[0]}}, nil
	}
	before, after := sharedEnds(paths)
	files := make([]numberedFile, len(paths))
	for i, path := range paths {
		number, err := strconv.ParseFloat(path[len(before):len(path)-len(after)], 64)
		if err != nil {
			other := paths[0]
			if i == 0 {
				other = paths[len(paths)-1]
			}
			return nil, decode.Refuse("%s and %s differ in more than a number, so they are not of one series", other, path).
				Try("Name the files of one series, as in out_*.vtk.")
		}
		files[i] = numberedFile{path, number}
	}
	slices.SortStableFunc(files, func(a, b numberedFile) int { return cmp.Compare(a.number, b.number) })
	return files, nil
}

var (
	startOfNumber = regexp.MustCompile(`\d+(\.\d*([eE][-+]?\d*)?)?$`)
	endOfNumber   = regexp.MustCompile(`^\d*(\.\d+)?([eE][-+]\d+)?`)
)

// sharedEnds returns what all paths start and end with, less any part of the number that lies between.
func sharedEnds(paths []string) (before, after string) {
	before, after = paths[0], paths[0]
	for _, path := range paths {
		for !strings.HasPrefix(path, before) {
			before = before[:len(before)-1]
		}
	}
	shared := before
	before = strings.TrimSuffix(before, startOfNumber.FindString(before))
	for _, path := range paths {
		for !strings.HasSuffix(path[len(before):], after) {
			after = after[1:]
		}
	}
	after = strings.TrimPrefix(after, endOfNumber.FindString(after))
	// In run2.0010.vtk the point starts no fraction. A time has as many decimals in every name, or starts with 0.
	if whole, _, hasPoint := strings.Cut(shared[len(before):], "."); hasPoint && len(before) > 0 && isLetter(before[len(before)-1]) && whole != "0" {
		before += whole + "."
	}
	return before, after
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// PatternOf returns the pattern that names just these numbered files.
func PatternOf(paths []string) (string, error) {
	files, err := inOrder(slices.Compact(slices.Sorted(slices.Values(paths))))
	if err != nil {
		return "", fault.Locate(err, fault.Pos{})
	}
	if len(files) == 1 {
		return files[0].path, nil
	}
	before, after := sharedEnds(paths)
	if star := before + "*" + after; IsPattern(star) {
		if all, err := filesOf(star); err == nil && slices.Equal(all, files) {
			return star, nil
		}
	}
	numbers := make([]string, len(files))
	for i, f := range files {
		numbers[i] = f.path[len(before) : len(f.path)-len(after)]
	}
	return before + "{" + strings.Join(numbers, ",") + "}" + after, nil
}
