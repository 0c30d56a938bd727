// Sigilo is the command line for the service's reads. It costs an agent no
// schema: a skill names the commands, and --help has the rest.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"example.com/sigilo.git/cli/internal/command"
	"example.com/sigilo.git/cli/internal/console"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	env := console.NewEnv(os.Stdin, os.Stdout, os.Stderr)
	os.Exit(env.Run(ctx, command.Root(env), os.Args[1:]))
}
