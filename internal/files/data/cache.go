package data

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
	"tandem/internal/files/digest"
)

// Cache opens a file again only when it has been saved again. Counting the frames of a trajectory
// takes a pass over it, and every edit of a scene asks anew. Any thread may use it, and the zero Cache is empty.
type Cache struct {
	mu      sync.Mutex
	members map[string]cachedMember
	series  map[string]cachedSeries
}

type cachedMember struct {
	*member
	infos []os.FileInfo // These are of its paths, as they were when it was opened.
}

type cachedSeries struct {
	*Series
	of []*member // These are all that it was made of, also one that it has left out.
}

// OpenSeries is Cache.Open for a file that is opened only once.
func OpenSeries(r Request) (*Series, error) { return new(Cache).Open(r) }

// Open counts the frames of a file, or of the numbered files that a pattern names.
func (c *Cache) Open(r Request) (*Series, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.members == nil {
		c.members, c.series = map[string]cachedMember{}, map[string]cachedSeries{}
	}
	sources := []dataset.Source{r.Source}
	var numbers []float64
	if IsPattern(r.Name) {
		files, err := filesOf(r.Name)
		if err != nil {
			return nil, decode.InFile(r.Name, err)
		}
		sources = nil
		for _, f := range files {
			sources = append(sources, dataset.OnDisk(f.path))
			numbers = append(numbers, f.number)
		}
	}
	members := make([]*member, len(sources))
	var lastErr error
	for i, source := range sources {
		members[i], lastErr = c.member(r, source)
		if lastErr != nil && (i == 0 || i < len(sources)-1) {
			return nil, lastErr
		}
	}
	key := r.key(r.Source)
	if !slices.Equal(c.series[key].of, members) {
		c.series[key] = cachedSeries{r.withoutUnfinished(members, numbers, lastErr), members}
	}
	return c.series[key].Series, nil
}

// withoutUnfinished joins the members, but for a last one that is still being written. lastErr is the error of opening that.
func (r Request) withoutUnfinished(members []*member, numbers []float64, lastErr error) *Series {
	last := len(members) - 1
	if last > 0 && lastErr == nil {
		lastErr = r.newSeries(members[last-1:], nil).checkWhole()
	}
	if lastErr == nil {
		return r.newSeries(members, numbers)
	}
	s := r.newSeries(members[:last], numbers[:last])
	s.Paths = append(s.Paths, members[last].source.Name)
	why := fault.Locate(decode.InFile(members[last].source.Name, lastErr), fault.Pos{})
	s.Notes = append(s.Notes, fault.Inputf(why.Pos, "this last file is left out, as one that is still being written: %s", why.What))
	return s
}

func (r Request) key(source dataset.Source) string {
	return fmt.Sprint(source.Name, r.Options, r.CountsColumns)
}

func (c *Cache) member(r Request, source dataset.Source) (*member, error) {
	key := r.key(source)
	if old, found := c.members[key]; found && slices.EqualFunc(old.infos, infosOf(old.paths()), digest.Unchanged) {
		return old.member, nil
	}
	before := infosOf([]string{source.Name}) // A file that grows while it is read must be read again.
	m, err := r.openMember(source)
	if err == nil {
		c.members[key] = cachedMember{m, append(before, infosOf(m.paths()[1:])...)}
	}
	return m, err
}

// infosOf has nil for a file that is not on the disk, which so never counts as unchanged.
func infosOf(paths []string) []os.FileInfo {
	infos := make([]os.FileInfo, len(paths))
	for i, path := range paths {
		infos[i], _ = os.Stat(path)
	}
	return infos
}
