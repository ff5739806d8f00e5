package scene

// Parse is for the fuzz target, which is outside the package so that it may import the plan and the layers.
func Parse(file File, text string, options Options) (*Scene, error) {
	return parse(file, text, options)
}

// Seeds returns the scenes of TestRefusals, for the fuzz target.
func Seeds() (texts []string) {
	for line := range refusals() {
		texts = append(texts, sound+line)
	}
	return texts
}
