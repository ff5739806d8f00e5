package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// program is a pair of shaders, exactly as Tandem gave them to OpenGL.
type program struct {
	capture          string // This is the path of a file that holds them.
	vertex, fragment string
}

// readCaptures returns the distinct programs in a folder to which Mesa has written a file for each link.
func readCaptures(folder string) ([]program, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var programs []program
	seen := map[string]bool{}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		contents, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		_, stages, _ := strings.Cut(string(contents), "\n[vertex shader]\n")
		vertex, fragment, hasBoth := strings.Cut(stages, "\n[fragment shader]\n")
		if hasBoth && !seen[stages] {
			seen[stages] = true
			programs = append(programs, program{capture: path, vertex: vertex, fragment: fragment})
		}
	}
	if programs == nil {
		return nil, fmt.Errorf("%s holds no program: nothing was drawn, or OpenGL was not Mesa's", folder)
	}
	return programs, nil
}
