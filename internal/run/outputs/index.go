package outputs

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"tandem/internal/files/export"
	"tandem/internal/files/output"
)

// openIndex starts the .pvd file of a series of VTK files. A resumed run keeps the entries from
// before its start.
func (s *Set) openIndex(save *save) (err error) {
	if save.indexPath == "" {
		return nil
	}
	var redone func() bool
	keepEarlier := true
	var past []export.Entry
	if s.stops.resumed {
		old, isOurs := readIndex(save.indexPath)
		past, err = s.pastEntries(save, old)
		if err != nil {
			return err
		}
		keepEarlier = !isOurs || len(past) < len(old)
		redone = func() bool { return isOurs && s.stops.sameNumbers && save.listed >= len(old) }
	}
	save.index, err = output.Grow(save.indexPath, keepEarlier, func(w io.Writer) error { return export.StartPVD(w, past) }, export.EndOfPVD)
	if err != nil {
		return err
	}
	save.listed = len(past)
	save.listsStart = slices.ContainsFunc(past, func(e export.Entry) bool {
		// After a checkpoint of format 1, another --every gives the first stop another number.
		return e.File == save.listing(s.stops.first) || e.Time == s.timestep()
	})
	s.replaced(save.index.Earlier, redone)
	return nil
}

func readIndex(path string) (entries []export.Entry, isOurs bool) {
	if !output.IsFile(path) {
		return nil, false
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	entries, err = export.ReadPVD(file)
	if err != nil {
		return nil, false
	}
	return entries, true
}

// pastEntries are those that are not of steps after the run's start.
func (s *Set) pastEntries(save *save, entries []export.Entry) (past []export.Entry, err error) {
	folder, _ := filepath.Split(save.indexPath)
	for _, e := range entries {
		number, inSeries := save.pattern.NumberOf(folder + filepath.FromSlash(e.File))
		taken := inSeries && number >= s.stops.firstNew()
		if taken && s.stops.known || !s.stops.known && math.Abs(e.Time) > math.Abs(s.timestep()) {
			continue
		}
		if taken {
			// The checkpoint does not say how the series was numbered, and this run needs the number.
			aside, err := output.SetAside(save.pattern.Path(number))
			if err != nil {
				return nil, err
			}
			if !aside.Exists() {
				continue
			}
			fmt.Fprintln(s.machine.Log, aside)
			e.File = filepath.ToSlash(aside.Is[len(folder):])
		}
		past = append(past, e)
	}
	return past, nil
}

// timestep is the time or, where that stands still, the step. ParaView takes files of one time for parts of a whole.
func (s *Set) timestep() float64 { return cmp.Or(s.session.Time(), float64(s.session.Steps())) }

// listing is a file of the series as its index names it.
func (s *save) listing(number int) string {
	folder, _ := filepath.Split(s.indexPath)
	return filepath.ToSlash(s.pattern.Path(number)[len(folder):])
}

// list adds the file of the present step to its index.
func (s *Set) list(save *save, number int) error {
	if save.index == nil || save.listsStart && s.stops.isDone(number) {
		return nil
	}
	save.listed++
	return save.index.Append(export.Entry{Time: s.timestep(), File: save.listing(number)}.Line())
}

// relistEarlier has an index that was set aside name the files that were set aside with it. Their
// old names now belong to this run's files.
func (s *save) relistEarlier(files []earlierFile) error {
	entries, isOurs := readIndex(s.index.Earlier.Is)
	if !isOurs {
		return nil
	}
	newNames := map[string]string{}
	for _, file := range files {
		if name, err := filepath.Rel(filepath.Dir(s.index.Earlier.Is), file.Is); err == nil {
			newNames[s.listing(file.number)] = filepath.ToSlash(name)
		}
	}
	for i, e := range entries {
		entries[i].File = cmp.Or(newNames[e.File], e.File)
	}
	return output.Write(s.index.Earlier.Is, func(w io.Writer) error {
		if err := export.StartPVD(w, entries); err != nil {
			return err
		}
		_, err := io.WriteString(w, export.EndOfPVD)
		return err
	})
}
