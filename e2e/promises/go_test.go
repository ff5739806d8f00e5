//go:build linux

package promises

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"
)

func TestGoNames(t *testing.T) {
	files, err := filepath.Glob("../../*/*.go")
	if err != nil {
		t.Fatal(err)
	}
	today := names{}
	for _, path := range files {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		for _, declaration := range file.Decls {
			today.addDeclared(file.Name.Name, declaration)
		}
	}
	hold(t, "testdata/go.txt", today)
}

func (n names) addDeclared(owner string, node ast.Node) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch d := node.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil {
				n.add(owner, d.Name.Name)
			} else if receiver := strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*"); token.IsExported(receiver) {
				n.add(owner+"."+receiver, d.Name.Name)
			}
		case *ast.TypeSpec:
			n.add(owner, d.Name.Name)
			n.addDeclared(owner+"."+d.Name.Name, d.Type)
		case *ast.ValueSpec:
			n.addIdents(owner, d.Names)
		case *ast.Field:
			n.addIdents(owner, d.Names)
		default:
			return true
		}
		return false
	})
}

func (n names) addIdents(owner string, idents []*ast.Ident) {
	for _, ident := range idents {
		n.add(owner, ident.Name)
	}
}
