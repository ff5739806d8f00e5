package scene

import (
	"slices"

	"tandem/internal/elem"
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
	keysOK := s.checkIndexable(keysKey, keys)
	sort := Sort{Keys: keys}
	for _, item := range n.Get("values").List() {
		b := s.operand(item, "any type", func(elem.Type) bool { return true })
		if b == nil || !keysOK {
			continue
		}
		switch {
		case slices.Contains(sort.writes(), b):
			item.Errorf("the sort names %s twice", b.Name).Try("Name each buffer once.")
		case b.PerView() || s.scene.TypicalLen(b) != s.scene.TypicalLen(keys)*float64(max(b.Planes, 1)):
			item.Errorf("%s, %s, does not go with %s, %s", b.Name, s.scene.Describe(b), keys.Name, s.scene.Describe(keys)).Try("Give both the same size.")
		default:
			sort.Values = append(sort.Values, b)
		}
	}
	if !keysOK {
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
