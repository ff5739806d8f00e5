package data

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"tandem/internal/files/decode"
)

// notation is how a table writes its numbers.
type notation struct {
	decimal byte
	// grouped lets the other mark stand between thousands. It is set only if the decimal mark is certain.
	grouped bool
}

// parse reads a cell. NaN and infinity are numbers; one that overflows a float64 is not.
func (n notation) parse(cell []byte) (float64, bool) {
	if v, _, ok := decode.ParseDecimal(cell, n.decimal); ok {
		return v, true
	}
	return n.parseSlowly(cell)
}

// parseSlowly reads a cell that decode.ParseDecimal has left.
func (n notation) parseSlowly(cell []byte) (float64, bool) {
	var room [48]byte
	plain := append(room[:0], cell...)
	usual := true
	for i, c := range plain {
		switch {
		case c == n.decimal:
			plain[i] = '.'
		case c == 'D' || c == 'd': // Fortran writes the exponent of a double so.
			plain[i] = 'e'
		case !decode.IsDigit(c) && c != '-' && c != '+' && c != 'e' && c != 'E':
			usual = false
		}
	}
	if usual && !bytes.HasSuffix(cell, []byte(",")) {
		if v, err := strconv.ParseFloat(string(plain), 64); err == nil {
			return v, true
		}
	}
	return n.parseUnusual(cellText(cell))
}

// nearestFloat returns the value of a cell that is bound for a float. Rounding twice goes wrong
// where the float64 lies just between two floats.
func nearestFloat(cell []byte, v float64) float64 {
	const spareBits = 52 - 23
	if math.Float64bits(v)&(1<<spareBits-1) != 1<<(spareBits-1) {
		return v
	}
	return roundOnce(cell, v)
}

// roundOnce is the rare part of nearestFloat, which without it is small enough to be inlined.
func roundOnce(cell []byte, v float64) float64 {
	once, err := strconv.ParseFloat(string(cell), 32)
	if err != nil || once == float64(float32(v)) {
		return v
	}
	return once
}

// parseWord reads a number in a format that separates numbers by blanks. Some programs write those
// with the decimal comma of their locale.
func parseWord(word []byte) (float64, bool) {
	if bytes.IndexByte(word, ',') >= 0 {
		return notation{decimal: ','}.parse(word)
	}
	return notation{decimal: '.'}.parse(word)
}

var (
	thousands    = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.,'’ \x{a0}\x{202f}])\d{3}(?:[.,'’ \x{a0}\x{202f}]\d{3})*(?:[.,]\d*)?$`)
	plainNumber  = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eEdDqQ][-+]?\d+)?$|^(?i:[-+]?(?:inf|infinity|nan))$`)
	bareExponent = regexp.MustCompile(`^([-+]?\d*\.\d+)([-+]\d{3})$`) // Fortran leaves out the E before three digits.
)

// parseUnusual reads the forms of typesetters, spreadsheets and old compilers, and allows a comment
// after the number.
func (n notation) parseUnusual(cell string) (float64, bool) {
	text, ok := n.plainText(cell)
	if !ok {
		return 0, false
	}
	if strings.HasSuffix(text, "nan") {
		return math.NaN(), true // C prints it with a sign, which strconv refuses.
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil
}

// plainText rewrites a number as strconv reads it.
func (n notation) plainText(cell string) (string, bool) {
	cell, _, _ = strings.Cut(cell, " #")
	cell = strings.TrimSpace(cell)
	// Plain text is turned away before the patterns, which are slow.
	if len(cell) > 400 || !strings.ContainsAny(cell, "0123456789") && len(cell) > len("+infinity") {
		return "", false
	}
	cell = strings.ReplaceAll(cell, "−", "-")
	// One bracket is an end of a printed list. A pair may be an accountant's minus, as in (5), and is refused.
	if !strings.ContainsAny(cell, "([") || !strings.ContainsAny(cell, ")]") {
		cell = strings.TrimRight(strings.TrimLeft(cell, "(["), ")]")
	}
	if match := thousands.FindStringSubmatch(cell); match != nil && n.mayGroupWith(match[1]) {
		cell = strings.ReplaceAll(cell, match[1], "")
	}
	if n.decimal == ',' {
		if strings.Contains(cell, ".") || strings.HasSuffix(cell, ",") {
			return "", false
		}
		cell = strings.ReplaceAll(cell, ",", ".")
	}
	cell = bareExponent.ReplaceAllString(cell, "${1}e$2")
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(cell), "d", "e"), "q", "e"), plainNumber.MatchString(cell)
}

// mayGroupWith reports whether mark may stand between thousands.
func (n notation) mayGroupWith(mark string) bool {
	if mark == "." || mark == "," {
		return n.grouped && mark[0] != n.decimal
	}
	return true
}

// cellKind is what a cell says about the table's decimal mark.
type cellKind int

const (
	notNumber      cellKind = iota
	noMark                  // 12
	decimalPoint            // 1.5, 0.125 or 1,234.5
	decimalComma            // 1,5
	ambiguousPoint          // 1.234
	ambiguousComma          // 1,234
	cellKinds               // This is the number of kinds.
)

func kindOf(cell []byte) cellKind {
	_, readsWithPoint := notation{decimal: '.', grouped: true}.parse(cell)
	beforeComment, _, _ := bytes.Cut(cell, []byte(" #"))
	if !bytes.ContainsAny(beforeComment, ".,") {
		if readsWithPoint {
			return noMark
		}
		return notNumber
	}
	_, readsWithComma := notation{decimal: ',', grouped: true}.parse(cell)
	switch {
	case readsWithPoint && readsWithComma && bytes.Contains(cell, []byte(".")):
		return ambiguousPoint
	case readsWithPoint && readsWithComma:
		return ambiguousComma
	case readsWithPoint:
		return decimalPoint
	case readsWithComma:
		return decimalComma
	}
	return notNumber
}

// IsValue reports whether a table's reader takes a word for a number or a missing one, and so not for a name.
func IsValue(word string) bool { return isMissing([]byte(word)) || kindOf([]byte(word)) != notNumber }

// isMissing reports whether a cell is empty, or says that it has no value.
func isMissing(cell []byte) bool {
	switch strings.ToUpper(string(cell[:min(len(cell), 8)])) {
	case "", "NA", "N/A", "#N/A", "#NV", "NULL", "NONE", "-", "--", "?", ".":
		return true
	}
	return false
}
