package cl

import (
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"unsafe"
)

// Program is a built program.
type Program struct {
	Kernels []string
	Log     string // This is the build log, which is there after a failure too.

	c       *Context
	id      uintptr
	symbols map[string]string // This has the driver's own name for each kernel.
}

// wideGlobalSize replaces NVIDIA's get_global_size, which keeps 32 signed bits although its get_global_id
// has all 64. That driver's groups all have one size.
const wideGlobalSize = `#undef get_global_size
#define get_global_size(axis) ((size_t)(uint)get_num_groups(axis) * (uint)get_local_size(axis))
#line 1 "<source>"
`

// rawPlace matches a place in the log of a compiler that has ignored that #line, as NVIDIA's does in its errors.
var rawPlace = regexp.MustCompile(`<kernel>:\d+`)

// withoutPrefix has the places in a log count the lines after wideGlobalSize.
func withoutPrefix(log string) string {
	return rawPlace.ReplaceAllStringFunc(log, func(place string) string {
		line, _ := strconv.Atoi(strings.TrimPrefix(place, "<kernel>:")) // The pattern matched only digits.
		return fmt.Sprint("<source>:", line-strings.Count(wideGlobalSize, "\n"))
	})
}

// Build compiles source, which the trace calls name. On failure the program holds only its Log.
func (c *Context) Build(name, source, options string) (*Program, error) {
	if c.Device.IsNVIDIA() {
		source = wideGlobalSize + source
	}
	text := cString(source)
	var pin runtime.Pinner
	pin.Pin(text)
	defer pin.Unpin()
	id, err := c.create(createProgramWithSource, name, &c.status, c.context, 1, uintptr(unsafe.Pointer(&text)), 0, uintptr(unsafe.Pointer(&c.status)))
	if err != nil {
		return &Program{}, err
	}
	p, err := c.build(id, options)
	if c.Device.IsNVIDIA() {
		p.Log = withoutPrefix(p.Log)
	}
	return p, err
}

// BuildBinary is Build for a precompiled program, which must not be empty.
func (c *Context) BuildBinary(name string, binary []byte, options string) (*Program, error) {
	start, size := &binary[0], len(binary)
	var pin runtime.Pinner
	pin.Pin(start)
	defer pin.Unpin()
	id, err := c.create(createProgramWithBinary, name, &c.status, c.context, 1, uintptr(unsafe.Pointer(&c.Device.id)),
		uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&start)), 0, uintptr(unsafe.Pointer(&c.status)))
	if err != nil {
		return &Program{}, err
	}
	return c.build(id, options)
}

func (c *Context) build(id uintptr, options string) (*Program, error) {
	const kernelCount, kernelNames, buildLog = 0x1167, 0x1168, 0x1183
	defer c.lib.restoreSignals()
	p := &Program{c: c, id: id, symbols: map[string]string{}}
	text := cString(options)
	defer c.lib.trace.show(unsafe.Pointer(text), "%q", options)()
	err := c.do(buildProgram, id, 1, uintptr(unsafe.Pointer(&c.Device.id)), uintptr(unsafe.Pointer(text)), 0, 0)
	p.Log = c.query(getProgramBuildInfo, id, c.Device.id).text(buildLog)
	if err != nil {
		p.Release()
		return p, err
	}
	// NVIDIA's driver crashes when it is asked for the names of no kernels.
	if count := c.query(getProgramInfo, id); count.number(kernelCount) == 0 && count.err == nil {
		return p, nil
	}
	// Other drivers fail the query for such a program; an empty list says the same.
	symbols := c.query(getProgramInfo, id).text(kernelNames)
	for symbol := range strings.FieldsFuncSeq(symbols, func(r rune) bool { return r == ';' }) {
		name := asWritten(symbol)
		p.Kernels = append(p.Kernels, name)
		p.symbols[name] = symbol
	}
	return p, nil
}

// asWritten undoes PoCL's renaming of whatever shares its name with a built-in function, such as step.
func asWritten(name string) string { return strings.TrimPrefix(name, "_cl_") }

// Binary is the program as this driver compiled it.
func (p *Program) Binary() ([]byte, error) {
	const sizes, binaries = 0x1165, 0x1166
	defer p.c.lib.restoreSignals()
	q := p.c.query(getProgramInfo, p.id)
	size := q.number(sizes)
	binary := make([]byte, size+1)
	start := &binary[0]
	var pin runtime.Pinner
	pin.Pin(start)
	defer pin.Unpin()
	q.ask(binaries, unsafe.Sizeof(start), uintptr(unsafe.Pointer(&start)), 0)
	return binary[:size], q.err
}

// Release frees the program.
func (p *Program) Release() {
	p.c.release(releaseProgram, p.id)
	p.id = 0
}
