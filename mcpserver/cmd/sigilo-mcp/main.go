// Sigilo-mcp is the MCP server for the service's writes, where a typed schema
// earns the tokens that it costs. Reads belong to the CLI.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"example.com/sigilo.git/mcpserver/internal/bind"
	"example.com/sigilo.git/mcpserver/internal/tools"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(bind.Main(ctx, tools.All(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
