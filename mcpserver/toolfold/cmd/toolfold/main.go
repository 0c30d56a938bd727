// Command toolfold measures, audits and folds the MCP tools that an agent
// carries. This file only wires the command line to the process.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"example.com/sigilo.git/mcpserver/toolfold/internal/cli"
)

// version is set by the release build, with -X main.version.
var version string

func main() {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP) // A closed terminal does not reach the servers.
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// The first signal lets the servers be stopped; a second ends us at once.
	context.AfterFunc(ctx, stop)
	app := cli.App{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Version: version}
	os.Exit(app.Run(ctx, os.Args[1:]))
}
