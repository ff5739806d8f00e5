package data

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// notation is how a table writes its numbers.
type notation struct {
	decimal byte
	grouped bool // the other mark may stand between thousands, since the decimal one is certain
}

// number reads a cell. NaN and infinity are numbers; one that overflows a float64 is not.
func (n notation) number(cell []byte) (float64, bool) {
	if v, ok := scan(cell, n.decimal); ok {
		return v, true
	}
	var room [48]byte
	plain, usual := append(room[:0], cell...), true
	for i, c := range plain {
		switch {
		case c == n.decimal:
			plain[i] = '.'
		case c == 'D' || c == 'd': // Fortran's exponent
			plain[i] = 'e'
		case c < '0' && c != '-' && c != '+' || c > '9' && c != 'e' && c != 'E':
			usual = false
		}
	}
	if usual && !bytes.HasSuffix(cell, []byte(",")) {
		if v, err := strconv.ParseFloat(string(plain), 64); err == nil {
			return v, true
		}
	}
	return n.unusual(string(cell))
}

// wordNumber is for formats with blanks between numbers, which some programs write in their locale.
func wordNumber(word []byte) (float64, bool) {
	if bytes.IndexByte(word, ',') >= 0 {
		return notation{decimal: ','}.number(word)
	}
	return notation{decimal: '.'}.number(word)
}

var (
	thousands    = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.,'’ \x{a0}\x{202f}])\d{3}(?:[.,'’ \x{a0}\x{202f}]\d{3})*(?:[.,]\d*)?$`)
	spelt        = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eEdDqQ][-+]?\d+)?$|^(?i:[-+]?(?:inf|infinity|nan))$`)
	bareExponent = regexp.MustCompile(`^([-+]?\d*\.\d+)([-+]\d{3})$`) // Fortran leaves out the E of three digits
)

// unusual takes the forms of typesetters, spreadsheets and old compilers, and a comment after the number.
func (n notation) unusual(cell string) (float64, bool) {
	cell, _, _ = strings.Cut(cell, " #")
	if cell = strings.TrimSpace(cell); len(cell) > 400 || !strings.ContainsAny(cell, "0123456789") && len(cell) > len("+infinity") {
		return 0, false
	}
	cell = strings.ReplaceAll(cell, "−", "-")
	if !strings.ContainsAny(cell, "([") || !strings.ContainsAny(cell, ")]") { // an end of a printed list, and not an accountant's (5)
		cell = strings.TrimRight(strings.TrimLeft(cell, "(["), ")]")
	}
	if m := thousands.FindStringSubmatch(cell); m != nil && m[1][0] != n.decimal && (n.grouped || m[1] != "." && m[1] != ",") {
		cell = strings.ReplaceAll(cell, m[1], "")
	}
	if n.decimal == ',' {
		if strings.Contains(cell, ".") || strings.HasSuffix(cell, ",") {
			return 0, false
		}
		cell = strings.ReplaceAll(cell, ",", ".")
	}
	if cell = bareExponent.ReplaceAllString(cell, "${1}e$2"); !spelt.MatchString(cell) {
		return 0, false
	}
	if cell = strings.ToLower(cell); strings.HasSuffix(cell, "nan") {
		return math.NaN(), true // C prints it with a sign
	}
	v, err := strconv.ParseFloat(strings.ReplaceAll(strings.ReplaceAll(cell, "d", "e"), "q", "e"), 64)
	return v, err == nil
}

// witness is what a cell says of the decimal mark.
type witness int

const (
	noNumber    witness = iota
	noMark              // 12
	pointSure           // 1.5, 0.125 or 1,234.5
	commaSure           // 1,5
	pointUnsure         // 1.234
	commaUnsure         // 1,234
)

func witnessOf(cell []byte) witness {
	_, point := notation{'.', true}.number(cell)
	if cell, _, _ := bytes.Cut(cell, []byte(" #")); !bytes.ContainsAny(cell, ".,") {
		if point {
			return noMark
		}
		return noNumber
	}
	_, comma := notation{',', true}.number(cell)
	switch {
	case point && comma && bytes.Contains(cell, []byte(".")):
		return pointUnsure
	case point && comma:
		return commaUnsure
	case point:
		return pointSure
	case comma:
		return commaSure
	}
	return noNumber
}

// missing reports whether a cell is empty, or says that it has no value.
func missing(cell []byte) bool {
	switch strings.ToUpper(string(cell[:min(len(cell), 8)])) {
	case "", "NA", "N/A", "#N/A", "#NV", "NULL", "NONE", "-", "--", "?", ".":
		return true
	}
	return false
}
