//go:build linux

package format

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"testing"

	"tandem/e2e/internal/harness"
)

// rings draws faint points over a smooth field.
const rings = `params = { shift = 0, faint = 0.03 }
buffers.field = { type = "float", file = "field.npy" }
buffers.dots = { type = "float2", file = "dots.npy" }
camera = { eye = ["32 + shift", 32, 100], target = ["32 + shift", 32, 0], fov = 30 }
layers = [
  { type = "image", source = "field", filter = "smooth", color.range = [-1, 1] },
  { type = "points", position = "dots", size = 2, opacity = "faint", method = "raster", blend = "add" } ]
tests = [{ name = "looks right", size = [128, 128], image = "references/rings.png" }]
`

func TestReferencePictures(t *testing.T) {
	b := newBox(t)
	var field, dots []float64
	for i := range 64 * 64 {
		field = append(field, math.Sin(math.Hypot(float64(i%64-30), float64(i/64-35))/6))
	}
	for i := range 300 {
		turn := float64(i) * 2.4
		dots = append(dots, 32+float64(i)/12*math.Cos(turn), 32+float64(i)/12*math.Sin(turn))
	}
	b.WriteArray("s/field.npy", "64, 64", field...)
	b.WriteArray("s/dots.npy", "300, 2", dots...)
	b.Write("s/rings.toml", rings)

	b.fails(1, "test s", "s/rings.toml:8: there is no reference", "--update")
	if b.exists("s/references") {
		t.Fatal("a reference was written unasked")
	}
	b.says(b.must("test s --update").Stdout, "wrote s/references/rings.png")
	b.sized("s/references/rings.png", 128, 128)
	reference := b.Read("s/references/rings.png")
	b.must("test s")

	// The view is 2 * 100 * tan 15° = 53.6 cells high, so 1.25 cells are 3 pixels.
	for _, change := range []string{"faint=0", "shift=1.25"} {
		b.fails(1, "test s --set "+change, "the picture differs", "tandem-results/index.html", "0 passed, 1 failed")
	}
	shown := regexp.MustCompile(`src="([^"]+)"`).FindAllSubmatch(b.Read("tandem-results/index.html"), -1)
	if len(shown) != 3 {
		t.Fatalf("the page shows %d pictures, want the reference, the actual one and their difference", len(shown))
	}
	b.must("render s/rings.toml --set shift=1.25 --size 128x128 -o moved.png")
	for i, want := range []string{"s/references/rings.png", "moved.png"} {
		if !harness.Same(b.Picture("tandem-results/"+string(shown[i][1])), b.Picture(want)) {
			t.Errorf("%s on the page is not %s", shown[i][1], want)
		}
	}
	b.sized("tandem-results/"+string(shown[2][1]), 128, 128)
	if !bytes.Equal(b.Read("s/references/rings.png"), reference) {
		t.Error("a failing test changed its reference")
	}
}

func TestExpectationsAndJUnit(t *testing.T) {
	b := newBox(t)
	b.WriteArray("s/seven.npy", "1", 7)
	b.Write("s/a.toml", `params.v = 1
		buffers.u = { type = "float", size = 1, fill = "v" }
		probes.p = { of = "u", at = 0 }
		windows = [{ size = [8, 8] }]
		tests = [
		{ name = "set", set.v = 3, expect.p = ["v", "v + 1"] },
		{ name = "load", load.u = "seven.npy", expect.p = 7 },
		{ name = "outside <&>", expect.p = [2, 3], image = "outside.png" },
		{ name = "nan", set.v = nan, expect.p = [-inf, inf] } ]`)
	b.Write("s/no tests.toml", "")
	b.Write("s/config.toml", "interop = 'copy'")
	b.fails(1, "test s --update --junit junit.xml", "a.toml:8: p is 1, and should be from 2 to 3", "a.toml:9: p is NaN", "2 passed, 2 failed")
	if b.exists("s/outside.png") {
		t.Error("a run with wrong numbers became a reference")
	}
	var junit struct {
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string  `xml:"name,attr"`
			Failure *string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(b.Read("junit.xml"), &junit); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(junit.Failures)
	for _, c := range junit.Cases {
		got += fmt.Sprintf(", %s %v", c.Name, c.Failure == nil)
	}
	if want := "2, set true, load true, outside <&> false, nan false"; got != want {
		t.Errorf("JUnit has %q, want %q", got, want)
	}
}

func TestBrokenSceneFailsAndTheOthersRun(t *testing.T) {
	b := newBox(t)
	b.Write("s/a.toml", "sede = 1")
	b.Write("s/deeper/b.toml", "probes.p = 1\ntests = [{ expect.p = 1, size = [8, 8] }]")
	b.fails(2, "test s", "s/a.toml:1: unknown key", "1 passed, 1 failed")
	b.fails(2, "test vendor", "there are no tests")
}

func TestUpdateWritesOnlyBelowTheScene(t *testing.T) {
	b := newBox(t)
	b.Write("s/a.toml", `tests = [{ size = [8, 8], image = "../outside.png" }]`)
	b.fails(2, "test s --update", "will not write")
	if b.exists("outside.png") {
		t.Error("it wrote outside the scene's folder")
	}
}

func TestExpectationsFollowTheTestsParams(t *testing.T) {
	b := newBox(t)
	b.Write("s.toml", `params.a = 1
		probes = { twice = "2 * a", third = "a / 3" }
		tests = [{ set.a = 5, expect = { twice = ["2 * a - 0.1", inf], third = [-inf, "a / 2"] } }, { expect.third = 0.333 }]`)
	b.fails(1, "test s.toml", "ok    s.toml: test 1", "should be exactly 0.333", "[low, high]", "1 passed, 1 failed")
}
