package data

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// loaded is a file's picked or usual columns, as doubles, and what was said of them.
type loaded struct {
	*Array
	values   []float64
	warnings string
}

func loadColumns(o Options, name, text string, picks ...string) (l loaded, err error) {
	l.Array, err = o.Open(name, inMemory([]byte(text)))
	if err != nil {
		return l, err
	}
	l.Warn = func(e *fault.Error) { l.warnings += e.Error() + "\n" }
	to := Layout{Type: elem.Type{Scalar: elem.Double, Width: 1}, Stride: l.Shape[1], Spread: true}
	if picks == nil {
		to.Columns = l.DefaultColumns(3)
	} else if picked, err := l.Pick(picks, to.Stride); err != nil {
		return l, err
	} else {
		to.Columns = picked
	}
	dst := make([]byte, 8*l.Shape[0]*len(to.Columns))
	err = l.Read(dst, to)
	l.values = numbers(elem.Double, dst)
	return l, err
}

func utf16(order unicode.Endianness, text string) string {
	wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return wide
}

// sameTables all hold the points (1.5, -2, 1000) and (4, 0.25, 6).
func sameTables() []string {
	const clean = "x,y,z\n1.5,-2,1000\n4,0.25,6\n"
	return []string{
		clean, clean[6:], strings.TrimSpace(clean), "\uFEFF" + clean, utf16(unicode.LittleEndian, clean), utf16(unicode.BigEndian, clean[6:]),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", "\r\r\n") + "\x1a",
		strings.ReplaceAll(clean, ",", ";"), strings.ReplaceAll(clean, ",", "\t"), strings.ReplaceAll(clean, ",", "|"),
		strings.ReplaceAll(clean, ",", "   "), strings.ReplaceAll(clean, ",", " , "), strings.ReplaceAll(clean, "\n", ",\n"),
		"1,5;-2;1000\n4;0,25;6", "1,5\t-2\t1000\n4\t0,25\t6", "1,5 -2,0 1000,0\n4,0 0,25 6,0", "\"1,5\",-2,1000\n4,\"0,25\",6",
		"1,5;-2;1\xa0000,0\n4;0,25;6", // Excel's thousands in French, in Windows-1252
		"sep=;\nX;Y;Z\n1,5;-2;1.000\n4;0,25;6", "x,y,z\n1.5,-2,\"1,000\"\n4,0.25,6", "1,5;−2;1\u00a0000,0\n4;0,25;6", "1.5;-2;1'000\n4;0.25;6",
		" 1.5D+00 -2.d0 1.0D+03\n 0.4Q1 .25 +6", "1.5E0 -0.002+003 1e3\n4. 2.5e-1 6", "1.5\t-2 1000\n4 0.25\t6", "1.5\t\t-2\t1000\n4\t0.25\t6",
		"# made by a, b and c\n% x\n// y\n! z\n\n1.5 -2 1000 # first\n\n#9 9 9\n4 0.25 6\n \n", "1.5,-2,1000 # first\n,,\n4,0.25,6",
		"Survey of site A, 2024\n\n" + clean, "Survey,,\nSamples,two,\n,,\n" + clean, "Survey of site A, spring\n" + clean[6:], "Run 5\n1.5 -2 1000\n4 0.25 6",
		"0\n2\n0.0\n1.5 -2 1000\n4 0.25 6", "Z,note,X,Y\n1000,a b,1.5,-2\n6,,4,0.25", "# z x y\n1000 1.5 -2\n6 4 0.25", "//Z,X,Y\n2\n1000,1.5,-2\n6,4,0.25",
		"```csv\n" + clean + "```", "z,x,y\n-,-,-\n1000,1.5,-2\n6,4,0.25", "x y z name\n1,5 -2,0 1000,0 a\n4,0 0,25 6,0 b",
		"z (m)  x (m)  y (m)\n1000 1.5 -2\n6 4 0.25", "# Columns: z, x, y\n# units: m\n1000 1.5 -2\n6 4 0.25", "z,x,y\nexported today\n1000,1.5,-2\n6,4,0.25",
		"\"z\" \"x\" \"y\"\n\"1\" 1000 1.5 -2\n\"2\" 6 4 0.25", "[[1.5, -2, 1000],\n [4, 0.25, 6]],", "(1.5 -2 1000)\n(4 0.25 6)",
		"z (m);x [m];y/m\n1000;1.5;-2\n6;4;0.25", "z x y\nm m m\n--- --- ---\n1000 1.5 -2\n6 4 0.25", "x,y,z,T \xb0C\n1.5,-2,1000,1\n4,0.25,6,2",
		"name,x,y,z\n\"Smith, \"\"J\"\"\nand 1,2,3\n\",1.5,-2,1000\nHD 128620 A,4,0.25,6", "name\tx\ty\tz\nRun 1\t1.5\t-2\t1000\nRun 2\t4\t0.25\t6",
		",x,y,z\n0,1.5,-2,1000\n1,4,0.25,6", "\"z\",\"x\",\"y\"\n\"1\",1000,1.5,-2\n\"2\",6,4,0.25", "x,y,z,note\n1.5,-2,1000\n4,0.25,6,last",
		"x y z name\n1.5 -2 1000 Alpha Cen\n4 0.25 6 Sol", "\"1.5\",\"-2\",\"1000\"\n\"4\",\"0.25\",\"6\"", "x;y;z;when\n1,5;-2;1000;01.02.2024\n4;0,25;6;02.02.2024",
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for _, text := range sameTables() {
		l, err := loadColumns(Options{}, "a.TXT", text)
		if err != nil || !slices.Equal(l.values, []float64{1.5, -2, 1000, 4, 0.25, 6}) || l.warnings != "" {
			t.Errorf("%q gives %v, %v %s", text, l.values, err, l.warnings)
		}
	}
}

func TestColumnNamesInEveryEncoding(t *testing.T) {
	const text = "x,T °C\n1,20.5\n"
	for _, saved := range []string{text, "\uFEFF" + text, "x,T \xb0C\n1,20.5\n", utf16(unicode.LittleEndian, text), utf16(unicode.BigEndian, text)} {
		l, err := loadColumns(Options{}, "a.csv", saved, "x", "T °C")
		if err != nil || !slices.Equal(l.values, []float64{1, 20.5}) {
			t.Errorf("%q gives %v, %v", saved, l.values, err)
		}
	}
}

func TestTextBeyondASCIIMayComeLate(t *testing.T) {
	title := "# " + strings.Repeat("title ", 1000) + "\n"
	for _, text := range []string{"x;T °C\n1\u00a0000;−2", "x;T \xb0C\n1\xa0000;-2"} {
		if l, err := loadColumns(Options{}, "a.csv", title+text, "x", "T °C"); err != nil || !slices.Equal(l.values, []float64{1000, -2}) {
			t.Errorf("%q gives %v, %v", text, l.values, err)
		}
	}
}

// This is the one float whose shortest text gives another if it is first read as a float64.
func TestTextIsRoundedOnceToAFloat(t *testing.T) {
	a, err := Open("a.csv", inMemory([]byte("7.038531e-26")))
	if err != nil {
		t.Fatal(err)
	}
	if got := numbers(elem.Float, readTable(t, a, whole(elem.Float, 1))); got[0] != float64(float32(7.038531e-26)) {
		t.Errorf("got %v", got)
	}
}

func badTables() map[string]string {
	long := strings.Repeat("1;2\n", sampleRows)
	return map[string]string{
		"":                           "a.csv: the file is empty",
		"a,1,2\nb,3,4\nTotal,4,6":    `a.csv:3: column 0 holds "Total"`,
		"x,y,z\na,b,3\n1,2,3\n4,5,6": `a.csv:2: column 0 (x) holds "a"`,
		"1,2\n(3),4\n5,6":            `a.csv:2: column 0 holds "(3)"`,
		"x,y,z\n":                    "no rows of numbers",
		"\x00\x01":                   "read.raw",
		"x,y\n1,2\n3,\n":             "a.csv:3: column 1 (y) has no value",
		"x,y\n1,2\n#N/A,4\n":         "a.csv:3: column 0 (x) has no value",
		"NA,NA\n1.5,2\n":             "a.csv:1: column 0 has no value",
		"1,2\n3,4O\n5,6":             `a.csv:2: column 1 holds "4O", which is not a number`,
		"1.2.3,2\n3,4\n5,6":          `a.csv:1: column 0 holds "1.2.3"`,
		"l,2\n3,4\n5,6":              `a.csv:1: column 0 holds "l"`,
		"1..5\n2\n3":                 `a.csv:1: column 0 holds "1..5"`,
		"1 2 3\n4 5 6\n7 8":          "a.csv:3: column 2 is missing",
		"1 2\n3 4 5\n6 7 8":          "a.csv:1: column 2 is missing",
		"1,2\n3,4\n5,6,7\n8,9":       "a.csv:3: the row has 3 cells, and the table has 2",
		"x,y\n1,2\nx,y\n3,4":         `a.csv:3: column 0 (x) holds "x"`,
		"1,2\n3,4\nEnd of data":      "a.csv:3: column 1 is missing",
		"1 2\n3 1e999\n4 5":          `a.csv:2: column 1 holds "1e999"`,
		"1 2\n3 0x10\n4 5":           `a.csv:2: column 1 holds "0x10"`,
		"1 2 3\n1.0-2.0 3\n4 5 6":    "a.csv:2: column 2 is missing",
		"x,y\n1,5,2,5\n":             "a.csv:2: the row has 4 cells, and the header on line 1 has 2",
		"1;2\n1,234;5\n":             `a.csv:2: column 0 holds "1,234", whose mark may be a decimal one or stand between thousands`,
		"987;1.234\n":                `a.csv:1: column 1 holds "1.234", whose mark`,
		"1,5;2,5\n3.5;4,5":           `a.csv:2: column 0 holds "3.5", which is not a number where the decimal mark is ','`,
		long + "1,234;5":             `a.csv:501: column 0 holds "1,234"`,
		"y x\n1 2 3":                 "a.csv:1: this line names 2 columns and the rows have 3",
		"c,x,y\nred,1,2\n#blue,3,4":  "a.csv:3: this line may be a row or a comment",
		strings.Repeat("a,1,2\n", 2*sampleRows) + "%b,3,4":          "a.csv:1001: this line may be a row or a comment",
		"d 1 1\n" + strings.Repeat("v 1 2\n", 10):                   "a.csv:1: this line may be a row, or a setting",
		"d 1 1\n" + strings.Repeat("p 1 2\n", sampleRows) + "d 1 1": "a.csv:502: this line may be a row, or a setting",
		"x,y,n\n1,2,\"a\n":                   "a.csv:2: column 2 opens a quote that is not closed",
		"1,2,\"a\n3,4,\"b\n5,6,c\n":          "a.csv:1: a quote opens here, and takes in the row",
		"\"a,1,2\n\"b,3,4\nc,5,6\n":          "a.csv:1: a quote opens here, and takes in the row",
		"mass\n1,5\n2,25":                    `a.csv:2: "1,5" may be columns 0 and 1, or one number`,
		"1,5\n2,05":                          "a.csv:1: \"1,5\" may be",
		"1,2,a\n3,4,\"b\n5,6,c\n":            "a.csv:2: a quote opens here",
		strings.Repeat("1 ", decode.MaxLine): "a.csv:1: the line is longer",
	}
}

func TestDoubtfulTablesAreRefused(t *testing.T) {
	for text, want := range badTables() {
		if l, err := loadColumns(Options{}, "a.csv", text); err == nil {
			t.Errorf("%.60q gives %v", text, l.values)
		} else {
			wantRefusal(t, err, want)
		}
	}
}

func TestTableOptionsAndWarnings(t *testing.T) {
	for _, c := range []struct {
		o             Options
		text, warning string
		want          []float64
	}{
		{Options{Decimal: ','}, "mass\n1,5\n2,05", "", []float64{1.5, 2.05}},
		{Options{Separator: ','}, "1,5\n2,05", "", []float64{1, 5, 2, 5}},
		{Options{Decimal: '.'}, "1,234;5", "", []float64{1234, 5}},
		{Options{Decimal: ','}, "1,234;5", "", []float64{1.234, 5}},
		{Options{Skip: 1}, "0,1\n5.5,6", "", []float64{5.5, 6}},
		{Options{Fills: true, Missing: -1}, "1,,3\n4,5,NA\n6,7,8\n9,9", "3 empty cells became -1", []float64{1, -1, 3, 4, 5, -1, 6, 7, 8, 9, 9, -1}},
		{Options{}, "inf -Infinity", "", []float64{math.Inf(1), math.Inf(-1)}},
		{Options{Skip: 2}, "2\nwater\nO 0 0 1\nH 1 0 0", "numbers: column 0", []float64{0, 0, 1, 1, 0, 0}},
		{Options{}, "a,b,c\n1,2 kg,3", "column 1 (b)", []float64{1, 3}},
		{Options{}, ",a,b\n0,5,6\n1,7,8", "column 0", []float64{5, 6, 7, 8}},
		{Options{}, "x y\n1 2 3", "a.dat:1: this line names 2 columns and the rows have 3", []float64{1, 2, 3}},
		{Options{}, "7\n1 2\n3 4", "a.dat:1: this line is left out as a title", []float64{1, 2, 3, 4}},
		{Options{}, "c,x,y\nred,1,2\n#ff8800,3,4\n# blue,5,6\n#a note", "", []float64{1, 2, 3, 4}},
		{Options{}, "c x y\n#decade of data\n#00ff00 1 2\n#112233 3 4", "", []float64{1, 2, 3, 4}},
		{Options{}, "5,1\n#112233,3\n6,-2", "", []float64{5, 1, 6, -2}},
		{Options{}, "d 1 1\ns 1 1\np 1 2\np 3 4\np 5 6\np 7 8", "", []float64{1, 2, 3, 4, 5, 6, 7, 8}},
		{Options{}, "c 1 2\nh 3 4\nh 5 6", "column 0", []float64{1, 2, 3, 4, 5, 6}},
		{Options{}, "x,y,note\n1,2,\"" + strings.Repeat("text\n", 40) + "end\"\n3,4,b", "", []float64{1, 2, 3, 4}},
	} {
		l, err := loadColumns(c.o, "a.dat", c.text)
		if err != nil || !slices.Equal(l.values, c.want) || !strings.Contains(l.warnings, c.warning) || (c.warning == "") != (l.warnings == "") {
			t.Errorf("%q gives %v, %v %s", c.text, l.values, err, l.warnings)
		}
	}
}

func TestTableIntegersStayExact(t *testing.T) {
	a, err := Open("a.csv", inMemory([]byte("id\n5853498713190525697\n2.0\n")))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := readTable(t, a, whole(elem.Long, 1)), appendBinary(nil, false, []int64{5853498713190525697, 2}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	wantRefusal(t, a.Read(make([]byte, 8), whole(elem.Int, 1)), "a.csv:2: column 0 (id): 58534987")
}

func TestUsualColumns(t *testing.T) {
	for header, want := range map[string]string{
		"x,y,z,m": "[0 1 2 3]", "Mass,z,y,x,age": "[3 2 1 0]", "id,x,y,z": "[1 2 3]", "x,y,z,radius": "[0 1 2 3]", "X,Y,Z,r,g,b": "[0 1 2]", "id,x,y,z,w": "[1 2 3 4]", "x,y,z,u,v,w": "[0 1 2]", "a,b,c,d,e": "[0 1 2 3 4]",
	} {
		a, err := Open("a.csv", inMemory([]byte(header+"\n"+strings.Repeat("0.5,", strings.Count(header, ",")+1))))
		if err != nil || fmt.Sprint(a.DefaultColumns(4)) != want {
			t.Errorf("%s gives %v, %v", header, a.DefaultColumns(4), err)
		}
	}
}

// FuzzScan holds the fast reading of numbers to strconv's.
func FuzzScan(f *testing.F) {
	for _, cell := range []string{"-1.234567890123456789e+02", "9007199254740993.0", ".5D-3", "1e22", "+7."} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		got, _, ok := decode.ParseDecimal([]byte(cell), '.')
		if want, err := strconv.ParseFloat(strings.ReplaceAll(strings.ToLower(cell), "d", "e"), 64); ok && (err != nil || math.Float64bits(got) != math.Float64bits(want)) {
			t.Errorf("got %v, want %v, %v", got, want, err)
		}
	})
}

// FuzzTable holds that any text is refused with a place and a remedy, or read in full.
func FuzzTable(f *testing.F) {
	for i, text := range sameTables() {
		f.Add(text, uint8(i%2*i))
	}
	for text := range badTables() {
		f.Add(text[:min(len(text), 99)], uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		o := Options{Separator: "\x00\x00\x00,;\t| "[choice&7], Decimal: "\x00\x00.,"[choice>>3&3], Fills: choice&32 != 0, Skip: int(choice >> 6)}
		l, err := loadColumns(o, "a.csv", text)
		if err != nil {
			wantRefusal(t, err, "a.csv")
			if strings.Contains(err.Error(), "changed while") || strings.Contains(err.Error(), "ends too soon") {
				t.Errorf("the rows were counted otherwise than read: %v", err)
			}
		} else if len(l.values) == 0 || l.Columns != nil && len(l.Columns) != l.Shape[1] {
			t.Errorf("accepted %+v", l.Header)
		}
	})
}
