// Subject takes tandem's place in the harness's own tests.
package main

// #cgo LDFLAGS: -lX11
// void show_window(const char *title);
import "C"

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

func main() {
	switch os.Args[1] {
	case "shell":
		cmd := exec.Command("sh", "-c", os.Args[2], os.Args[0])
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		_ = cmd.Run()
		os.Exit(cmd.ProcessState.ExitCode())
	case "panic":
		panic("on purpose")
	case "race":
		n, done := 0, make(chan bool)
		go func() { n++; close(done) }()
		n++
		<-done
		fmt.Println(n)
	case "map":
		file, err := os.Open(os.Args[2])
		if err != nil {
			panic(err)
		}
		if _, err := syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_READ, syscall.MAP_PRIVATE); err != nil {
			panic(err)
		}
		time.Sleep(time.Hour)
	case "window":
		C.show_window(C.CString(os.Args[2]))
	}
}
