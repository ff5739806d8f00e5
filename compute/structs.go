package compute

import (
	"fmt"
	"regexp"

	"tandem/internal/elem"
)

// checkOwnStruct refuses a buffer of structs for a pointer to any other type. A struct of another name
// will do if it has the same layout.
func (a *argument) checkOwnStruct(has *elem.Struct) error {
	name, p := a.declared.Type, a.launch.program
	// Without a size the pointer is to void, or its type is hidden. Any source's struct of the buffer's name has been measured.
	if has == nil || a.resolved.Size == 0 || name == has.Name || a.launch.sim.plan.LacksLayouts() {
		return nil
	}
	b := a.given.Buffer
	if a.resolved.Type.Width != 0 {
		return a.refuse("is given "+describe(a.given), "Declare it as a pointer to %s. To read one field, pass \"%s.FIELD\".\n"+
			"If the kernel means to see the bytes as %s, pass { type = %[3]q, value = %[2]q }.", has.Name, b.Name, a.resolved.Type.String())
	}
	wants, _ := p.layoutOf(name) // A type that cannot be measured is not the buffer's.
	if wants != nil && wants.Layout() == has.Layout() {
		return nil
	}
	return a.refuse("is given "+describe(a.given),
		`Make the two types the same. If the kernel means to see only bytes, pass { type = "uchar", value = %q }.`, b.Name)
}

// checkStructs refuses a buffer that cannot hold what a pointer to a struct takes it for.
// The kernel is to see the buffer's elements as the type has.
func (a *argument) checkStructs(has elem.Type) error {
	b, l, size := a.given.Buffer, a.launch, a.resolved.Size
	if size == 0 || a.resolved.Type.Width != 0 {
		return nil
	}
	sizes := fmt.Sprintf("has structs of %d bytes, and is given %s, whose elements have %d", size, b.Name, has.Size())
	// A buffer of scalars is often just so many bytes, but vectors are a layout of their own.
	if has.Width > 1 && size%has.Size() != 0 && has.Size()%size != 0 {
		return a.refuse(sizes, "Make the struct's members those of %s, which takes the space of %d numbers.\n"+
			`If the kernel means to see only bytes, pass { type = "uchar", value = %q }.`, has, has.Lanes(), b.Name)
	}
	shape, err := b.Shape(l.sim.Vars)
	if err != nil {
		return nil // The error is reported where the buffer is allocated.
	}
	needed := int64(1)
	if len(l.Over) > 0 && l.Over[0].Needs == 0 && takesOneEach(l.ownCode(), a.declared.Name) {
		needed = int64(l.Over[0].Value(l.sim.Vars))
	}
	if room := shape.Bytes / int64(size); room < needed {
		return a.refuse(fmt.Sprintf("%s: it has room for %d structs, and the kernel takes %d", sizes, room, needed),
			"Give %s %d bytes, or make over smaller.", b.Name, needed*int64(size))
	}
	return nil
}

var (
	branches  = regexp.MustCompile(`\b(if|for|while|switch|goto)\b|\?|&&|\|\|`)
	idOfFirst = regexp.MustCompile(`(\w+) = get_global_id \( 0 \) [,;]`)
)

// takesOneEach reports whether every work-item certainly uses the element of an argument that has its own id.
func takesOneEach(code, name string) bool {
	if branches.MatchString(code) {
		return false
	}
	indices := `get_global_id \( 0 \)`
	for _, match := range idOfFirst.FindAllStringSubmatch(code, -1) {
		assignments := regexp.MustCompile(`\b` + match[1] + ` (([-+*/%&|^]|<<|>>)?= |--)|-- ` + match[1] + `\b`)
		if len(assignments.FindAllString(code, -1)) == 1 {
			indices += "|" + match[1]
		}
	}
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + ` \[ (` + indices + `) \]`).MatchString(code)
}
