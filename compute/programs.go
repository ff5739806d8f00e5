package compute

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// program is a built source.
type program struct {
	*cl.Program
	context *cl.Context
	source  *scene.Source
	text    string // This is the source with its includes written out.
	ownText string // This is the part of it that the user wrote, which no upgrade of Tandem changes.
	options string
	types   map[string]resolvedType
	structs *knownStructs
	entry   *cacheEntry
	checked *instrumented // It is built for --check-bounds, and belongs to the borrower.

	// declarations reads the text when it is first called. It is nil for a binary.
	declarations func() ctext.Declarations
	// functions lists those that the user has defined, in the same way.
	functions func() []string

	ignoresGroup bool // Nothing in the text can observe the size of a work-group.
}

var groupWords = regexp.MustCompile(`\b(_*local\b|get_(local|enqueued|group|num_groups)|barrier)|(work|sub)_group`)

var assembly = regexp.MustCompile(`\b_*asm_*\b`)

// seesGroup reports whether source text might observe its work-group. Inline assembly can do so on
// a device that has groups in hardware, which a CPU does not.
func seesGroup(text string, device *cl.Device) bool {
	return groupWords.MatchString(text) || device.Type != "CPU" && assembly.MatchString(text)
}

// programs holds the programs that a simulation has borrowed from the cache.
type programs struct {
	context    *cl.Context
	cache      *Cache
	declared   scene.Program
	own        []*program // These are the scene's.
	private    []*program // These are those of Tandem's that the scene has needed so far.
	wrapped    []*program // These are the scene's with the kernel of a stencil written round them.
	incomplete bool       // One of the scene's sources is missing or did not compile.
}

// cacheKey is the same for two sources that build to the same program. It is empty for a source
// with errors.
func cacheKey(source *scene.Source) string {
	if source.Binary {
		return fmt.Sprint(source.Options, source.Text)
	}
	unit, err := expand(source)
	if err != nil {
		return "" // If there is an error, the build reports it.
	}
	key := fmt.Sprint(source.Options, unit.text())
	for _, d := range source.Defines {
		key += fmt.Sprint(d.Float != nil, d.Whole) // The same literal may be compiled in several ways.
	}
	return key
}

func (all *programs) buildOwn(plan scene.Program, errs *fault.List) {
	all.declared = plan
	all.incomplete = plan.Incomplete
	for _, source := range plan.Sources {
		p, err := all.cache.borrow(all.context, source, cacheKey(source), false)
		if err != nil {
			errs.Add(err)
			all.incomplete = true
			continue
		}
		all.own = append(all.own, p)
	}
}

func build(context *cl.Context, source *scene.Source) (*program, error) {
	p := &program{context: context, source: source, types: map[string]resolvedType{}, structs: &knownStructs{layouts: map[string]*elem.Struct{}}}
	if source.Binary {
		return p, p.loadBinary()
	}
	unit, err := expand(source)
	if err != nil {
		return nil, err
	}
	options := slices.Concat([]string{"-cl-kernel-arg-info"}, source.Options)
	if !slices.Contains(options, "-Werror") {
		options = append(options, "-w") // Otherwise compilers print their count of warnings to the terminal.
	}
	p.text, p.ownText, p.options = unit.text(), unit.own, strings.Join(options, " ")
	p.text, err = p.withTypedDefines(unit)
	if err != nil {
		return nil, err
	}
	p.declarations = sync.OnceValue(func() ctext.Declarations { return ctext.ReadDeclarations(optionMacros(source.Options) + p.text) })
	p.functions = sync.OnceValue(func() []string { return ctext.ReadDeclarations(p.ownText).FunctionNames() })
	p.ignoresGroup = !seesGroup(ctext.WithoutComments(p.text)+p.options, context.Device)
	p.Program, err = context.Build(source.Name, p.text, p.options)
	switch {
	case cl.Is(err, cl.InvalidOptions), err != nil && strings.Contains(p.Log, "processing command line"): // NVIDIA reports it in the second way.
		return nil, fault.Inputf(source.OptionsPos, "the compiler refuses the options %q", strings.Join(source.Options, " ")).
			Try("%s", strings.TrimSpace(p.Log+"\nUse OpenCL's own options, such as -cl-fast-relaxed-math."))
	case cl.Is(err, cl.BuildFailed):
		return nil, unit.errors(p.Log)
	case err != nil:
		return nil, fault.Locate(err, source.Pos)
	}
	return p, nil
}

var defineOption = regexp.MustCompile(`(?:^| )-D ?([^ =]+)(=\S*)?`)

// optionMacros returns the compiler's -D options as #define lines.
func optionMacros(options []string) string {
	var lines strings.Builder
	for _, match := range defineOption.FindAllStringSubmatch(strings.Join(options, " "), -1) {
		fmt.Fprintln(&lines, "#define", match[1], cmp.Or(match[2], "=1")[1:])
	}
	return lines.String()
}

