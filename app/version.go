package app

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// stamp is what scripts/version printed. The linker sets it, and it is empty in a plain go build.
var stamp string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Fprintln(a.stdout, "tandem", version()) },
	}
}

// version names the build by its tag, or by the commit's time and hash. Without a stamp, it uses what the Go tool recorded.
func version() string {
	var recorded string
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", cmp.Or(stamp, recorded, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
