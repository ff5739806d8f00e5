package compute

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"tandem/kernels"
)

// undeclared matches the ways in which compilers report an unknown name.
var undeclared = regexp.MustCompile(`(?:undeclared identifier|implicit declaration of function|identifier) ['"](\w+)['"]`)

// advise returns the remedy for a compiler's message about a line, if the cause is a convention of
// Tandem or a limit of OpenCL C. Otherwise it returns "".
func advise(message, line string) string {
	if strings.HasSuffix(message, "file not found") {
		return `Headers are looked for beside the source, in the folders of options = "-I FOLDER", and in the built-in tandem/.`
	}
	if strings.Contains(message, "'atomic_") && (strings.Contains(message, "ambiguous") || strings.Contains(message, "no matching")) {
		return "Atomics take a global or local pointer to int or uint. To add floats, scale them to integers."
	}
	if strings.Contains(message, "call to 'at'") {
		return "at() takes a field's pointer and one to three whole offsets. To read a field's neighbours, declare it as in const float *u."
	}
	if strings.Contains(message, "greater rank") || strings.Contains(message, "is ambiguous") {
		return "This may mix floats and doubles. A define is a double in a statement that has one: write (float)NAME where it meets floats."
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

// includeFor returns advice on which built-in header defines a function or a macro, or "" if none does.
func includeFor(name string) string {
	switch name {
	case "rand", "random", "srand", "drand48":
		return `OpenCL C has no random numbers: #include "tandem/random.h", and call random_uniform(seed, index, step, 0).`
	}
	if regexp.MustCompile(`^interpolate_(cubic_)?[23]d_`).MatchString(name) {
		name = "INTERPOLATE_DEFINE" // This macro generates those functions.
	}
	defined := regexp.MustCompile(`(?m)^(?:#define |\s*(?:static inline|STENCIL_OVERLOAD) \w+ )` + name + `\b`)
	headers, _ := fs.Glob(kernels.FS, "tandem/*.h") // Only a bad pattern makes this fail.
	for _, header := range headers {
		text, _ := fs.ReadFile(kernels.FS, header) // An embedded file can always be read.
		if defined.Match(text) {
			return fmt.Sprintf("Add #include %q at the top.", header)
		}
	}
	return ""
}
