package picture

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"testing"
)

func stored(t *testing.T, name string) *image.NRGBA {
	t.Helper()
	file, err := os.Open("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	img, err := Read(file)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func marked(img *image.NRGBA, c color.Color, areas ...image.Rectangle) *image.NRGBA {
	out := image.NewNRGBA(img.Rect)
	copy(out.Pix, img.Pix)
	for _, area := range areas {
		draw.Draw(out, area, image.NewUniform(c), image.Point{}, draw.Src)
	}
	return out
}

// Of the built-in scenes, the cloth differs most between drivers.
func TestSmallChangesShowThroughARealDriversNoise(t *testing.T) {
	want, got := stored(t, "cloth-pocl.png"), stored(t, "cloth-rusticl.png")
	expect(t, "another driver", true, want, got)
	if s := worstSpot(split(want), split(got)); s.share() > 1/1.5 {
		t.Errorf("the margin is less than 1.5: %+v", s)
	}
	expect(t, "a decimal point", false, want, marked(got, color.White, image.Rect(20, 20, 22, 22)))
	expect(t, "a minus sign", false, want, marked(got, color.White, image.Rect(20, 20, 25, 21)))
}

func TestSmallChangesShowThroughEachKindOfNoise(t *testing.T) {
	magenta := color.NRGBA{R: 255, B: 255, A: 255}
	for name, s := range subjects() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, "a block of NaN", false, paint(s.one), marked(paint(s.other, dither()), magenta, image.Rect(150, 100, 152, 102)))
		})
	}
}

func TestLabelsThatChangeTogetherDoNotHideEachOther(t *testing.T) {
	// Each label has a stroke that becomes wider, so that no pixel of it is on a plain background.
	var thin, wide []image.Rectangle
	for i := range 12 {
		for _, at := range []image.Point{{8, 10 + 16*i}, {40 + 20*i, 225}} {
			thin = append(thin, image.Rect(0, 0, 1, 7).Add(at))
			wide = append(wide, image.Rect(0, 0, 2, 7).Add(at))
		}
	}
	for _, count := range []int{1, 2, 8, 20} {
		if checkSpots(split(marked(paint(), color.White, thin[:count]...)), split(marked(paint(), color.White, wide[:count]...))) == "" {
			t.Errorf("%d labels change unnoticed", count)
		}
	}
}

func TestAnEdgeMaySlipByAPixel(t *testing.T) {
	grid := func(first int) *image.NRGBA {
		bars := []image.Rectangle{image.Rect(first, 0, 20, height)}
		for x := 30; x < width; x += 20 {
			bars = append(bars, image.Rect(x, 0, x+10, height))
		}
		return marked(paint(), color.White, bars...)
	}
	for first, same := range map[int]bool{11: true, 12: false} {
		if found := checkSpots(split(grid(10)), split(grid(first))); (found == "") != same {
			t.Errorf("an edge has moved by %d pixels: %q", first-10, found)
		}
	}
}
