package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/render"
)

// Memory is Tandem's own account of what it allocates, which works on any vendor's device.
type Memory struct {
	Total    int64  `json:"total_bytes"`
	Peak     int64  `json:"peak_bytes"`
	Capacity int64  `json:"capacity_bytes"`
	Items    []Item `json:"items"`
}

// Item is one of the scene's buffers, or all that Tandem adds for one purpose. What is shared counts once.
type Item struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`

	buffer *scene.Buffer // It is nil for what only OpenGL has.
	size   [3]int
}

// Private reports whether the item is Tandem's own, and not the scene's.
func (i Item) Private() bool { return i.buffer == nil || i.buffer.Private }

// Memory is what the session needs with these windows.
func (s *Session) Memory(windows []WindowSpec) (Memory, error) {
	m, err := s.allocations(windows)
	return m.gathered(), err
}

// gathered joins the items of one name.
func (m Memory) gathered() Memory {
	items := []Item{}
	for _, item := range m.Items {
		if i := slices.IndexFunc(items, func(other Item) bool { return other.Name == item.Name }); i >= 0 {
			items[i].Bytes = min(items[i].Bytes+item.Bytes, 1<<62)
		} else {
			items = append(items, item)
		}
	}
	m.Items = items
	return m
}

// allocations has an item for each. Tandem's own are named by what they serve.
func (s *Session) allocations(windows []WindowSpec) (Memory, error) {
	m := Memory{Capacity: s.choice.Device.Memory}
	vars := s.Plan.NewVars()
	add := func(perView bool, view *plan.View, suffix string) error {
		for _, b := range s.Plan.Buffers {
			if b.PerView() != perView || perView && !view.Has(b) {
				continue
			}
			shape, err := b.Shape(vars)
			if err != nil {
				return err
			}
			name, copyName := b.Name+suffix, b.Name+suffix+", OpenGL's copy"
			if b.Private {
				name = "for " + s.Plan.Purpose(b) + suffix
				copyName = name
			}
			m.Items = append(m.Items, Item{name, shape.Bytes, b, shape.Size})
			if s.Sim != nil && s.Sim.KeepsStart(b) {
				m.Items = append(m.Items, Item{Name: name + ", its starting contents", Bytes: shape.Bytes})
			}
			if s.copied[b.Index] {
				m.Items = append(m.Items, Item{Name: copyName, Bytes: shape.Bytes})
			}
		}
		return nil
	}
	err := add(false, nil, "")
	for _, w := range windows {
		for i, o := range w.Viewports() {
			if err != nil {
				break
			}
			suffix := s.suffixFor(w.Plan, i)
			vars = s.varsOf(o)
			err = add(true, o.Plan, suffix)
			if !s.job.Blind {
				m.Items = append(m.Items, Item{Name: "picture" + suffix, Bytes: s.pictureBytes(w, o)})
			}
		}
	}
	for _, item := range m.Items {
		m.Total = min(m.Total+item.Bytes, 1<<62)
	}
	m.Peak = max(s.peak, m.Total)
	return m, err
}

// suffixFor tells the items of one view from those of the scene's others, as in " (window 2, view 1)".
func (s *Session) suffixFor(window *plan.Window, view int) string {
	var names []string
	if len(s.Plan.Windows) > 1 {
		names = append(names, fmt.Sprint("window ", slices.Index(s.Plan.Windows, window)+1))
	}
	if len(window.Views) > 1 {
		names = append(names, fmt.Sprint("view ", view+1))
	}
	if names == nil {
		return ""
	}
	return " (" + strings.Join(names, ", ") + ")"
}

// pictureBytes is the GL memory into which a view of a window is drawn.
func (s *Session) pictureBytes(w WindowSpec, o Viewport) int64 {
	bytes := render.Bytes(s.Plan, o.Plan, o.Tile(), o.Drawn(), s.machine.Config.Samples)
	if o.Tile() != o.Drawn() {
		bytes += render.TiledBloomBytes(s.Plan, o.Size())
	}
	if s.Plan.PostOf(o.Plan) != nil {
		bytes += render.PostBytes(o.Tile())
	}
	if w.Supersample == 0 && o.Size() != w.Size {
		bytes += render.PlacedBytes(o.Size())
	}
	return bytes
}

// varsOf gives the variables as they are in a view before the run starts.
func (s *Session) varsOf(view Viewport) formula.Vars {
	vars := s.Plan.NewVars()
	whole, tile := view.Drawn(), view.Tile()
	for axis := range 2 {
		vars[scene.WindowSlot+axis] = float64(whole[axis])
		vars[scene.TileSlot+axis] = float64(tile[axis])
	}
	vars[scene.ScaleSlot] = float64(max(view.Supersample, 1))
	s.Plan.Update(vars)
	return vars
}

const makeItSmaller = "Make it smaller, with --set if its size is a parameter, or choose another device with --device."

// remedyFor says how to make an item smaller, or else gives the usual remedy.
func remedyFor(item Item, usual string) string {
	if b := item.buffer; b != nil && !b.Private && b.PerView() {
		return b.Name + " follows the size of the whole picture, which includes --supersample. Make the picture smaller."
	}
	return usual
}

// tooLarge refuses an account of memory, and names its largest items. The clause says how much there is.
func (s *Session) tooLarge(m Memory, clause, remedy string) error {
	m = m.gathered()
	slices.SortStableFunc(m.Items, func(a, b Item) int { return cmp.Compare(b.Bytes, a.Bytes) })
	var largest []string
	for _, item := range m.Items[:min(3, len(m.Items))] {
		largest = append(largest, item.Name+" "+fault.Bytes(item.Bytes))
	}
	pos := fault.Pos{File: s.Plan.File.String()}
	if b := m.Items[0].buffer; b != nil {
		pos = b.Pos
	}
	return fault.Machinef("the scene needs %s of memory, and %s", fault.Bytes(m.Total), clause).
		At(pos).Try("The largest: %s.\n%s", strings.Join(largest, ", "), remedyFor(m.Items[0], remedy))
}

// checkHostRoom refuses what this process may not hold. That is each finished picture, which is
// whole on the host even when it is drawn in tiles, and on a CPU or an integrated GPU all of the device's memory too.
func (s *Session) checkHostRoom(onDevice Memory, windows []WindowSpec) error {
	var onHost Memory
	if s.choice.Device.UsesHostMemory() {
		onHost = Memory{Total: onDevice.Total, Items: slices.Clone(onDevice.Items)}
	}
	for _, w := range windows {
		if w.Supersample > 0 && !s.job.Blind {
			bytes := 4 * int64(w.Size[0]) * int64(w.Size[1])
			onHost.Items = append(onHost.Items, Item{Name: "picture", Bytes: bytes})
			onHost.Total += bytes
		}
	}
	limit := s.machine.hostLimit()
	if onHost.Total <= limit.Bytes {
		return nil
	}
	return s.tooLarge(onHost, "this process may have "+fault.Bytes(limit.Bytes),
		"The limit is set by "+limit.Source+". Raise it, or make the picture smaller with --size, or the scene with --set.")
}

// checkRoom refuses what the device or the host cannot hold, before anything is allocated.
func (s *Session) checkRoom(windows []WindowSpec) error {
	m, err := s.allocations(windows)
	if err != nil {
		return err
	}
	device := s.choice.Device
	if m.Total > m.Capacity {
		return s.tooLarge(m, fmt.Sprintf("%s has %s", device.Name, fault.Bytes(m.Capacity)), makeItSmaller)
	}
	if err := s.checkHostRoom(m, windows); err != nil {
		return err
	}
	var errs fault.List
	for _, w := range windows {
		for _, o := range w.Viewports() {
			errs.Add(s.Plan.CheckLimits(o.Plan, s.varsOf(o)))
		}
	}
	for _, item := range m.Items {
		if item.Private() {
			item.Name = "the working space " + item.Name
		}
		switch b := item.buffer; {
		case b == nil:
		case b.Format == nil && s.drawn[b.Index] && item.Bytes >= 1<<32: // NVIDIA's would draw zeros, and say nothing
			errs.Add(fault.Machinef("%s needs %s, and a buffer that OpenGL reads must stay under 4 GiB", item.Name, fault.Bytes(item.Bytes)).At(b.Pos).
				Try("%s", remedyFor(item, `Draw points with method = "splat", which has no such limit, or draw a smaller buffer that a [[derive]] pass fills.`)))
		case item.Bytes > device.LargestBuffer:
			errs.Add(fault.Machinef("%s needs %s, and one buffer on %s may have %s", item.Name, fault.Bytes(item.Bytes), device.Name, fault.Bytes(device.LargestBuffer)).At(b.Pos).
				Try("%s", remedyFor(item, makeItSmaller)))
		case b.Format != nil:
			errs.Add(s.checkImage(item))
		}
	}
	if errs.Len() == 0 {
		s.peak = m.Peak
		s.spare = m.Capacity - m.Total
		if s.OnSpare != nil {
			s.OnSpare(s.spare)
		}
	}
	return errs.Err()
}

func (s *Session) checkImage(item Item) error {
	b, device := item.buffer, s.choice.Device
	limit := device.Largest2D
	if len(b.Size) == 3 {
		limit = device.Largest3D
	}
	if !s.context.HasFormat(b.Format, len(b.Size) == 3) {
		return fault.Machinef("%s has no %dD images of the format %s, which %s needs", device.Name, len(b.Size), b.Format.Name, item.Name).At(b.Pos).
			Try("Use a format of four channels, such as rgba32f, or a buffer; or choose another device with --device.")
	}
	for i, n := range item.size {
		if n > limit[i] {
			return fault.Machinef("%s is %v, and images on %s end at %v", item.Name, item.size[:len(b.Size)], device.Name, limit[:len(b.Size)]).At(b.Pos).
				Try("%s", remedyFor(item, "Make it smaller."))
		}
	}
	return nil
}
