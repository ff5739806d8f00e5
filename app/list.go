package app

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tandem/internal/engine"
	"tandem/internal/scene"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the built-in scenes", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
			for _, name := range scene.Builtins() {
				plan, err := engine.Job{File: scene.Builtin(name), Blind: true}.Read()
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "%s\t%s\n", name, plan.Description)
			}
			return table.Flush()
		},
	}
}
