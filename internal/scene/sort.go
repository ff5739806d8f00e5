package scene

import (
	"slices"

	"tandem/internal/scene/tomldoc"
)

// Sort sorts a buffer of keys, and puts other buffers in the same order.
type Sort struct {
	Keys   *Buffer
	Values []*Buffer
	Bits   int // Only this many of a key's lowest bits count.
}

func (a Sort) writes() []*Buffer { return append([]*Buffer{a.Keys}, a.Values...) }

func (s scope) readSort(_, n *tomldoc.Node) Action {
	keysKey, bitsKey := n.Need("keys", `"keys"`), n.Get("bits")
	keys := s.operand(keysKey, wideScalars, isWideScalar)
	if !s.checkIndexable(keysKey, keys) {
		keys = nil
	}
	sort := Sort{Keys: keys, Values: s.readReordered(n, keys, []*Buffer{keys})}
	if keys == nil {
		return nil
	}
	sort.Bits = 8 * keys.Type.Size()
	if bits, ok := s.fixedInt(bitsKey, 1, "bits"); ok {
		if bits > sort.Bits || !keys.Type.Scalar.Unsigned() {
			bitsKey.Errorf("%s cannot be sorted by its lowest %d bits", keys.Name, bits).Try("bits is for keys of uint, up to 32, and of ulong, up to 64.")
		}
		sort.Bits = min(sort.Bits, bits)
	}
	return sort
}

// readReordered reads the values of the pass n: buffers of any type, each plane of which is as long as keys.
// None may be among those that the pass moves anyway. If keys is nil, after an error, it checks only their names.
func (s scope) readReordered(n *tomldoc.Node, keys *Buffer, moved []*Buffer) []*Buffer {
	var values []*Buffer
	for _, item := range n.Get("values").List() {
		b := s.movable(item)
		if b == nil || keys == nil {
			continue
		}
		switch {
		case slices.Contains(moved, b) || slices.Contains(values, b):
			item.Errorf("the %s names %s twice", n.Key, b.Name).Try("Name each buffer once.")
		case b.PerView() || s.scene.TypicalLen(b) != s.scene.TypicalLen(keys)*float64(max(b.Planes, 1)):
			item.Errorf("%s, %s, does not go with %s, %s", b.Name, s.scene.Describe(b), keys.Name, s.scene.Describe(keys)).Try("Give both the same size.")
		default:
			values = append(values, b)
		}
	}
	return values
}
