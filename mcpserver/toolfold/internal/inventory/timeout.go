package inventory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
)

// A server that hangs looks like one that npx is still downloading, so it gets
// the whole time limit once. For a day after that it gets only a short wait, which
// keeps reports quick and still notices when it recovers.
const (
	shortWait    = 2 * time.Second
	shortWaitFor = 24 * time.Hour
)

// listInTime lists a live server, whose entry is expanded, within its time limit.
func listInTime(ctx context.Context, s config.Server, opts Options) (catalog.Server, error) {
	if opts.Timeout <= 0 {
		return opts.List(ctx, s)
	}
	// This file holds how long the server was waited for in vain.
	path, _ := home.Path("cache", s.Key()+".silent")
	waited := lastTimeout(path)
	limit, timedOut := opts.Timeout, fmt.Errorf("no answer in %s: try a longer --timeout", opts.Timeout)
	if !opts.Refresh && shortWait < limit && limit <= waited {
		limit, timedOut = shortWait, fmt.Errorf("no answer in %s, nor earlier in %s: --refresh waits in full again", shortWait, waited)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	list, err := opts.List(ctx, s)
	// In a read-only home, the only loss is the whole wait next time.
	switch {
	case err == nil:
		_ = os.Remove(path)
	case errors.Is(err, context.DeadlineExceeded):
		err = timedOut
		if limit > waited {
			_ = home.WritePrivate(path, []byte(limit.String()))
		}
	}
	return list, err
}

// lastTimeout reads the wait that path records, or zero if there is no recent one.
func lastTimeout(path string) time.Duration {
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > shortWaitFor {
		return 0
	}
	data, _ := os.ReadFile(path)
	waited, _ := time.ParseDuration(string(data))
	return waited
}
