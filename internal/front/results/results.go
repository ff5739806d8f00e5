// Package results reports the outcome of scene tests: as JUnit XML for CI, and as a page for people.
package results

import "image"

// Case is the outcome of one test of a scene. It passed if it has no failures.
type Case struct {
	Scene, Name     string
	Seconds         float64
	Failures        []string
	Want, Got, Diff *image.NRGBA // Any of them may be nil.
}

func (c Case) failed() bool { return len(c.Failures) > 0 }
