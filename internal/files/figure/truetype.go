package figure

import (
	"encoding/binary"
	"maps"
	"math"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// A subset is embedded as a new TrueType font, made from the outlines of its glyphs. So one way serves
// every kind of font that text can fall back on. The tables are those of the OpenType specification.

// These are the heights of a line above and below its baseline, as shares of the text's size.
// Viewers use them only to show what is selected.
const ascent, descent = 0.9, -0.22

const version1 = 0x10000

// table is the bytes of a table, in which all numbers are big-endian.
type table []byte

func (t *table) shorts(values ...int) {
	for _, v := range values {
		*t = binary.BigEndian.AppendUint16(*t, uint16(v))
	}
}

func (t *table) longs(values ...int) {
	for _, v := range values {
		*t = binary.BigEndian.AppendUint32(*t, uint32(v))
	}
}

func (t *table) zeros(bytes int) { *t = append(*t, make([]byte, bytes)...) }
func (t *table) align()          { t.zeros(-len(*t) & 3) }

// glyphPoint is a point of a contour, in the font's units.
type glyphPoint struct {
	x, y    int
	onCurve bool
}

// contoursOf converts an outline to TrueType's form, which has only lines and quadratic curves.
func contoursOf(outline []font.Segment) (contours [][]glyphPoint) {
	var last font.SegmentPoint
	add := func(p font.SegmentPoint, onCurve bool) {
		point := glyphPoint{int(math.Round(float64(p.X))), int(math.Round(float64(p.Y))), onCurve}
		contours[len(contours)-1] = append(contours[len(contours)-1], point)
		last = p
	}
	for _, s := range outline {
		if s.Op == opentype.SegmentOpMoveTo || contours == nil {
			contours = append(contours, nil)
		}
		switch s.Op {
		case opentype.SegmentOpQuadTo:
			add(s.Args[0], false)
			add(s.Args[1], true)
		case opentype.SegmentOpCubeTo:
			for _, quadratic := range quadraticsOf([4]font.SegmentPoint{last, s.Args[0], s.Args[1], s.Args[2]}) {
				add(quadratic[0], false)
				add(quadratic[1], true)
			}
		default:
			add(s.Args[0], true)
		}
	}
	for i, c := range contours {
		if len(c) > 1 && c[0] == c[len(c)-1] { // A contour closes by itself.
			contours[i] = c[:len(c)-1]
		}
	}
	return contours
}

// quadraticsOf returns the control point and the end of four quadratic curves that follow a cubic one.
// For the curves of letters, they stray by less than the rounding to a font's units.
func quadraticsOf(cubic [4]font.SegmentPoint) (all [4][2]font.SegmentPoint) {
	at := func(t float32) (p font.SegmentPoint) {
		u := 1 - t
		for i, weight := range [4]float32{u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t} {
			p.Move(weight*cubic[i].X, weight*cubic[i].Y)
		}
		return p
	}
	for i := range all {
		start, middle, end := at(float32(i)/4), at((float32(i)+0.5)/4), at(float32(i+1)/4)
		control := font.SegmentPoint{X: 2*middle.X - (start.X+end.X)/2, Y: 2*middle.Y - (start.Y+end.Y)/2}
		all[i] = [2]font.SegmentPoint{control, end}
	}
	return all
}

// boundsOf returns the least and the greatest coordinates: left, bottom, right and top.
func boundsOf(points []glyphPoint) (box [4]int) {
	for i, p := range points {
		if i == 0 {
			box = [4]int{p.x, p.y, p.x, p.y}
		}
		box = [4]int{min(box[0], p.x), min(box[1], p.y), max(box[2], p.x), max(box[3], p.y)}
	}
	return box
}

// bounds returns those of all the glyphs.
func (s *subset) bounds() [4]int {
	var points []glyphPoint
	for _, g := range s.glyphs {
		points = append(points, slices.Concat(contoursOf(g.Outline)...)...)
	}
	return boundsOf(points)
}

// addGlyph appends an entry of the table glyf.
func (t *table) addGlyph(contours [][]glyphPoint) {
	points := slices.Concat(contours...)
	if len(points) == 0 {
		return
	}
	box := boundsOf(points)
	t.shorts(len(contours))
	t.shorts(box[:]...)
	end := -1
	for _, c := range contours {
		end += len(c)
		t.shorts(end)
	}
	t.shorts(0) // There are no instructions.
	var xs, ys table
	var before glyphPoint
	for _, p := range points {
		var flags byte
		if p.onCurve {
			flags = 1
		}
		*t = append(*t, flags)
		xs.shorts(p.x - before.x)
		ys.shorts(p.y - before.y)
		before = p
	}
	*t = append(append(*t, xs...), ys...)
	t.align()
}

// trueType returns the subset as a font file. Its glyph 0 is blank.
func (s *subset) trueType() []byte {
	var glyf, loca, hmtx table
	loca.longs(0, 0)
	hmtx.shorts(0, 0)
	var mostPoints, mostContours, widest int
	for _, g := range s.glyphs {
		contours := contoursOf(g.Outline)
		points, advance := slices.Concat(contours...), int(math.Round(g.Advance))
		glyf.addGlyph(contours)
		loca.longs(len(glyf))
		hmtx.shorts(advance, boundsOf(points)[0])
		mostPoints = max(mostPoints, len(points))
		mostContours = max(mostContours, len(contours))
		widest = max(widest, advance)
	}
	glyf.zeros(4) // Browsers refuse an empty table, as that of a font of spaces would be.

	count, units, box := len(s.glyphs)+1, s.font.Units, s.bounds()
	above, below := int(ascent*float64(units)), int(descent*float64(units))
	var head, hhea, maxp, os2, post table

	head.longs(version1, version1, 0, 0x5f0f3cf5) // These are two versions, a checksum and a magic number.
	head.shorts(3, units)                         // The flags say that each glyph's origin is at (0, 0).
	head.zeros(16)                                // There are no dates.
	head.shorts(box[:]...)
	head.shorts(0, 8, 2, 1, 0) // The fourth says that loca has long offsets.

	hhea.longs(version1)
	hhea.shorts(above, below, 0, widest, box[0], 0, box[2], 1) // The last says that the caret is upright.
	hhea.zeros(14)
	hhea.shorts(count)

	maxp.longs(version1)
	maxp.shorts(count, mostPoints, mostContours, 0, 0, 1) // The last counts the zones of instructions.
	maxp.zeros(16)

	os2.shorts(1, units/2, 400, 5) // These are the version, and an ordinary width of letters, weight and stretch.
	os2.zeros(54)
	os2.shorts(0x40, 0, 0xffff, above, below, 0, above, -below) // The style is regular, and the characters may be any.
	os2.zeros(8)

	post.longs(0x30000) // This version has no names of glyphs.
	post.zeros(28)

	return fontFile(map[string]table{
		"OS/2": os2, "cmap": s.characterMap(), "glyf": glyf, "head": head, "hhea": hhea,
		"hmtx": hmtx, "loca": loca, "maxp": maxp, "name": s.names(), "post": post,
	})
}

// fontFile puts tables behind their directory. The writer in package opentype does not align them.
func fontFile(tables map[string]table) []byte {
	count := len(tables)
	depth := bits.Len(uint(count)) - 1 // This is that of a binary search in the directory.
	var directory, body table
	directory.longs(version1)
	directory.shorts(count, 16<<depth, depth, 16*count-16<<depth)
	offsets := map[string]int{}
	for _, tag := range slices.Sorted(maps.Keys(tables)) {
		start := len(body)
		body = append(body, tables[tag]...)
		body.align()
		offsets[tag] = 12 + 16*count + start
		directory = append(directory, tag...)
		directory.longs(int(body[start:].checksum()), offsets[tag], len(tables[tag]))
	}
	file := slices.Concat(directory, body)
	const wantedChecksum = 0xb1b0afba // The third number of head brings that of the file to this.
	binary.BigEndian.PutUint32(file[offsets["head"]+8:], wantedChecksum-file.checksum())
	return file
}

// checksum is for bytes that have been aligned.
func (t table) checksum() (sum uint32) {
	for word := range slices.Chunk(t, 4) {
		sum += binary.BigEndian.Uint32(word)
	}
	return sum
}

// characters returns, in order, those that one glyph shows alone, and the number of the first such glyph for each.
func (s *subset) characters() (runes []rune, numbers map[rune]int) {
	numbers = map[rune]int{}
	for i, g := range s.glyphs {
		if r, _ := utf8.DecodeRuneInString(g.Text); string(r) == g.Text && numbers[r] == 0 {
			runes = append(runes, r)
			numbers[r] = i + 1
		}
	}
	slices.Sort(runes)
	return runes, numbers
}

// characterMap returns the table cmap, with one subtable of format 12 for all of Unicode.
func (s *subset) characterMap() (t table) {
	runes, numbers := s.characters()
	t.shorts(0, 1, 3, 10)
	t.longs(12)
	t.shorts(12, 0)
	t.longs(16+12*len(runes), 0, len(runes))
	for _, r := range runes {
		t.longs(int(r), int(r), numbers[r])
	}
	return t
}

// names returns the table name, with its entries for Windows in English.
func (s *subset) names() (t table) {
	family := familyOf(s.font)
	all := []string{family, "Regular", s.name(), family, "Version 1.0", s.name()}
	var texts table
	t.shorts(0, len(all), 6+12*len(all))
	for i, name := range all {
		encoded := utf16BE(name)
		t.shorts(3, 1, 0x409, i+1, len(encoded), len(texts))
		texts = append(texts, encoded...)
	}
	return append(t, texts...)
}

func utf16BE(text string) []byte {
	var t table
	for _, unit := range utf16.Encode([]rune(text)) {
		t.shorts(int(unit))
	}
	return t
}
