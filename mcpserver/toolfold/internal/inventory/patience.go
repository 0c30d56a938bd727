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
// the whole time limit once. For a day after that it gets only a glance, which
// keeps reports quick and still notices when it is mended.
const (
	glance   = 2 * time.Second
	remember = 24 * time.Hour
)

// ask lists a live server, whose entry is expanded, within its time limit.
func ask(ctx context.Context, s config.Server, opts Options) (catalog.Server, error) {
	if opts.Timeout <= 0 {
		return opts.List(ctx, s)
	}
	// This file holds how long the server was waited for in vain.
	path, _ := home.Path("cache", s.Key()+".silent")
	waited := silence(path)
	limit, late := opts.Timeout, fmt.Errorf("no answer in %s: try a longer --timeout", opts.Timeout)
	if !opts.Refresh && glance < limit && limit <= waited {
		limit, late = glance, fmt.Errorf("no answer in %s, nor earlier in %s: --refresh waits in full again", glance, waited)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	list, err := opts.List(ctx, s)
	// In a read-only home, the only loss is the whole wait next time.
	switch {
	case err == nil:
		_ = os.Remove(path)
	case errors.Is(err, context.DeadlineExceeded):
		if err = late; limit > waited {
			_ = home.WritePrivate(path, []byte(limit.String()))
		}
	}
	return list, err
}

// silence reads the wait that path records, or zero if there is no recent one.
func silence(path string) time.Duration {
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > remember {
		return 0
	}
	data, _ := os.ReadFile(path)
	waited, _ := time.ParseDuration(string(data))
	return waited
}
