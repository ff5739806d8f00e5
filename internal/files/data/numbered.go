package data

import (
	"cmp"
	"fmt"
	"math"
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
// do, and run*/out.vtk too. It does not if a file or a folder has that very name.
func IsPattern(path string) bool {
	if listedPlace(path) != nil {
		return true
	}
	if !anyNumber.MatchString(path) {
		return false
	}
	folder, name, _ := splitAtNumber(path) // A folder's own name may have a * or a %d in it.
	_, err := os.Stat(folder + name)
	return err != nil
}

// Title is the name of a file without its folder. In a pattern, * stands for the numbers.
func Title(path string) string {
	if at := listedPlace(path); at != nil {
		path = path[:at[0]] + "*" + path[at[1]:]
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

// WouldJoin reports whether a new file would become one of those that a pattern names.
func WouldJoin(path, pattern string) bool {
	if !IsPattern(pattern) || listedPlace(pattern) != nil {
		return false
	}
	path, _ = filepath.Abs(path) // Without a working folder, nothing matches.
	pattern, _ = filepath.Abs(pattern)
	at := lastPlace(pattern)
	if len(path) < at[0]+len(pattern)-at[1] || !strings.HasPrefix(path, pattern[:at[0]]) || !strings.HasSuffix(path, pattern[at[1]:]) {
		return false
	}
	number := path[at[0] : len(path)-len(pattern)+at[1]]
	return filepath.Base(number) == number && regexp.MustCompile("^"+numberPattern(pattern[at[0]:at[1]])+"$").MatchString(number)
}

// listedPlace finds the list of numbers in a pattern, or returns nil. Braces in the name of a folder or a file that exists are none.
func listedPlace(path string) []int {
	for _, at := range listedNumbers.FindAllStringIndex(path, -1) {
		end := at[1]
		for end < len(path) && !os.IsPathSeparator(path[end]) {
			end++
		}
		if _, err := os.Stat(path[:end]); err != nil {
			return at
		}
	}
	return nil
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
	if at := listedPlace(pattern); at != nil {
		for number := range strings.SplitSeq(pattern[at[0]+1:at[1]-1], ",") {
			paths = append(paths, pattern[:at[0]]+number+pattern[at[1]:])
		}
		return paths, nil
	}
	folder, name, rest := splitAtNumber(pattern)
	at := lastPlace(name)
	// The pattern's own text is quoted, and may be no valid UTF-8.
	matches, err := regexp.Compile("^" + regexp.QuoteMeta(name[:at[0]]) + numberPattern(name[at[0]:at[1]]) + regexp.QuoteMeta(name[at[1]:]) + "$")
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(cmp.Or(folder, "."))
	for _, entry := range entries {
		isHidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(name, ".")
		if isHidden || !matches.MatchString(entry.Name()) {
			continue
		}
		path := folder + entry.Name() + rest
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// lastPlace finds the number's place in a pattern. An earlier one is chance, as in my%20data_*.csv.
func lastPlace(pattern string) []int {
	all := anyNumber.FindAllStringIndex(pattern, -1)
	return all[len(all)-1]
}

// splitAtNumber cuts a pattern around its last name that has a number's place, which may be a folder's.
func splitAtNumber(pattern string) (folder, name, rest string) {
	end := lastPlace(pattern)[1]
	for end < len(pattern) && !os.IsPathSeparator(pattern[end]) {
		end++
	}
	folder, name = filepath.Split(pattern[:end])
	return folder, name, pattern[end:]
}

// numberPattern matches what *, %d or %04d stands for.
func numberPattern(place string) string {
	if place == "*" {
		return `.*\d.*`
	}
	if width, err := strconv.Atoi(strings.Trim(place, "%d")); err == nil && place[1] == '0' && width > 1 && width < 100 {
		return fmt.Sprintf(`(\d{%d}|-\d{%d}|-?[1-9]\d{%[1]d,})`, width, width-1)
	}
	return `-?\d+`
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
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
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
	for i, f := range files[1:] {
		if f.number == files[i].number {
			return nil, decode.Refuse("%s and %s have the same number, so they are not of one series", files[i].path, f.path).
				Try("Name the files of one series, as in out_%%04d.vtk.")
		}
	}
	return files, nil
}

var (
	startOfNumber = regexp.MustCompile(`\d+(\.\d*([eE][-+]?\d*)?|[eE][-+]\d*)?$`)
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
	if whole, _, hasPoint := strings.Cut(shared[len(before):], "."); hasPoint {
		tails := make([]string, len(paths))
		for i, path := range paths {
			_, tails[i], _ = strings.Cut(path[len(before):len(path)-len(after)], ".")
		}
		if !isFraction(before, whole, tails) {
			before += whole + "."
		}
	}
	return before, after
}

var nameOfTime = regexp.MustCompile(`(?i)(^|\PL)(t|time)$`)

// isFraction reports whether names have decimals after the point that they share, as t1.25 and t1.5 do.
// In run2.0010.vtk a count starts there.
func isFraction(before, whole string, tails []string) bool {
	isRagged := slices.ContainsFunc(tails, func(tail string) bool { return len(tail) != len(tails[0]) })
	for _, tail := range tails {
		// Decimals are either as many in every name, or do not end in 0.
		if strings.Contains(tail, ".") || isRagged && len(tail) > 1 && strings.HasSuffix(tail, "0") && !strings.ContainsAny(tail, "eE") {
			return false
		}
	}
	return before == "" || !isLetter(before[len(before)-1]) || whole == "0" || nameOfTime.MatchString(before)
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
