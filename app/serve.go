package app

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tandem/internal/config"
	"tandem/internal/fault"
	"tandem/internal/front/headless"
	"tandem/internal/front/server/api"
	"tandem/internal/run"
	"tandem/internal/run/drafts"
)

func (a *app) serveCommand() *cobra.Command {
	var flags sceneFlags
	var state stateFlags
	var size, listen string
	var whileStdin bool
	cmd := &cobra.Command{
		Use:     "serve SCENE",
		Short:   "Run a scene with no window, for browsers and programs",
		Long:    "Run a scene with no window, for browsers and programs. It starts paused, and prints the address of its page.",
		Example: "  tandem serve gray-scott\n  tandem serve heat.toml --set n=2048 --listen 8080",
		Args:    sceneArgs(true),
	}
	flags.addTo(cmd)
	flags.addCheckBounds(cmd)
	state.addTo(cmd)
	f := cmd.Flags()
	f.StringVar(&listen, "listen", "127.0.0.1:0", "listen at `ADDRESS`: a port, or HOST:PORT")
	f.StringVar(&size, "size", "", "give pictures and window-sized buffers `WxH` pixels")
	f.BoolVar(&whileStdin, "while-stdin", false, "end when the standard input does")
	work := func(ctx context.Context, name string) error {
		var errs fault.List
		job, err := flags.job(name)
		errs.Add(err)
		job.Size = parseSize(size, &errs)
		options := run.Options{Job: job, Resume: state.resume, Checkpoint: state.schedule(&errs), Files: a.files, Drafts: drafts.Store{Dir: config.StateDir()}}
		if recovered := a.recovered(); len(recovered) > 0 {
			options.Restore = recovered[0]
		}
		if err := errs.Err(); err != nil {
			return err
		}
		return a.withAPI(func(server *api.Server) error { return headless.Serve(ctx, a.machine(), options, server) })
	}
	serve := a.listening(&listen, func(cmd *cobra.Command, args []string) error {
		if a.board != nil {
			return work(cmd.Context(), args[0])
		}
		ctx := cmd.Context()
		if whileStdin {
			ctx = untilStdinEnds(ctx)
		}
		t := &attendant{supervisor: &supervisor{app: a}, args: a.args, files: func() []string { return flags.files(args) }, headless: true}
		return t.attend(ctx)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if listen == "" {
			return fault.Inputf(fault.Pos{File: "--listen"}, "the address is empty").Try("Give a port, as in 8080, or leave the flag out.")
		}
		return serve(cmd, args)
	}
	return cmd
}

// untilStdinEnds gives a context that also ends with the program that holds the other end of the standard input.
func untilStdinEnds(ctx context.Context) context.Context {
	// That program's pipes end with it. A last message to them must not end this process before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, os.Stdin) // An input that cannot be read has ended too.
	}()
	return ctx
}
