package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

// validateAll returns glslangValidator's complaints about each program, which are empty for a sound one.
func validateAll(programs []program) ([]string, error) {
	complaints := make([]string, len(programs))
	errs := make([]error, len(programs))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for i, p := range programs {
		cores <- struct{}{}
		group.Go(func() {
			complaints[i], errs[i] = validate(p)
			<-cores
		})
	}
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return complaints, nil
}

// ownLimit matches a warning about glslang itself, which a user's #extension line can cause.
var ownLimit = regexp.MustCompile(`WARNING: .* extension is only partially supported: .*`)

// validate compiles and links a program. A warning is a complaint too, since glslang only warns of some
// things that came after 4.10, such as the conversion of a returned value.
func validate(p program) (complaints string, err error) {
	log, accepted, err := glslang("-l", map[string]string{"shader.vert": p.vertex, "shader.frag": p.fragment})
	if err != nil {
		return "", err
	}
	log = ownLimit.ReplaceAllString(log, "")
	if accepted && !strings.Contains(log, "WARNING:") {
		return "", nil
	}
	var text strings.Builder
	for line := range strings.Lines(log) {
		line = strings.TrimSpace(line)
		if line != "" && line != "shader.vert" && line != "shader.frag" {
			text.WriteString("  " + line + "\n" + p.quote(line))
		}
	}
	if text.Len() == 0 {
		return "", errors.New("glslangValidator failed, and gave no reason")
	}
	return text.String(), nil
}

var place = regexp.MustCompile(`^\w+: shader\.(vert|frag):(\d+): `)

// quote returns the line of the program that a message names, if it names one.
func (p program) quote(message string) string {
	match := place.FindStringSubmatch(message)
	if match == nil {
		return ""
	}
	source := p.vertex
	if match[1] == "frag" {
		source = p.fragment
	}
	lines := strings.Split(source, "\n")
	number, _ := strconv.Atoi(match[2]) // The pattern has matched digits.
	// A user's shader is renumbered, so there the number says nothing of the whole text.
	if number < 1 || number > len(lines) || strings.Contains(source, "\n#line ") {
		return ""
	}
	return "  | " + strings.TrimSpace(lines[number-1]) + "\n"
}

// glslang runs glslangValidator on texts, whose names give their stages.
func glslang(flag string, texts map[string]string) (output string, accepted bool, err error) {
	dir, err := os.MkdirTemp("", "tandem-glsl-")
	if err != nil {
		return "", false, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	cmd := exec.Command("glslangValidator", flag)
	cmd.Dir = dir
	for name, text := range texts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return "", false, err
		}
		cmd.Args = append(cmd.Args, name)
	}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return "", false, fmt.Errorf("%w\nRun scripts/setup test to install what the tests need", err)
	}
	return string(out), err == nil, nil
}
