package main

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	openCL = "tandem/internal/gpu/cl"
	openGL = "github.com/go-gl/gl/v4.1-core/gl"
	glfw   = "github.com/go-gl/glfw/v3.3/glfw"
	panel  = "tandem/internal/ui/panel"
)

// importGraph has what each of the module's packages imports, on any system, outside its tests.
func importGraph(t *testing.T) map[string][]string {
	context, graph := build.Default, map[string][]string{}
	context.UseAllFiles, context.CgoEnabled = true, true
	err := fs.WalkDir(os.DirFS("."), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if dir != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		pkg, _ := context.ImportDir(dir, 0) // A folder without Go imports nothing.
		graph[path.Join("tandem", dir)] = pkg.Imports
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

// route is a chain of imports between two packages, or nil.
func route(graph map[string][]string, from, to string) []string {
	if from == to {
		return []string{to}
	}
	for _, next := range graph[from] {
		if rest := route(graph, next, to); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}

func isFront(pkg string) bool { return strings.HasPrefix(pkg, "tandem/internal/front/") }

func TestImportRules(t *testing.T) {
	graph := importGraph(t)
	for pkg, barred := range map[string][]string{
		"tandem/render":          {openCL, "tandem/compute"},
		"tandem/compute":         {openGL, glfw, "tandem/render"},
		"tandem/internal/scene":  {openCL, openGL, glfw, "tandem/internal/plan"},
		"tandem/internal/plan":   {openCL, openGL, glfw},
		"tandem/internal/engine": {"tandem/internal/run", panel},
		"tandem/internal/run":    {panel},
	} {
		if len(graph[pkg]) == 0 {
			t.Errorf("there is no package %s", pkg)
		}
		for _, to := range barred {
			if chain := route(graph, pkg, to); chain != nil {
				t.Errorf("%s must not know %s: %s", pkg, to, strings.Join(chain, " -> "))
			}
		}
	}
	for pkg, imports := range graph {
		callsGL := slices.Contains(imports, openGL) || slices.Contains(imports, "tandem/internal/gpu/ogl")
		if both := callsGL && slices.Contains(imports, openCL); both != (pkg == "tandem/internal/gpu/interop") {
			t.Errorf("interop, and it alone, calls both OpenGL and OpenCL; for %s that is %v", pkg, both)
		}
		knowsFront := slices.ContainsFunc(imports, isFront)
		if knowsFront && !isFront(pkg) && pkg != "tandem/app" {
			t.Errorf("%s imports a front end, which only the command line and other front ends may", pkg)
		}
	}
	for _, to := range graph[openCL] {
		first, _, _ := strings.Cut(to, "/")
		if standard := first != "tandem" && !strings.Contains(first, "."); !standard && to != "tandem/internal/fault" && to != "tandem/internal/elem" {
			t.Errorf("the OpenCL binding imports %s", to)
		}
	}
}
