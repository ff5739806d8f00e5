//go:build linux

package portability

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The tests and their helpers are checked too, unless their build constraints keep them to Linux.
// No C is read, so any name of package C passes, and so does any use of its result.
func TestTheSourcesTypeCheckForOtherSystems(t *testing.T) {
	root := watchedModule(t)
	checker := newTypeChecker()
	for _, system := range []string{"darwin/arm64", "darwin/amd64", "windows/amd64"} {
		for _, problem := range checker.problems(t, root, system) {
			t.Errorf("%s: %s", system, problem)
		}
	}
}

func TestTypeCheckingFindsWhatOnlyLinuxHas(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":    "module sample\ngo 1.26\n",
		"a.go":      "package sample\n// int one(void) { return 1; }\nimport \"C\"\nimport \"syscall\"\nfunc f() int { return int(C.one()) + syscall.Gettid() }\n",
		"a_test.go": "package sample\nimport \"syscall\"\nvar _ = syscall.SysProcAttr{Pdeathsig: 9}\n",
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	checker := newTypeChecker()
	if problems := checker.problems(t, root, "linux/amd64"); problems != nil {
		t.Errorf("for Linux, the problems are %q", problems)
	}
	problems := checker.problems(t, root, "darwin/arm64")
	if len(problems) != 2 || !strings.Contains(problems[0], "Gettid") || !strings.Contains(problems[1], "Pdeathsig") {
		t.Errorf("for macOS, the problems are %q", problems)
	}
}

// watchedModule returns the module's folder. It lists all folders in that, since go test cannot see what
// another go command reads, and would replay a cached pass after a file has changed.
func watchedModule(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Other tests make and delete files meanwhile, so errors are ignored.
	_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return nil
	})
	return root
}

// listedPackage is what go list says of a package.
type listedPackage struct {
	ImportPath, Dir   string // A package that is built for a test has the test's name after its path, in brackets.
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
	Module            struct{ Main bool }
}

// listPackages returns a module's packages, their tests and all that they import, each after its imports.
func listPackages(t *testing.T, root, goos, goarch string) []listedPackage {
	t.Helper()
	cmd := exec.Command("go", "list", "-deps", "-test", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap,Module", "./...")
	cmd.Dir = root
	cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=1")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("listing the packages for %s: %v\n%s", goos, err, &stderr)
	}
	var packages []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(p.ImportPath, ".test") { // That is the main package which go test generates.
			packages = append(packages, p)
		}
	}
	return packages
}

// typeChecker checks Go from its source alone, since go vet would need a C compiler and headers for each system.
type typeChecker struct {
	positions *token.FileSet
	parsed    map[string]*ast.File // The systems have most files in common.
}

func newTypeChecker() *typeChecker {
	return &typeChecker{positions: token.NewFileSet(), parsed: map[string]*ast.File{}}
}

// problems returns the sorted type errors of the module in root, for a system such as "darwin/arm64".
func (c *typeChecker) problems(t *testing.T, root, system string) []string {
	t.Helper()
	goos, goarch, _ := strings.Cut(system, "/")
	var problems []string
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	for _, p := range listPackages(t, root, goos, goarch) {
		if checked[p.ImportPath] != nil {
			continue
		}
		config := types.Config{
			Importer:         checkedImports{checked, p.ImportMap},
			Sizes:            types.SizesFor("gc", goarch),
			FakeImportC:      true,
			IgnoreFuncBodies: !p.Module.Main,
			Error: func(err error) {
				// GLFW's constants come from C, so here they are all unknown, and seem to be equal.
				if p.Module.Main && !strings.Contains(err.Error(), "duplicate key unknown in map literal") {
					problems = append(problems, err.Error())
				}
			},
		}
		path, _, _ := strings.Cut(p.ImportPath, " ")
		checked[p.ImportPath], _ = config.Check(path, c.positions, c.files(t, p), nil) // Error has had all errors.
	}
	slices.Sort(problems)
	return slices.Compact(problems)
}

func (c *typeChecker) files(t *testing.T, p listedPackage) []*ast.File {
	t.Helper()
	var files []*ast.File
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		path := filepath.Join(p.Dir, name)
		if c.parsed[path] == nil {
			file, err := parser.ParseFile(c.positions, path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			c.parsed[path] = file
		}
		files = append(files, c.parsed[path])
	}
	return files
}

// checkedImports gives one package its imports.
type checkedImports struct {
	checked map[string]*types.Package
	renamed map[string]string // This has the imports that are vendored, or built for a test.
}

func (i checkedImports) Import(path string) (*types.Package, error) {
	if renamed, ok := i.renamed[path]; ok {
		path = renamed
	}
	if i.checked[path] == nil {
		return nil, fs.ErrNotExist
	}
	return i.checked[path], nil
}
