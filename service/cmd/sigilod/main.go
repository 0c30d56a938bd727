// Sigilod is the service: every business rule, and all storage.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"example.com/sigilo.git/service/internal/app"
)

func main() {
	// A parent that has gone away should end a request, not kill us in mid-write.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(app.Program().Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
