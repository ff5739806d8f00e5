package compute

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"tandem/kernels"
)

// How compilers name what they do not know.
var undeclared = regexp.MustCompile(`(?:undeclared identifier|implicit declaration of function|identifier) ['"](\w+)['"]`)

// advise gives the remedy for a compiler's message about a line, where that lies in Tandem's
// ways or in a limit of OpenCL C. It is "" otherwise.
func advise(message, line string) string {
	if strings.HasSuffix(message, "file not found") {
		return `Headers are looked for beside the source, in the folders of options = "-I FOLDER", and in the built-in tandem/.`
	}
	if strings.Contains(message, "'atomic_") && (strings.Contains(message, "ambiguous") || strings.Contains(message, "no matching")) {
		return "Atomics take a global or local pointer to int or uint. To add floats, scale them to integers."
	}
	match := undeclared.FindStringSubmatch(message)
	if match == nil {
		return ""
	}
	name := match[1]
	if include := includeFor(name); include != "" {
		return include
	}
	if regexp.MustCompile(`\b` + name + `\s*\(`).MatchString(line) {
		return ""
	}
	return fmt.Sprintf("If %s is the scene's or a built-in value, add it to the kernel's arguments.", name)
}

// includeFor says which built-in header has a function or a macro, or is "".
func includeFor(name string) string {
	switch name {
	case "rand", "random", "srand", "drand48":
		return `OpenCL C has no random numbers: #include "tandem/random.h", and call random_uniform(seed, index, step, 0).`
	}
	if regexp.MustCompile(`^interpolate_(cubic_)?[23]d_`).MatchString(name) {
		name = "INTERPOLATE_DEFINE" // the macro that makes those names
	}
	defined := regexp.MustCompile(`(?m)^(?:#define |\s*static inline \w+ )` + name + `\b`)
	headers, _ := fs.Glob(kernels.FS, "tandem/*.h") // fails only on a bad pattern
	for _, header := range headers {
		if text, _ := fs.ReadFile(kernels.FS, header); defined.Match(text) {
			return fmt.Sprintf("Add #include %q at the top.", header)
		}
	}
	return ""
}
