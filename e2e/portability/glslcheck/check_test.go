//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// These tests give Mesa lax shaders on purpose, which scripts/check-shaders must not take for Tandem's.
func TestMain(m *testing.M) {
	if err := os.Unsetenv("MESA_SHADER_CAPTURE_PATH"); err != nil {
		panic(err)
	}
	m.Run()
}

const (
	stages = `#ifdef VERTEX
out vec2 at;
void main() { at = vec2(0.0); gl_Position = vec4(0.0); }
#else
in vec2 at;
out vec4 color;
void main() { color = vec4(at, level(), 1.0); }
#endif
`
	levels = `float level() {
    float result = 0.0;
#if defined(LOW)
    result = 0.1;
#elif defined(HIGH)
    result = 0.9;
#endif
    return result;
}
`
	low, high = "#define LOW\n", "#define HIGH\n"
)

func sampleSources() fstest.MapFS {
	return fstest.MapFS{
		"levels.glsl": {Data: []byte(levels)},
		"stages.glsl": {Data: []byte("#include \"levels.glsl\"\n" + stages)},
	}
}

// captured returns a folder of programs in Mesa's format. Each text serves as both stages.
func captured(t *testing.T, texts ...string) string {
	t.Helper()
	const format = "[require]\nGLSL >= 4.10\n\n[vertex shader]\n#version 410 core\n#define VERTEX\n%s\n[fragment shader]\n#version 410 core\n%[1]s\n"
	folder := t.TempDir()
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".shader_test")), fmt.Appendf(nil, format, text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// withAllVariants adds the texts that cover the sample sources.
func withAllVariants(texts ...string) []string {
	return append(texts, levels+stages, low+levels+stages, high+levels+stages)
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("the error should hold %q, and is: %v", part, err)
	}
}

func TestRepeatsAndWhatTheDriverRefusesAreLeftOut(t *testing.T) {
	folder := captured(t, withAllVariants(levels+stages, "nonsense\n"+levels+stages)...)
	var said strings.Builder
	if err := check(&said, folder, sampleSources()); err != nil {
		t.Fatal(err)
	}
	const want = "3 programs are strict GLSL, and cover all 7 files and branches. The driver itself refuses 1 others.\n"
	if said.String() != want {
		t.Errorf("it says %q", &said)
	}
}

func TestAContinuedLineFails(t *testing.T) {
	folder := captured(t, withAllVariants("#define TWO 1 + \\\n1\n"+levels+stages)...)
	err := check(io.Discard, folder, sampleSources())
	wantError(t, err, "0.shader_test is not strict GLSL")
	wantError(t, err, "'line continuation'")
	wantError(t, err, "| #define TWO 1 + \\\n")
}

func TestWarningsAndStagesThatDisagreeAreComplaints(t *testing.T) {
	const version = "#version 410 core\n"
	const vertex = version + "out vec2 at; void main() { at = vec2(0.0); gl_Position = vec4(0.0); }\n"
	for fragment, want := range map[string]string{
		"float one() { return 1; } out vec4 color; void main() { color = vec4(one()); }": "type conversion on return values",
		"in vec4 at; out vec4 color; void main() { color = at; }":                        "Types must match",
	} {
		complaints, err := validate(program{vertex: vertex, fragment: version + fragment + "\n"})
		if err != nil || !strings.Contains(complaints, want) {
			t.Errorf("%s gives %q and the error %v", fragment, complaints, err)
		}
	}
}

func TestWhatNoProgramUsesIsNamed(t *testing.T) {
	sources := sampleSources()
	sources["spare.glsl"] = &fstest.MapFile{Data: []byte("float spare;\n")}
	// The program that takes the second branch is broken, so it does not count.
	folder := captured(t, low+levels+stages, "nonsense\n"+high+levels+stages)
	wantError(t, check(io.Discard, folder, sources), `shaders/:
  levels.glsl:5: #elif defined(HIGH)
  levels.glsl:3: #if defined(LOW), with no branch taken
  spare.glsl
Draw`)
}

func TestAnEmptyCaptureFails(t *testing.T) {
	wantError(t, check(io.Discard, captured(t), sampleSources()), "holds no program")
}
