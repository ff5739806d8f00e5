package app

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tandem/internal/fault"
	"tandem/internal/scene"
)

// noStrayWord refuses any argument of a plain `tandem`. It is a misspelt command, or a scene without a command.
func noStrayWord(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	e := fault.Inputf(fault.Pos{File: root.Name()}, "unknown command %q", args[0])
	if file, err := scene.Find(args[0]); err == nil {
		if remedy := file.OtherUse(); remedy != "" {
			return e.Try("%s", remedy)
		}
		return e.Try("To show that scene: tandem run %s", args[0])
	}
	var names []string
	for _, cmd := range root.Commands() {
		if !cmd.Hidden {
			names = append(names, cmd.Name())
		}
	}
	return e.Suggest(args[0], "commands", names)
}

// sceneArgs requires at least one scene as an argument. With single, it requires exactly one.
func sceneArgs(single bool) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		pos := fault.Pos{File: cmd.CommandPath()}
		switch {
		case len(args) == 0:
			return fault.Inputf(pos, "the SCENE is missing").Try("Give a .toml file, or one of: %s.", strings.Join(scene.Builtins(), ", "))
		case single && len(args) > 1:
			return fault.Inputf(pos, "it takes one SCENE, and %q would be a second", args[1]).Try("Quote a value that has blanks, and give each NAME=VALUE a flag of its own.")
		}
		return nil
	}
}

// flagError gives the flag parser's errors a place and a remedy, as Tandem's own have.
func flagError(cmd *cobra.Command, err error) error {
	if ours, ok := errors.AsType[*fault.Error](err); ok {
		return ours
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !f.Hidden {
				names = append(names, "--"+f.Name)
			}
		})
		word := "--" + unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			word = "-" + short
		}
		e := fault.Inputf(fault.Pos{File: cmd.CommandPath()}, "unknown flag %s", word).Suggest(word, "flags", names)
		if others := commandsWith(cmd.Root(), word); others != nil {
			e.Fix = fmt.Sprintf("It belongs to tandem %s. %s", strings.Join(others, " and "), e.Fix)
		}
		return e
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		pos := fault.Pos{File: "--" + invalid.GetFlag().Name + " " + invalid.GetValue()}
		switch invalid.GetFlag().Value.Type() {
		case "int":
			return fault.Inputf(pos, "this is not a whole number").Try("Write it in digits, as in 1000.")
		case "float64":
			return fault.Inputf(pos, "this is not a number").Try("Write it in digits, as in 30 or 12.5.")
		case "bool":
			return fault.Inputf(pos, "this flag takes no value").Try("Give the flag alone.")
		}
	}
	return err
}

// commandsWith names the commands that have a flag, given with its dashes.
func commandsWith(root *cobra.Command, flag string) (names []string) {
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !cmd.Hidden && !f.Hidden && (flag == "--"+f.Name || flag == "-"+f.Shorthand) {
				names = append(names, cmd.Name())
			}
		})
	}
	return names
}
