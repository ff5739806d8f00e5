package app

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// stamp is what scripts/version printed, where the build had the linker set it.
var stamp string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Fprintln(a.stdout, "tandem", version()) },
	}
}

// version names the build: a tag, or the commit's time and hash. A plain go install has the Go tool's stamp.
func version() string {
	var recorded string
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", cmp.Or(stamp, recorded, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
