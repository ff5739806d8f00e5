package atoms

import (
	_ "embed" // The table of elements is a text file.
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"tandem/internal/files/decode"
)

// Element is a chemical element.
type Element struct {
	Number int
	Symbol string
	Radius float64    // It is the covalent radius, in ångströms.
	Color  color.RGBA // It is Jmol's, in sRGB.
}

//go:embed elements.txt
var elementTable string

// elements has each element under its atomic number, and under its symbol and its names in lower case.
var elements = sync.OnceValue(func() map[string]Element {
	known := map[string]Element{}
	for line := range strings.Lines(elementTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		e, name := Element{Color: color.RGBA{A: 255}}, ""
		_, err := fmt.Sscanf(line, "%d %s %f %2x%2x%2x %s", &e.Number, &e.Symbol, &e.Radius, &e.Color.R, &e.Color.G, &e.Color.B, &name)
		if err != nil {
			panic(fmt.Sprintf("elements.txt has %q: %v", line, err))
		}
		for _, key := range []string{strconv.Itoa(e.Number), strings.ToLower(e.Symbol), name} {
			known[key] = e
		}
	}
	// These are hydrogen's isotopes, other spellings, and CHARMM's ions.
	for alias, symbol := range map[string]string{
		"d": "h", "t": "h", "aluminum": "al", "sulphur": "s", "cesium": "cs", "sod": "na", "pot": "k", "cal": "ca", "cla": "cl",
	} {
		known[alias] = known[symbol]
	}
	return known
})

// ElementOf returns the element that an atom's label stands for. The label may be an atomic number,
// a symbol or a name in any case ("FE", "iron"), with a serial number, a mass or a charge ("C12", "13C", "Na+"),
// or a force field's name for a site ("OW", "HG21"). A symbol wins where both fit, so "CA" is calcium.
func ElementOf(label string) (Element, bool) {
	label = strings.TrimSpace(label)
	if number, err := strconv.Atoi(label); err == nil {
		e, ok := elements()[strconv.Itoa(number)]
		return e, ok
	}
	fromLetters := strings.TrimLeft(label, "0123456789")
	rest := strings.TrimLeftFunc(fromLetters, unicode.IsLetter)
	letters := strings.TrimSuffix(fromLetters, rest)
	lower := strings.ToLower(letters)

	isNumbered := fromLetters != label || rest != "" && decode.IsDigit(rest[0]) && !strings.ContainsAny(rest, "+-")
	if e, ok := elements()[lower]; ok && !isSite(letters, isNumbered) {
		return e, true
	}
	if len(letters) > 2 && unicode.IsUpper(rune(letters[2])) { // As in "FeA", a capital ends the symbol.
		if e, ok := elements()[lower[:min(2, len(lower))]]; ok && e.Symbol == letters[:2] {
			return e, true
		}
	}
	if len(letters) > 0 && len(letters) <= 3 && strings.ContainsAny(lower[:1], "hcnosp") {
		return elements()[lower[:1]], true
	}
	return Element{}, false
}

// isSite reports whether letters that spell a rare element's symbol are far likelier to name a place in
// a protein, as "OG" is serine's oxygen and "NE2" is a nitrogen of histidine.
func isSite(letters string, isNumbered bool) bool {
	return slices.Contains([]string{"OG", "SG", "NH", "HS", "CN"}, letters) ||
		isNumbered && slices.Contains([]string{"CD", "CE", "ND", "NE", "HE", "HG", "HO"}, letters)
}
