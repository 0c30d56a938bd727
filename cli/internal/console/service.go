package console

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
)

// addBuiltins adds the commands that need no file in package command.
func (e *Env) addBuiltins(root *cobra.Command, _ []string) {
	doctor := e.doctor()
	nameOperations(doctor, api.GetHealth.Operation)
	root.AddCommand(doctor)
}

// checkService is doctor's look at the service and its parts.
func (e *Env) checkService(ctx context.Context) error {
	health, err := e.Reader.GetHealth(ctx)
	if err != nil {
		return e.report("service", "", err)
	}
	if err := e.report("service", fmt.Sprintf("%s, as %s, with scopes %v", health.Version, health.Caller, health.Scopes), nil); err != nil {
		return err
	}
	for _, check := range health.Checks {
		if check.Error != nil {
			return e.report(check.Name, check.Detail, check.Error)
		}
		if err := e.report(check.Name, check.Detail, nil); err != nil {
			return err
		}
	}
	if e.TryStream == nil {
		return nil
	}
	// A stream would wait an hour for a service that is alive.
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	detail, err := e.TryStream(ctx)
	return e.report("stream", detail, err)
}
