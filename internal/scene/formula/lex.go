package formula

import (
	"errors"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// tokens cuts text as C does. A number takes all the letters and points that follow it, so that
// 1.e-3 holds no name. The last operators are those of other languages, which get their own errors.
var tokens = regexp.MustCompile(`0[xX](?:[pP][-+]|[\pL\pN_.])*|\.?\d(?:[eE][-+]|[\pL\pN_.])*|[\pL\pN_]+|[<>=!]=|&&|\|\||\*\*|//|/\*|<<|>>|\?[?:]|\S`)

var (
	// suffixed matches a number with a suffix from C, such as 1.5f. In hexadecimal, f is a digit.
	suffixed = regexp.MustCompile(`^(?:([\d.]+(?:[eE][-+]?\d+)?|0[xX][[:xdigit:].]+[pP][-+]?\d+)[fFhHuUlL]+|(0[xX][[:xdigit:]]+)[uUlL]+)$`)
	decimal  = regexp.MustCompile(`^\d+(_\d+)*$`)
	// notZero matches a floating-point number with a digit other than 0 before its exponent.
	notZero = regexp.MustCompile(`^(0[xX][0._]*[1-9a-fA-F]|[0._]*[1-9])`)
)

func isNumber(token string) bool {
	digits := strings.TrimPrefix(token, ".")
	return digits != "" && digits[0] >= '0' && digits[0] <= '9'
}

func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return first == '_' || unicode.IsLetter(first)
}

// Names lists the words of text that could be names.
func Names(text string) (names []string) {
	for _, token := range tokens.FindAllString(text, -1) {
		if isName(token) {
			names = append(names, token)
		}
	}
	return names
}

// readNumber reads one number of the expression text. It refuses the forms to which C gives
// a meaning that expressions lack: a narrower type, or octal digits.
func readNumber(text, token string) (*Formula, error) {
	if found := suffixed.FindStringSubmatch(token); found != nil {
		return nil, unreadable(text, "a number takes no suffix").Try("Write %s. It is converted to the type that the kernel declares.", found[1]+found[2])
	}
	base, digits := 0, token
	if decimal.MatchString(token) {
		base, digits = 10, strings.ReplaceAll(token, "_", "")
	}
	if integer, ok := new(big.Int).SetString(digits, base); ok {
		if base == 10 && token[0] == '0' && integer.Cmp(big.NewInt(8)) >= 0 {
			return nil, unreadable(text, "C reads a number that starts with 0 as octal").Try("Write %s as %s.", token, integer)
		}
		if integer.BitLen() > elem.NumberBits {
			return nil, unreadable(text, "an integer has too many digits").Try("Write it with an exponent, as in 1e50.")
		}
		return integerOf(elem.FromBig(integer)), nil
	}
	v, err := strconv.ParseFloat(token, 64)
	switch {
	case errors.Is(err, strconv.ErrRange), err == nil && v == 0 && notZero.MatchString(token):
		return nil, fault.Inputf(fault.Pos{}, "%s does not fit in a double", token).Try("Choose units that bring it between 1e-308 and 1e308.")
	case err != nil:
		return nil, unreadable(text, strconv.Quote(token)+" is no number").Try("Write a number as in 2, 0.5, 1e-3 or 0xff, and a product as in 2 * n.")
	}
	return Float(v), nil
}
