// Glslcheck holds the programs that Mesa has captured to strict GLSL, since Mesa forgives much that Apple's
// compiler does not. It also fails unless they cover every file of shaders/, and every branch of each #if there.
// scripts/check-shaders gathers the programs, and runs this.
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"tandem/shaders"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: glslcheck FOLDER, where FOLDER was MESA_SHADER_CAPTURE_PATH")
		os.Exit(2)
	}
	if err := check(os.Stdout, os.Args[1], shaders.FS); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// check returns an error for each faulty program in the folder, and for each part of the sources that no sound one uses.
func check(out io.Writer, folder string, sources fs.FS) error {
	programs, err := readCaptures(folder)
	if err != nil {
		return err
	}
	complaints, err := validateAll(programs)
	if err != nil {
		return err
	}
	var sound []program
	var faults []error
	for i, p := range programs {
		if complaints[i] == "" {
			sound = append(sound, p)
			continue
		}
		// Mesa also captures the broken shaders of tests of error messages, and a process may be killed in mid-write.
		links, err := driverLinks(p)
		if err != nil {
			return err
		}
		if links {
			faults = append(faults, fmt.Errorf("%s is not strict GLSL:\n%s", p.capture, complaints[i]))
		}
	}
	if faults != nil {
		first := faults[:min(len(faults), 10)] // One fault in a file shows in each of its variants.
		return fmt.Errorf("%w\nglslangValidator refuses %d of %d programs", errors.Join(first...), len(faults), len(programs))
	}

	unseen, total, err := coverage(sound, sources)
	if err != nil {
		return err
	}
	if unseen != nil {
		return fmt.Errorf("no test compiles these parts of shaders/:\n  %s\nDraw with them in a test, such as those of e2e/layers, or delete them", strings.Join(unseen, "\n  "))
	}
	fmt.Fprintf(out, "%d programs are strict GLSL, and cover all %d files and branches. The driver itself refuses %d others.\n", len(sound), total, len(programs)-len(sound))
	return nil
}
