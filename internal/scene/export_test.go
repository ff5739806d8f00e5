package scene

// Parse and Seeds are for the fuzz target, which is outside the package so that it may import the layers.
func Parse(file File, text string, options Options) (*Scene, error) {
	return parse(file, text, options)
}

func Seeds() (texts []string) {
	for line := range refusals() {
		texts = append(texts, sound+line)
	}
	return texts
}
