package data

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
	"tandem/internal/files/grid"
)

func loadPicture(file []byte, t elem.Type, columns ...int) ([]byte, *Array, error) {
	a, err := Open("a.PNG", inMemory(file))
	if err != nil {
		return nil, nil, err
	}
	if columns == nil {
		columns = a.DefaultColumns(t.Width)
	}
	dst := make([]byte, decode.Count(a.Shape[:2])*t.Size())
	return dst, a, a.Read(dst, Layout{Type: t, Columns: columns, Stride: a.Shape[2]})
}

func pngOf(img image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, img) // to memory
	return file.Bytes()
}

// jpegOf has 3 x 2 flat blocks, of the greys 0, 40, 80 and so on from the top left.
func jpegOf(order binary.AppendByteOrder, orientation uint16) []byte {
	img := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range img.Pix {
		img.Pix[i] = uint8(40 * (i%24/8 + i/24/8*3))
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, img, &jpeg.Options{Quality: 100}) // to memory
	exif := []byte("\xff\xd8\xff\xe1\x00\x1eExif\x00\x00" + map[bool]string{true: "MM", false: "II"}[order == binary.BigEndian])
	exif = order.AppendUint32(order.AppendUint16(exif, 42), 8)
	exif = order.AppendUint32(order.AppendUint16(order.AppendUint16(order.AppendUint16(exif, 1), 0x112), 3), 1)
	return slices.Concat(order.AppendUint16(order.AppendUint16(exif, orientation), 0), file.Bytes()[2:])
}

func TestPictureValues(t *testing.T) {
	pair := image.Rect(0, 0, 1, 2)
	colours := pngOf(&image.NRGBA{Pix: []byte{255, 0, 0, 255, 0, 0, 255, 51}, Stride: 4, Rect: pair})
	deep := pngOf(&image.Gray16{Pix: []byte{0xff, 0xff, 1, 2}, Stride: 2, Rect: pair})
	palette := pngOf(&image.Paletted{Pix: []byte{2, 1}, Stride: 1, Rect: pair, Palette: color.Palette{color.Black, color.White, color.Gray{51}}})
	for i, c := range []struct {
		file    []byte
		to      string
		columns []int
		want    []float64
	}{
		{colours, "uchar4", nil, []float64{0, 0, 255, 51, 255, 0, 0, 255}}, {colours, "double2", nil, []float64{0.114, 0.2, 0.299, 1}}, {colours, "int", nil, []float64{29, 76}},
		{deep, "ushort", nil, []float64{258, 65535}}, {deep, "double", nil, []float64{258.0 / 65535, 1}},
		{palette, "double", nil, []float64{1, 0.2}}, {palette, "double", []int{paletteIndex}, []float64{1, 2}},
	} {
		to, _ := elem.Parse(c.to)
		got, _, err := loadPicture(c.file, to, c.columns...)
		if err != nil || !slices.EqualFunc(numbers(to.Scalar, got), c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-15 }) {
			t.Errorf("case %d gives %v, %v; want %v", i, numbers(to.Scalar, got), err, c.want)
		}
	}
	_, _, err := loadPicture(deep, elem.Type{Scalar: elem.UChar, Width: 1})
	wantRefusal(t, err, "pixel (0, 1): 258 does not fit in uchar")
}

func TestAShapeThatIsOnlyInAlphaIsNotLost(t *testing.T) {
	drawing := pngOf(&image.NRGBA{Pix: []byte{0, 0, 0, 255, 0, 0, 0, 0}, Stride: 4, Rect: image.Rect(0, 0, 1, 2)})
	_, _, err := loadPicture(drawing, elem.Type{Scalar: elem.Float, Width: 1})
	wantRefusal(t, err, "only its transparency has a shape")
}

// The answers follow Exif's table: in 6, the stored top row is the right side, and the left column the top.
func TestJPEGOrientation(t *testing.T) {
	for i, want := range []string{"012/345/", "210/543/", "543/210/", "345/012/", "03/14/25/", "30/41/52/", "52/41/30/", "25/14/03/"} {
		order := []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian}[i%2]
		pixels, a, err := loadPicture(jpegOf(order, uint16(i+1)), elem.Type{Scalar: elem.UChar, Width: 1})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for y := a.Shape[0] - 4; y > 0; y -= 8 {
			for x := 4; x < a.Shape[1]; x += 8 {
				got += string('0' + (pixels[y*a.Shape[1]+x]+20)/40)
			}
			got += "/"
		}
		if got != want {
			t.Errorf("orientation %d gives %s, want %s", i+1, got, want)
		}
	}
}

