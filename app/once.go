package app

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tandem/internal/fault"
)

// onceValue is a flag that names one output file. A second name would silently take the place of the first.
type onceValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v onceValue) Set(path string) error {
	if v.flag.Changed && path != v.String() {
		return fault.Inputf(fault.Pos{File: "--" + v.flag.Name + " " + path}, "this flag names one file, and has already been given %s", v.String()).
			Try("Give it once, and run Tandem again for the other file.")
	}
	return v.Value.Set(path)
}

// refuseRepeatedOutputs applies onceValue to the flags of a command and of those below it.
func refuseRepeatedOutputs(cmd *cobra.Command) {
	for _, name := range []string{"output", "probes", "checkpoint", "report", "junit", "scene"} {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			flag.Value = onceValue{flag.Value, flag}
		}
	}
	for _, below := range cmd.Commands() {
		refuseRepeatedOutputs(below)
	}
}
