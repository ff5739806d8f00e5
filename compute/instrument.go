package compute

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
	"tandem/internal/scene/bounds"
	"tandem/internal/scene/ctext"
)

// instrumented is one of the scene's programs, built again so that it checks its accesses to memory.
type instrumented struct {
	*cl.Program
	sites  []bounds.Site
	places []fault.Pos // These say where each line of the source came from.
}

// instrument builds the copy of the program that --check-bounds runs.
func (p *program) instrument() (*instrumented, error) {
	if p.source.Binary {
		return nil, fault.Inputf(p.source.Pos, "--check-bounds needs the source of %s", p.source.Name).Try("Give its source in sources, or leave out the flag.")
	}
	unit, err := expand(p.source)
	if err != nil {
		return nil, err
	}
	macros := optionMacros(p.source.Options)
	for range strings.Count(macros, "\n") {
		unit.places = slices.Insert(unit.places, 0, p.source.OptionsPos)
	}
	// The macros of -D are now in the text, and the warnings about the rewritten code are not the user's.
	options := strings.ReplaceAll(defineOption.ReplaceAllString(p.options, ""), "-Werror", "-w")
	tokens, err := p.preprocess(macros+p.text, options)
	if err != nil {
		return nil, p.cannotInstrument(err.Error())
	}
	kernels, err := p.pointerArguments()
	if err != nil {
		return nil, err
	}
	code := bounds.Read(tokens, kernels)
	built, err := p.buildRewritten(code, options)
	if err != nil {
		return nil, err
	}
	return &instrumented{Program: built, sites: code.Sites, places: unit.places}, nil
}

func (p *program) cannotInstrument(why string) error {
	return fault.Machinef("--check-bounds cannot rewrite %s for %s", p.source.Name, p.context.Device.Name).At(p.source.Pos).
		Try("Please report this, with the source. `oclgrind tandem render SCENE` checks every access too, at small sizes.\n%s", why)
}

// macroPragma matches the pragmas that may change a macro. Others, such as unroll, cannot stand without code.
var macroPragma = regexp.MustCompile(`^(push_macro|pop_macro|OPENCL EXTENSION)`)

// preprocess expands the macros of a text. Only the driver knows its own macros, so it is asked which
// branches of the conditions it takes: a copy of the directives has one kernel for each of those.
func (p *program) preprocess(text, options string) ([]ctext.Token, error) {
	lines := ctext.Lines(text)
	name := func(branch ctext.Line) string { return fmt.Sprint("__tandem_branch_", branch.First) }
	marked := []string{"__kernel void __tandem_branches(int __tandem_unused) {}"}
	var question string
	for _, line := range lines {
		if line.Directive != "" && (line.Directive != "pragma" || macroPragma.MatchString(ctext.Spell(line.Tokens))) {
			marked = append(marked, "#"+line.Directive+" "+ctext.Spell(line.Tokens))
		}
		if line.OpensBranch() {
			marked = append(marked, "#define "+strings.ToUpper(name(line)))
			question += fmt.Sprintf("#ifdef %s\n__kernel void %s(int __tandem_unused) {}\n#endif\n", strings.ToUpper(name(line)), name(line))
		}
	}
	var taken []string
	if question != "" {
		built, err := p.context.Build("branches of "+p.source.Name, strings.Join(marked, "\n")+"\n"+question, options)
		if err != nil {
			return nil, fmt.Errorf("%w\n%s", err, built.Log)
		}
		taken = built.Kernels
		built.Release()
	}
	return ctext.Preprocess(lines, func(branch ctext.Line) bool { return slices.Contains(taken, name(branch)) }), nil
}

// pointerArguments lists the arguments of each kernel that point to memory.
func (p *program) pointerArguments() (map[string][]bounds.Argument, error) {
	kernels := map[string][]bounds.Argument{}
	for _, name := range p.Kernels {
		kernel, err := p.NewKernel(name)
		if err != nil {
			return nil, fault.Locate(err, p.source.Pos)
		}
		kernels[name] = nil
		for i, declared := range kernel.Args {
			a, isLocal := argument{declared: declared}, declared.Space == cl.Local
			if declared.Name != "" && (a.isPointer() || isLocal) {
				kernels[name] = append(kernels[name], bounds.Argument{Index: i, Name: declared.Name, Local: isLocal})
			}
		}
		kernel.Release()
	}
	return kernels, nil
}

// buildRewritten builds the code with its checks. Only the compiler can tell that a subscript is of a
// vector, so the checks that it refuses for that reason are left out, and it is asked again.
func (p *program) buildRewritten(code *bounds.Program, options string) (*cl.Program, error) {
	header, err := scene.Library("engine/bounds.h").Read()
	if err != nil {
		return nil, err
	}
	for {
		text := fmt.Sprintf("#define __TANDEM_LOCALS %d\n%s%s", code.MostLocals(), header, code.Rewrite())
		built, err := p.context.Build(p.source.Name+" with bounds checks", text, options)
		if err == nil {
			return built, nil
		}
		if !omitVectorSites(code, strings.Split(text, "\n"), built.Log) {
			firstError, _, _ := strings.Cut(built.Log, "\n")
			return nil, p.cannotInstrument(cmp.Or(firstError, err.Error()))
		}
	}
}

// omitVectorSites reports whether the log of a build has named any such site that was not yet left out.
func omitVectorSites(code *bounds.Program, lines []string, log string) (omitted bool) {
	for _, e := range readLog(log) {
		if !strings.Contains(e.message, "address of vector element") || e.line < 1 || e.line > len(lines) {
			continue
		}
		if site, found := bounds.SiteOn(lines[e.line-1]); found && !code.Sites[site].Omit {
			code.Sites[site].Omit = true
			omitted = true
		}
	}
	return omitted
}
