package decode

import (
	"fmt"
	"testing"
)

func TestFourDigitsTakesOnlyDigits(t *testing.T) {
	for place := range 4 {
		for c := range 256 {
			text := []byte("9081")
			text[place] = byte(c)
			got, ok := fourDigits(text)
			if ok != IsDigit(byte(c)) || ok && fmt.Sprintf("%04d", got) != string(text) {
				t.Errorf("%q gives %d, %v", text, got, ok)
			}
		}
	}
}
