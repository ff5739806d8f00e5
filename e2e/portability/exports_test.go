//go:build linux

package portability

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestTheWindowsProgramLinksAndAsksForTheStrongGPU(t *testing.T) {
	root := watchedModule(t)
	for build, linkerFlags := range map[string]string{"plain": "", "stripped as by scripts/dist": "-s -w"} {
		program := filepath.Join(t.TempDir(), "tandem.exe")
		cmd := exec.Command("go", "build", "-trimpath", "-ldflags", linkerFlags, "-o", program, ".")
		cmd.Dir = root
		cmd.Env = append(os.Environ(), "CC=x86_64-w64-mingw32-gcc", "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=1")
		cmd.Env = append(cmd.Env, "CGO_CFLAGS=-O0") // Optimising the C of the OpenGL binding takes minutes.
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("building for Windows, %s: %v\n%s", build, err, out)
		}
		image := loadPE(t, program)
		exports := image.exports()
		for _, name := range []string{"NvOptimusEnablement", "AmdPowerXpressRequestHighPerformance"} {
			address, exported := exports[name]
			if !exported {
				t.Errorf("%s, the program does not export %s", build, name)
			} else if value := image.dword(address); value != 1 {
				t.Errorf("%s, the program's %s is %d, and should be 1", build, name, value)
			}
		}
	}
}

// peImage is a Windows program as its loader lays it out. Addresses count from its start.
type peImage struct {
	memory      []byte
	exportTable uint32 // This is 0 if there is none.
}

func loadPE(t *testing.T, path string) peImage {
	t.Helper()
	file, err := pe.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	header := file.OptionalHeader.(*pe.OptionalHeader64)
	image := peImage{
		memory:      make([]byte, header.SizeOfImage),
		exportTable: header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress,
	}
	for _, section := range file.Sections {
		if section.Offset == 0 {
			continue // It is all zeros, and has no bytes in the file.
		}
		data, err := section.Data()
		if err != nil {
			t.Fatal(err)
		}
		copy(image.memory[section.VirtualAddress:], data)
	}
	return image
}

func (p peImage) dword(address uint32) uint32 { return binary.LittleEndian.Uint32(p.memory[address:]) }

// exports returns the address of each exported name, as GetProcAddress finds it.
func (p peImage) exports() map[string]uint32 {
	if p.exportTable == 0 {
		return nil
	}
	// These are the last four fields of IMAGE_EXPORT_DIRECTORY.
	count := p.dword(p.exportTable + 24)
	addresses := p.dword(p.exportTable + 28)
	names := p.dword(p.exportTable + 32)
	ordinals := p.dword(p.exportTable + 36)
	exports := map[string]uint32{}
	for i := range count {
		name, _, _ := bytes.Cut(p.memory[p.dword(names+4*i):], []byte{0})
		ordinal := uint32(binary.LittleEndian.Uint16(p.memory[ordinals+2*i:]))
		exports[string(name)] = p.dword(addresses + 4*ordinal)
	}
	return exports
}
