package elem

// Format is the pixel format of an image.
type Format struct {
	Name       string
	Type       Type // This is the type of one pixel as it is stored.
	Normalized bool // Pixels are stored as unsigned integers, which kernels read as 0 to 1.
}

// Formats lists every image format. None has three channels, since OpenCL and OpenGL need not
// be able to share such an image.
func Formats() []Format {
	channels := []struct {
		prefix string
		width  int
	}{{"r", 1}, {"rg", 2}, {"rgba", 4}}
	depths := []struct {
		suffix     string
		scalar     Scalar
		normalized bool
	}{
		{"8", UChar, true}, {"16", UShort, true}, {"16f", Half, false}, {"32f", Float, false},
		{"8ui", UChar, false}, {"16ui", UShort, false}, {"32ui", UInt, false},
		{"8i", Char, false}, {"16i", Short, false}, {"32i", Int, false},
	}
	var all []Format
	for _, c := range channels {
		for _, d := range depths {
			all = append(all, Format{c.prefix + d.suffix, Type{Scalar: d.scalar, Width: c.width}, d.normalized})
		}
	}
	return all
}

// ParseFormat reads a format's name, such as "rgba8".
func ParseFormat(name string) (Format, bool) {
	for _, f := range Formats() {
		if f.Name == name {
			return f, true
		}
	}
	return Format{}, false
}

// Unit is the stored value that a kernel reads as 1.
func (f Format) Unit() float64 {
	if !f.Normalized {
		return 1
	}
	return float64(int(1)<<(8*f.Type.Scalar.Size()) - 1)
}