func (p *program) loadBinary() error {
	unfit := fault.Inputf(p.source.Pos, "%s is not a program for %s", p.source.File, p.context.Device.Name).
		Try("A binary fits one device and driver: compile it for this one, or choose another with --device.")
	if p.source.Text == "" {
		return unfit
	}
	built, err := p.context.BuildBinary(p.source.Name, []byte(p.source.Text), strings.Join(p.source.Options, " "))
	switch {
	case cl.Is(err, cl.InvalidBinary), cl.Is(err, cl.BuildFailed):
		return unfit
	case err != nil:
		return fault.Locate(err, p.source.Pos)
	}
	p.Program = built
	return nil
}

func (all *programs) release() {
	for _, p := range slices.Concat(all.own, all.private, all.wrapped) {
		if p.checked != nil {
			p.checked.Release()
		}
		all.cache.giveBack(p)
	}
	all.own, all.private, all.wrapped = nil, nil, nil
}

// find returns the program that defines a launch's kernel, and the kernel's name without its file.
// Both the program and the error are nil if the kernel may be in a source that did not compile.
func (all *programs) find(l *plan.Launch, pos fault.Pos) (*program, string, error) {
	if l.Source != nil {
		p, err := all.findPrivate(l.Source)
		return p, l.Kernel, err
	}
	p, name, err := all.findOwn("kernel", l.Kernel, pos, func(p *program) []string { return p.Kernels })
	if err == nil {
		return p, name, nil
	}
	for _, p := range all.own {
		if _, defined := ctext.VoidFunctions(ctext.WithoutComments(p.text))[name]; defined && !slices.Contains(p.Kernels, name) {
			return nil, "", fault.Inputf(pos, "%s in %s is not compiled as a kernel", name, p.source.Name).
				Try("Declare it as kernel void %s(...), outside any #if that is false. A function of one cell goes in a stencil pass.", name)
		}
	}
	return nil, "", err
}

// findFunction is find for the function of a stencil.
func (all *programs) findFunction(function string, pos fault.Pos) (*program, string, error) {
	return all.findOwn("function", function, pos, func(p *program) []string {
		if p.functions == nil {
			return nil
		}
		return p.functions()
	})
}

// findOwn looks for a name, which may follow that of a file, among the names that each of the scene's
// programs has. It returns the bare name even with an error, which calls such a name a what.
func (all *programs) findOwn(what, wanted string, pos fault.Pos, namesIn func(*program) []string) (*program, string, error) {
	file, name := "", wanted
	if i := strings.LastIndex(name, ":"); i >= 0 {
		file, name = name[:i], name[i+1:]
	}
	var found []*program
	var known []string
	for _, p := range all.own {
		for _, has := range namesIn(p) {
			if file == "" {
				known = append(known, has)
			} else {
				known = append(known, p.source.Name+":"+has)
			}
			if has == name && (file == "" || file == p.source.Name || file == path.Base(p.source.Name)) {
				found = append(found, p)
			}
		}
	}
	found = all.nearest(found, pos)
	switch {
	case len(found) == 1:
		return found[0], name, nil
	case len(found) > 1:
		var qualified []string
		for _, p := range found {
			qualified = append(qualified, p.source.Name+":"+name)
		}
		return nil, name, fault.Inputf(pos, "%d sources define the %s %q", len(found), what, name).Try("Write one of: %s.", strings.Join(qualified, ", "))
	case all.incomplete:
		return nil, name, nil
	case len(all.own) == 0:
		return nil, name, fault.Inputf(pos, "unknown %s %q", what, wanted).Try(`The scene has no sources: add [program] with sources = ["FILE.cl"].`)
	}
	slices.Sort(known)
	return nil, name, fault.Inputf(pos, "unknown %s %q", what, wanted).Suggest(wanted, what+"s", slices.Compact(known))
}

// nearest returns those of the programs that a pass at pos looks in first: see scene.Program.Distance.
func (all *programs) nearest(found []*program, pos fault.Pos) []*program {
	distance := func(p *program) int { return all.declared.Distance(pos, p.source.Pos) }
	least := math.MaxInt
	for _, p := range found {
		least = min(least, distance(p))
	}
	return slices.DeleteFunc(found, func(p *program) bool { return distance(p) > least })
}

// findPrivate returns one of Tandem's own programs, which is built when it is first needed.
func (all *programs) findPrivate(source *scene.Source) (*program, error) {
	for _, p := range all.private {
		if p.source.File == source.File && slices.Equal(p.source.Defines, source.Defines) {
			return p, nil
		}
	}
	p, err := all.cache.borrow(all.context, source, fmt.Sprint(source.File, source.Defines), true)
	if err != nil {
		return nil, fault.Machinef("%s cannot compile Tandem's own %s", all.context.Device.Name, source.Name).At(source.Pos).
			Try("%v\nTry another device with --device.", err)
	}
	all.private = append(all.private, p)
	return p, nil
}
