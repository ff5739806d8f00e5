package atoms

import (
	"image/color"
	"strconv"
	"testing"
)

func TestElementOf(t *testing.T) {
	for label, want := range map[string]string{
		"Fe": "Fe", "FE": "Fe", "fe": "Fe", "26": "Fe", "Iron": "Fe", "Fe3+": "Fe", "Fe_up": "Fe", "FeA": "Fe",
		"C12": "C", "13C": "C", "CH3": "C", "CD1": "C", "OW": "O", "Ow": "O", "OG": "O", "HW1": "H", "1HG": "H", "HG21": "H", "D": "H",
		"Na+": "Na", "SOD": "Na", "CL-": "Cl", "CL1": "Cl", "CA": "Ca", "HG": "Hg", "HG2+": "Hg", "Og": "Og",
		"": "", "X": "", "0": "", "119": "", "type 1": "", "Solvent": "", "+": "", "Ωm": "",
	} {
		if got, ok := ElementOf(label); got.Symbol != want || ok != (want != "") {
			t.Errorf("%q is %q (%v), want %q", label, got.Symbol, ok, want)
		}
	}
	if got, _ := ElementOf("O"); got != (Element{8, "O", 0.66, color.RGBA{255, 13, 13, 255}}) {
		t.Errorf("oxygen is %v", got)
	}
	for number := 1; number <= 118; number++ {
		element, _ := ElementOf(strconv.Itoa(number))
		if again, _ := ElementOf(element.Symbol); again.Number != number || again.Radius < 0.25 {
			t.Errorf("element %d is %v", number, again)
		}
	}
}
