package compute

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// imageType matches OpenCL's image types, and not a user's type with a name such as image_info.
var imageType = regexp.MustCompile(`^image[123]d(_array|_buffer|_msaa|_depth)*_t$`)

// resolvedType is what the name of a type means. Type.Width is 0 unless it is a scalar or a
// vector, and Size is 0 if even the size is unknown.
type resolvedType struct {
	Type elem.Type
	Size int
}

// resolve finds out what the type of one of the kernel's arguments is. A driver reports a typedef
// or a struct only by its name, so the compiler is asked. If it cannot tell, the type stays unknown.
func (p *program) resolve(name string, kernel *cl.Kernel) resolvedType {
	_, asked := p.types[name]
	if _, plain := elem.Parse(name); plain || asked || p.source.Binary || name == "void" {
		return p.resolved(name)
	}
	// One build answers for all of the kernel's arguments.
	names := []string{name}
	for _, a := range kernel.Args {
		_, plain := elem.Parse(a.Type)
		opaque := a.Type == "void" || a.Type == "sampler_t" || imageType.MatchString(a.Type)
		if !plain && !opaque && !slices.Contains(names, a.Type) {
			names = append(names, a.Type)
		}
	}
	p.resolveAll(names)
	return p.resolved(name)
}

// resolved is what a name means, as far as is known without asking the compiler again.
func (p *program) resolved(name string) resolvedType {
	if t, ok := elem.Parse(name); ok {
		return resolvedType{t, t.Size()}
	}
	return p.types[name]
}

// resolveAll asks the compiler for the size of each named type, and which scalar or vector it is.
func (p *program) resolveAll(names []string) {
	if names == nil {
		return
	}
	candidates := slices.DeleteFunc(elem.Types(), func(t elem.Type) bool {
		return t.Scalar == elem.Half && t.Width > 1 || t.Scalar == elem.Double && !p.context.Device.FP64
	})
	var lists strings.Builder
	lists.WriteString("#define __TANDEM_NAMES(X)")
	for i, name := range names {
		fmt.Fprintf(&lists, " X(%d, %s)", i, name)
	}
	lists.WriteString("\n#define __TANDEM_CANDIDATES(X, T)")
	for i, t := range candidates {
		fmt.Fprintf(&lists, " X(T, %s, %d)", t, i+1)
	}
	answers, err := p.ask("types", lists.String(), 2*len(names))
	for i, name := range names {
		var t resolvedType
		if err == nil {
			t.Size = answers[2*i]
			if which := answers[2*i+1]; which >= 1 && which <= len(candidates) && candidates[which-1].Size() == t.Size {
				t.Type = candidates[which-1]
			}
		}
		p.types[name] = t
	}
}

// ask builds a copy of the program, followed by some lines and by the kernel of the file in
// kernels/engine that has the topic's name. It runs that kernel, which writes so many numbers.
func (p *program) ask(topic, lines string, count int) (answers []int, err error) {
	question, err := scene.Library("engine/" + topic + ".cl").Read()
	if err != nil {
		return nil, err
	}
	options := strings.ReplaceAll(p.options, "-Werror", "-w") // The warnings about the question are not the user's.
	built, err := p.context.Build(topic+" of "+p.source.Name, p.text+lines+"\n"+string(question), options)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, built.Log)
	}
	defer built.Release()
	kernel, err := built.NewKernel("__tandem_" + topic)
	if err != nil {
		return nil, err
	}
	defer kernel.Release()
	mem, err := p.context.NewMem(topic, cl.Layout{Bytes: int64(4 * count)})
	if err != nil {
		return nil, err
	}
	defer p.context.Free(mem)
	if err := kernel.SetMem(0, mem); err != nil {
		return nil, err
	}
	if err := kernel.Launch(1, [3]int{1}, [3]int{}); err != nil {
		return nil, err
	}
	err = p.context.Map(mem, cl.Read, func(out []byte) error {
		for i := range count {
			answers = append(answers, int(binary.LittleEndian.Uint32(out[4*i:])))
		}
		return nil
	})
	return answers, err
}
