package app

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/schema"
	"tandem/internal/scene/starter"
)

func (a *app) newCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Start a scene of your own, in a new folder",
		Long:    "Make the folder NAME, with a small scene, its kernel and its tests, ready to run and to edit.",
		Example: "  tandem new pond\n  tandem new coral --from gray-scott",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return fault.Inputf(fault.Pos{File: cmd.CommandPath()}, "it takes one NAME, for the new folder").Try("As in:\n%s", cmd.Example)
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := starter.Write(args[0], from)
			if err != nil {
				return err
			}
			dir := filepath.Clean(args[0])
			for _, file := range files {
				fmt.Fprintln(a.stdout, "wrote", filepath.Join(dir, file))
			}
			if strings.ContainsAny(dir, " '&;()") { // The commands below must work when pasted into a shell.
				dir = `"` + dir + `"`
			}
			fmt.Fprintf(a.stdout, "\nNext:\n  tandem run %s\n  tandem test %[1]s\n", dir)
			return nil
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "copy `SCENE`, built in or your own, in place of the template")
	_ = cmd.RegisterFlagCompletionFunc("from", cobra.FixedCompletions(scene.Builtins(), cobra.ShellCompDirectiveDefault)) // This fails only for an unknown flag.
	return cmd
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of scenes, for editors", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if _, err := io.WriteString(a.stdout, schema.JSON()); err != nil {
				return fault.Failedf("cannot print the schema: %v", err).Try("Send it to a place that has room.")
			}
			return nil
		},
	}
}
