// Publish writes the recorded results of e2e/validation into the manual.
package main

import (
	"fmt"
	"os"

	"tandem/e2e/internal/validation"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: publish RESULTS docs/validation.md")
		os.Exit(2)
	}
	if err := validation.Publish(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