// claiming is a PNG whose header has another size than its pixels.
func claiming(side uint32, padding int) []byte {
	file := pngOf(image.NewGray(image.Rect(0, 0, 1, 1)))
	binary.BigEndian.PutUint64(file[16:], uint64(side)<<32|uint64(side))
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return append(file, make([]byte, padding)...)
}

func TestBadPictures(t *testing.T) {
	sound := jpegOf(binary.BigEndian, 1)
	large := bytes.Replace(sound, []byte{8, 0, 16, 0, 24}, []byte{8, 16, 0, 16, 0}, 1)
	for want, file := range map[string][]byte{
		"promises 9000 x 9000 pixels": claiming(9000, 0), "promises 4096 x 4096": large, "may have 1 to 268435456": claiming(20000, 1<<19),
		"another format than PNG or JPEG": []byte("GIF89a and so on"), "ends too soon": sound[:60],
	} {
		_, err := Open("a.jpg", inMemory(file))
		wantRefusal(t, err, want)
	}
	_, _, err := loadPicture(claiming(9, 0), elem.Type{Scalar: elem.Float, Width: 1})
	wantRefusal(t, err, "damaged")
}

func across(size ...int) grid.Place {
	p := grid.Place{Size: [3]int{1, 1, 1}, Dims: len(size), Fit: grid.Stretch}
	for axis, n := range size {
		p.Size[axis], p.High[axis] = n, float64(n)
	}
	return p
}

func TestMasks(t *testing.T) {
	// Black, two greys and white, then black that is transparent.
	row := image.NewNRGBA(image.Rect(0, 0, 5, 1))
	row.Pix = []byte{0, 0, 0, 255, 100, 100, 100, 255, 200, 200, 200, 255, 255, 255, 255, 255, 0, 0, 0, 0}
	dim := &image.Gray16{Pix: []byte{0, 0, 1, 0, 15, 0, 9, 0, 0, 0}, Stride: 10, Rect: row.Rect}
	for i, c := range []struct {
		img       image.Image
		mask      string
		threshold float64
		want      []byte
		warning   string
	}{
		{row, Dark, math.NaN(), []byte{1, 1, 0, 0, 0}, ""}, {row, Light, math.NaN(), []byte{0, 0, 1, 1, 0}, ""}, {row, Opaque, math.NaN(), []byte{1, 1, 1, 1, 0}, ""},
		{row, Dark, 0.25, []byte{1, 0, 0, 0, 0}, ""}, {row, Light, 0.25, []byte{0, 1, 1, 1, 0}, ""}, {row, "", 0, []byte{0, 100, 200, 255, 0}, "transparent"},
		{dim, Light, math.NaN(), []byte{0, 0, 1, 1, 0}, ""}, {dim, Light, 0.5, []byte{0, 0, 0, 0, 0}, "none of"}, {dim, Opaque, math.NaN(), []byte{1, 1, 1, 1, 1}, "all of"},
	} {
		a, err := Open("a.png", inMemory(pngOf(c.img)))
		if err != nil {
			t.Fatal(err)
		}
		got, said := make([]byte, 5), ""
		a.Warn = func(e *fault.Error) { said += e.What }
		to := Layout{Type: elem.Type{Scalar: elem.UChar, Width: 1}, Columns: a.DefaultColumns(1), Stride: a.Shape[2]}
		err = a.Resample(got, to, a.Shape[:2], Fitting{Place: across(5, 1), Mask: c.mask, Threshold: c.threshold})
		if err != nil || !bytes.Equal(got, c.want) || !strings.Contains(said, c.warning) || (said == "") != (c.warning == "") {
			t.Errorf("case %d gives %v, %v %s", i, got, err, said)
		}
	}
}

// FuzzPicture is for what is ours: the bound on the size, and Exif.
func FuzzPicture(f *testing.F) {
	f.Add(jpegOf(binary.BigEndian, 6))
	f.Add(jpegOf(binary.LittleEndian, 3))
	f.Add(claiming(1, 0))
	f.Add(pngOf(image.NewPaletted(image.Rect(0, 0, 3, 2), color.Palette{color.Transparent, color.White})))
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, _, err := loadPicture(file, elem.Type{Scalar: elem.UShort, Width: 2}); err != nil {
			wantRefusal(t, err, "a.PNG")
		}
	})
}
