//go:build !linux

package output

import (
	"errors"
	"os"
)

func createNameless(string) *os.File { return nil }

func giveName(*os.File, string) error { return errors.ErrUnsupported }
