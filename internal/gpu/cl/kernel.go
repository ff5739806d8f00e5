package cl

import (
	"cmp"
	"runtime"
	"strings"
	"unsafe"
)

// Space is the address space of an argument.
type Space int

// These are the address spaces.
const (
	Global Space = 0x119B + iota
	Local
	Constant
	Private
)

// Arg is what the driver says of a kernel's argument. All of it is zero for a program that was
// built without -cl-kernel-arg-info, as a binary may be.
type Arg struct {
	Name     string
	Type     string // This has no qualifiers and no star. A typedef keeps its own name.
	Pointer  bool
	Space    Space
	ReadOnly bool
}

// Kernel is one kernel object with its own arguments.
type Kernel struct {
	Name          string
	Args          []Arg
	LargestGroup  int
	RequiredGroup [3]int // This is zero if the source requires no group size.
	LocalBytes    int64  // The kernel's body declares so much local memory.

	c  *Context
	id uintptr

	// These are passed to the driver by address. Kept here, they cost no allocation for each launch.
	global, group [3]int
	value         []byte
}

// NewKernel creates a kernel object. The name must be one of p.Kernels.
func (p *Program) NewKernel(name string) (*Kernel, error) {
	const argCount, largestGroup, requiredGroup, localBytes = 0x1191, 0x11B0, 0x11B1, 0x11B2
	c := p.c
	text := cString(p.symbols[name])
	defer c.lib.trace.show(unsafe.Pointer(text), "%q", name)()
	id, err := c.create(createKernel, name, &c.status, p.id, uintptr(unsafe.Pointer(text)), uintptr(unsafe.Pointer(&c.status)))
	if err != nil {
		return nil, err
	}
	k := &Kernel{Name: name, c: c, id: id}
	q := c.query(getKernelWorkGroupInfo, id, c.Device.id)
	k.LargestGroup, k.LocalBytes = int(q.number(largestGroup)), q.number(localBytes)
	copy(k.RequiredGroup[:], q.words(requiredGroup))
	info := c.query(getKernelInfo, id)
	k.Args = make([]Arg, info.number(argCount))
	if err := cmp.Or(q.err, info.err); err != nil {
		k.Release()
		return nil, err
	}
	for i := range k.Args {
		k.Args[i] = k.describe(i)
	}
	return k, nil
}

func (k *Kernel) describe(index int) Arg {
	const space, access, typeName, qualifier, name = 0x1196, 0x1197, 0x1198, 0x1199, 0x119A
	const readOnly, constBit = 0x11A0, 1
	q := k.c.query(getKernelArgInfo, k.id, uintptr(index))
	a := Arg{Name: asWritten(q.text(name)), Space: Space(q.number(space))}
	a.Type, a.Pointer = strings.CutSuffix(q.text(typeName), "*")
	a.Type = strings.TrimSpace(a.Type)
	a.ReadOnly = q.number(access) == readOnly || a.Space == Constant || a.Pointer && q.number(qualifier)&constBit != 0
	if q.err != nil {
		return Arg{}
	}
	return a
}

// SetValue passes bytes by value.
func (k *Kernel) SetValue(index int, value []byte) error {
	k.value = append(k.value[:0], value...)
	value = k.value
	defer runtime.KeepAlive(k)
	if t := k.c.lib.trace; t != nil {
		defer t.show(unsafe.Pointer(&value[0]), "[% x]", value)()
	}
	return k.c.doWithoutAllocating(setKernelArg, k.id, uintptr(index), uintptr(len(value)), uintptr(unsafe.Pointer(&value[0])))
}

// SetMem passes a buffer or an image.
func (k *Kernel) SetMem(index int, m *Mem) error {
	if t := k.c.lib.trace; t != nil {
		defer t.show(unsafe.Pointer(&m.id), "%s", t.name(m.id))()
	}
	return k.c.do(setKernelArg, k.id, uintptr(index), unsafe.Sizeof(m.id), uintptr(unsafe.Pointer(&m.id)))
}

// SetSampler passes a sampler.
func (k *Kernel) SetSampler(index int, s Sampler) error {
	return k.c.do(setKernelArg, k.id, uintptr(index), unsafe.Sizeof(s), uintptr(unsafe.Pointer(&s)))
}

// SetLocal gives a local argument its size in bytes.
func (k *Kernel) SetLocal(index, size int) error {
	return k.c.do(setKernelArg, k.id, uintptr(index), uintptr(size), 0)
}

// Launch queues the kernel over a range of dims axes. With a zero group the driver chooses one.
func (k *Kernel) Launch(dims int, global, group [3]int) error {
	k.global, k.group = global, group
	var local unsafe.Pointer
	if group[0] != 0 {
		local = unsafe.Pointer(&k.group)
	}
	if t := k.c.lib.trace; t != nil {
		defer t.show(unsafe.Pointer(&k.global), "%v", k.global[:dims])()
		defer t.show(local, "%v", k.group[:dims])()
	}
	defer runtime.KeepAlive(k)
	err := k.c.doWithoutAllocating(enqueueNDRangeKernel, k.c.queue, k.id, uintptr(dims), 0, uintptr(unsafe.Pointer(&k.global)), uintptr(local), 0, 0, 0)
	if err == nil || !Is(err, outOfResources) {
		return err
	}
	// The same status reports that an earlier kernel has faulted, but then a wait fails too.
	return cmp.Or(k.c.Finish(), ErrLaunchTooLarge)
}

// Release frees the kernel object.
func (k *Kernel) Release() {
	k.c.release(releaseKernel, k.id)
	k.id = 0
}
