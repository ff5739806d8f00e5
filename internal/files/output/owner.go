package output

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"tandem/internal/fault"
)

// Owner decides about every file that a command reads or writes. The command tells it the inputs,
// declares each output, and then reserves them all, before it runs anything.
//
// Any thread may use an Owner. The zero Owner is ready for use, and the caller calls Close.
type Owner struct {
	// OnLeftover, if set, hears of what would stay behind if this process died.
	OnLeftover func(Leftover)

	mu     sync.Mutex
	inputs []input
	claims []Claim
	locks  map[string]*lock
}

type input struct{ path, what string }

// Claim is an output: one file, or the files of a series from one number to another.
type Claim struct {
	Pattern     Pattern
	First, Last int

	// Updates are the inputs that the output may replace, since it is their own later state.
	Updates []string

	// IsCheckpoint says that the writer sets aside a checkpoint that it does not supersede. No other output may replace one.
	IsCheckpoint bool
}

// SceneFiles is what Reads calls the files of a scene.
const SceneFiles = "one of the scene's own files"

// Reads notes inputs, and what to call one of them in a message.
func (o *Owner) Reads(what string, paths ...string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, path := range paths {
		if in := (input{path, what}); !slices.Contains(o.inputs, in) {
			o.inputs = append(o.inputs, in)
		}
	}
}

// DeclareFiles is Declare for single files. It skips an empty path.
func (o *Owner) DeclareFiles(paths ...string) error {
	var errs fault.List
	for _, path := range paths {
		if path != "" {
			errs.Add(o.Declare(Claim{Pattern: Literal(path)}))
		}
	}
	return errs.Err()
}

// Declare refuses an output that would replace an input or another output, or that cannot be
// written. It leaves nothing on the disk.
func (o *Owner) Declare(c Claim) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	others := o.claims
	o.claims = append(o.claims, c)
	first := c.Pattern.Path(c.First)
	if err := o.allow(first, c.Updates); err != nil {
		return err
	}
	for _, in := range o.inputs {
		if path, found := c.find(resolve(in.path)); found {
			if err := o.allow(path, c.Updates); err != nil {
				return err
			}
		}
	}
	if !c.IsCheckpoint && holdsCheckpoint(first) {
		return fault.Inputf(fault.Pos{File: first}, "this output would replace a checkpoint").Try("Choose another name. To go on from the checkpoint, give --resume.")
	}
	for _, other := range others {
		if path, found := c.overlap(other); found {
			return fault.Inputf(fault.Pos{File: path}, "two outputs have this path").Try("Give each its own. Buffers share a file as in --save pos,vel=FILE.vtp.")
		}
	}
	return Check(first)
}

// Allow refuses a path that leads to an input, other than those that it updates. A series asks
// for each of its files, since any of them may be a link.
func (o *Owner) Allow(path string, updates ...string) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.allow(path, updates)
}

func (o *Owner) allow(path string, updates []string) error {
	if _, err := os.Stat(path); err != nil {
		return nil // There is nothing to replace.
	}
	leadsTo := func(other string) bool { return Same(path, other) }
	if slices.ContainsFunc(updates, leadsTo) {
		return nil
	}
	pos := fault.Pos{File: path}
	for _, in := range o.inputs {
		if leadsTo(in.path) {
			return fault.Inputf(pos, "this output would replace %s", in.what).Try("Choose another name.")
		}
	}
	// A flag whose FILE was forgotten takes the next word, which is most often a scene.
	if IsSource(path) {
		return fault.Inputf(pos, "this output would replace a scene or a source").Try("Put the output's own name after its flag.")
	}
	return nil
}

// find gives the claim's own name for a resolved path, if that is one of its files.
func (c Claim) find(resolved string) (path string, found bool) {
	if !c.Pattern.Numbered() {
		return c.Pattern.Stem(), Same(c.Pattern.Stem(), resolved)
	}
	number, found := c.Pattern.resolved().NumberOf(resolved)
	return c.Pattern.Path(number), found && number >= c.First && number <= c.Last
}

// overlap finds a file that two claims share.
func (c Claim) overlap(other Claim) (path string, found bool) {
	switch {
	case !other.Pattern.Numbered():
		return c.find(resolve(other.Pattern.Stem()))
	case !c.Pattern.Numbered():
		return other.find(resolve(c.Pattern.Stem()))
	}
	// Two series that ever meet, as a%d and a1%d do, meet among the first files of one of them.
	const enough = 20_000
	for _, pair := range [][2]Claim{{c, other}, {other, c}} {
		a, b := pair[0], pair[1]
		fromA, fromB := a.Pattern.resolved(), b.Pattern.resolved()
		for n := a.First; n <= a.Last && n-a.First < enough; n++ {
			if number, found := fromB.NumberOf(fromA.Path(n)); found && number >= b.First && number <= b.Last {
				return a.Pattern.Path(n), true
			}
		}
	}
	return "", false
}

// Reserve keeps other runs from writing the declared outputs, until Close. It makes their folders.
func (o *Owner) Reserve() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	// A run that has just been killed holds its locks until the system has freed its memory.
	const patience = 3 * time.Second
	deadline := time.Now().Add(patience)
	var errs fault.List
	for _, c := range o.claims {
		if _, direct, _ := Target(c.Pattern.Path(c.First)); direct {
			continue
		}
		name := lockName(c.Pattern)
		if o.locks[name] == nil && !o.takeBy(name, deadline) {
			errs.Inputf(fault.Pos{File: c.Pattern.String()}, "another run of Tandem is writing this file").Try("Wait for that run to end, or choose another name.")
		}
	}
	return errs.Err()
}

// ReserveUnused reserves the first of stem-001, stem-002 and so on that, with the extension, is
// no file and no other run's. The caller calls release once the file is there.
func (o *Owner) ReserveUnused(stem, extension string) (path string, release func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for n := 1; ; n++ {
		path := fmt.Sprintf("%s-%03d%s", stem, n, extension)
		name := lockName(Literal(path))
		if inUse(path) || o.locks[name] != nil || !o.take(name) {
			continue
		}
		if inUse(path) { // Another run has finished it meanwhile.
			o.release(name)
			continue
		}
		return path, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.release(name)
		}
	}
}

// PartsSuffix ends the name of the folder that holds the parts of an unfinished output.
const PartsSuffix = ".parts"

func inUse(path string) bool {
	_, fileErr := os.Lstat(path)
	_, partsErr := os.Lstat(path + PartsSuffix)
	return fileErr == nil || partsErr == nil
}

// take reports whether the lock was free.
func (o *Owner) take(name string) bool {
	l, free := tryLock(name)
	if !free {
		return false
	}
	if o.locks == nil {
		o.locks = map[string]*lock{}
	}
	o.locks[name] = l
	o.Leaves(Leftover{Path: name})
	return true
}

// takeBy is take, tried again until a deadline.
func (o *Owner) takeBy(name string, deadline time.Time) bool {
	for !o.take(name) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(50 * time.Millisecond)
	}
	return true
}

func (o *Owner) release(name string) {
	if l := o.locks[name]; l != nil {
		l.release()
		delete(o.locks, name)
	}
}

// Leaves passes a leftover on to OnLeftover.
func (o *Owner) Leaves(l Leftover) {
	if o.OnLeftover != nil {
		o.OnLeftover(l)
	}
}

// Close gives up all reservations.
func (o *Owner) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for name := range o.locks {
		o.release(name)
	}
}
