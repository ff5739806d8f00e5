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
	if t, ok := elem.Parse(name); ok {
		return resolvedType{t, t.Size()}
	}
	if t, asked := p.types[name]; asked || p.source.Binary || name == "void" {
		return t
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
	answers := make([]resolvedType, len(names))
	if err := p.askCompiler(names, answers); err != nil {
		clear(answers)
	}
	for i, n := range names {
		p.types[n] = answers[i]
	}
	return p.types[name]
}

// askCompiler builds a copy of the program with one more kernel, and runs that to fill in the
// answers. For each named type, the kernel writes its size, and which candidate it is, from 1.
func (p *program) askCompiler(names []string, answers []resolvedType) error {
	question, err := scene.Library("engine/types.cl").Read()
	if err != nil {
		return err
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
	built, err := p.context.Build("types of "+p.source.Name, p.text+lists.String()+"\n"+string(question), p.options)
	if err != nil {
		return err
	}
	defer built.Release()
	kernel, err := built.NewKernel("__tandem_types")
	if err != nil {
		return err
	}
	defer kernel.Release()
	mem, err := p.context.NewMem("types", cl.Layout{Bytes: int64(8 * len(names))})
	if err != nil {
		return err
	}
	defer p.context.Free(mem)
	if err := kernel.SetMem(0, mem); err != nil {
		return err
	}
	if err := kernel.Launch(1, [3]int{1}, [3]int{}); err != nil {
		return err
	}
	return p.context.Map(mem, cl.Read, func(out []byte) error {
		for i := range answers {
			answers[i].Size = int(binary.LittleEndian.Uint32(out[8*i:]))
			which := int(binary.LittleEndian.Uint32(out[8*i+4:]))
			if which >= 1 && which <= len(candidates) && candidates[which-1].Size() == answers[i].Size {
				answers[i].Type = candidates[which-1]
			}
		}
		return nil
	})
}
