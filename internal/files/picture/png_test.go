package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/fault"
)

func encode(t *testing.T, img image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestWriteThenRead(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "new", "a.png"), paint(waves(100))
	if err := Write(path, want); err != nil {
		t.Fatal(err)
	}
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if got, err := Read(f); err != nil || !bytes.Equal(got.Pix, want.Pix) {
		t.Errorf("the picture changed: %v", err)
	}
}

func TestColourTypes(t *testing.T) {
	r, grey, sheer := image.Rect(0, 0, 1, 1), color.NRGBA{90, 90, 90, 255}, color.NRGBA{200, 100, 50, 1}
	for _, c := range []struct {
		img    draw.Image
		stored color.Color
		want   color.NRGBA
	}{
		{image.NewGray(r), grey, grey},
		{image.NewGray16(r), grey, grey},
		{image.NewRGBA64(r), grey, grey},
		{image.NewNRGBA(r), sheer, sheer},
		{image.NewPaletted(r, color.Palette{sheer}), sheer, sheer},
		{image.NewNRGBA64(r), color.NRGBA64{200 << 8, 100 << 8, 50 << 8, 1 << 8}, sheer},
	} {
		c.img.Set(0, 0, c.stored)
		if got, err := Read(bytes.NewReader(encode(t, c.img))); err != nil || got.NRGBAAt(0, 0) != c.want {
			t.Errorf("%T: got %v, %v; want %v", c.img, got, err, c.want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	good := encode(t, paint())
	huge := bytes.Clone(good)
	binary.BigEndian.PutUint64(huge[16:], 1<<52|1<<20)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, paint(), nil); err != nil {
		t.Fatal(err)
	}
	for words, file := range map[string][]byte{
		"neither a PNG": []byte("some other file"), "not a PNG": photo.Bytes(), "complete": good[:60], "promises 1048576 x 1048576 pixels": huge,
	} {
		if _, err := Read(bytes.NewReader(file)); fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want bad input and %q", err, words)
		}
	}
}
