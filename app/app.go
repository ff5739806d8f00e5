// Package app is Tandem's command line.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"tandem/internal/config"
	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/driver"
	"tandem/internal/gpu/guard"
)

// app is one invocation of the command line, in the first process or in a worker.
type app struct {
	args           []string
	defaults       string // This is the text of the repository's config.toml.
	stdout, stderr io.Writer
	board          *guard.Board  // This is nil unless the process is a worker.
	files          *output.Owner // It owns all that the command reads and writes.
	cache          *driver.Cache // This is nil until a child process needs it.
	listener       *listener     // This is nil unless the process is a supervisor, and its run is served.

	// These are the flags that every command takes.
	configPath, device, interop string
	trace                       bool

	config  config.Config
	started bool // The flags and arguments were accepted, so an error is not one of usage.
}

// exitCode is an error whose message has been shown already.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

// Main runs a command line and gives the exit code. The defaults are the text of the repository's
// config.toml. It must be called on the main thread.
func Main(args []string, defaults string) int {
	dropRelativeXDG()
	a := &app{args: args, defaults: defaults, stdout: os.Stdout, stderr: os.Stderr, files: &output.Owner{}}
	board, err := guard.Join()
	if err != nil {
		fmt.Fprintln(a.stderr, "cannot reach the supervising process:", err)
		return int(fault.Failed)
	}
	if board != nil {
		return a.mainOfWorker(board)
	}
	defer a.closeCache()
	code, err := a.execute(guard.StopOnSignals(true))
	if err != nil {
		fmt.Fprintln(a.stderr, err)
	}
	return code
}

// mainOfWorker runs the command line in a worker, whose messages and error go to its supervisor.
func (a *app) mainOfWorker(board *guard.Board) int {
	a.board, a.stderr = board, board.Log()
	a.files.OnLeftover = board.Leaves
	display.OnLost(board.Blame)
	ctx, cancel := context.WithCancel(guard.StopOnSignals(false))
	defer cancel()
	go func() {
		<-board.Stop()
		cancel()
	}()
	code, err := a.execute(ctx)
	if !board.Faulted() {
		board.Done(code, err)
	}
	return code
}

// execute gives the exit code, and the error that the user has yet to see.
func (a *app) execute(ctx context.Context) (int, error) {
	defer a.files.Close()
	root := a.commands()
	root.SetArgs(append([]string{}, a.args...))
	cmd, err := root.ExecuteContextC(ctx)
	if code, shown := errors.AsType[exitCode](err); shown {
		return int(code), nil
	}
	if _, ours := errors.AsType[*fault.Error](err); err != nil && !ours && !a.started {
		err = fault.Inputf(fault.Pos{File: cmd.CommandPath()}, "%v", err).Try("See `%s --help`.", cmd.CommandPath())
	}
	return fault.ExitCode(err), err
}

// commands builds the tree of commands. Its root is `run` with the default scene.
func (a *app) commands() *cobra.Command {
	root := a.runCommand()
	root.Use = "tandem"
	root.Args = noStrayWord
	root.ValidArgsFunction = nil
	root.Short = "OpenCL computes and OpenGL draws, from the same GPU memory"
	root.Long = root.Short + ".\n\nWith no command, Tandem opens the default scene.\n\n" + keysHelp()
	root.Example = "  tandem run gray-scott\n  tandem render nbody --steps 300 -o galaxies.png"
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(flagError)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	flags := root.PersistentFlags()
	flags.StringVar(&a.configPath, "config", "", "read settings from `FILE` in place of your config.toml")
	flags.StringVar(&a.device, "device", "", "the OpenCL device: an `INDEX`, or part of its name")
	flags.StringVar(&a.interop, "interop", "", "how OpenGL gets the data: `MODE` is auto, shared or copy")
	flags.BoolVar(&a.trace, "trace", false, "log every OpenCL call")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		a.started = true
		if cmd.Name() == driver.Command {
			return nil // A trial needs no settings, and the user's file may not be the one that the run was given.
		}
		return a.configure()
	}
	root.AddCommand(a.runCommand(), a.renderCommand(), a.testCommand(), a.checkCommand(), a.doctorCommand(), a.listCommand(), a.versionCommand())
	root.AddCommand(a.serveCommand(), a.viewCommand(), a.newCommand(), a.schemaCommand(), a.benchCommand())
	root.AddCommand(a.replayCommand(), a.trialCommand(), a.messageCommand())
	refuseRepeatedOutputs(root)
	return root
}

// trialCommand is the hidden command under which a child process tries a driver.
func (a *app) trialCommand() *cobra.Command {
	return &cobra.Command{
		Use: driver.Command, Hidden: true, Args: cobra.ExactArgs(1),
		RunE: a.supervised(a.answerTrial),
	}
}

// configure loads the settings, and lets the flags override them.
func (a *app) configure() (err error) {
	a.config, err = config.Load(a.defaults, a.configPath)
	if err != nil {
		return err
	}
	if a.device != "" {
		a.config.Device = a.device
	}
	if a.interop == "" {
		return nil
	}
	if !slices.Contains(config.InteropModes(), a.interop) {
		return fault.Inputf(fault.Pos{File: "--interop " + a.interop}, "unknown mode").Suggest(a.interop, "modes", config.InteropModes())
	}
	a.config.Interop = a.interop
	return nil
}

// commonFlags repeats the flags of every command, for a child process.
func (a *app) commonFlags() []string {
	return []string{"--config=" + a.configPath, "--device=" + a.device, "--interop=" + a.interop, fmt.Sprint("--trace=", a.trace)}
}

// cacheEnv is what a child process needs in its environment for its drivers to have a cache that can be written.
func (a *app) cacheEnv() []string {
	if a.cache == nil {
		a.cache = driver.OpenCache()
		if why := a.cache.Replaced; why != nil {
			fmt.Fprintf(a.stderr, "warning: %s, so every start compiles them again\n  %s\n", why.What, why.Fix)
		}
	}
	return a.cache.Env
}

func (a *app) closeCache() {
	if a.cache != nil {
		a.cache.Close()
	}
}

// trials are the settings for the child processes that try a driver.
func (a *app) trials() driver.Trials {
	return driver.Trials{Limit: a.config.Limits.Trial, FrameLimit: a.config.Limits.Driver, Env: a.cacheEnv()}
}

// machine is for a worker, whose driver calls are noted on its board.
func (a *app) machine() *engine.Machine {
	return engine.NewMachine(a.config, a.board, a.stderr, a.trace)
}
