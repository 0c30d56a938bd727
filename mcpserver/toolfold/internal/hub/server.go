package hub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// idleVariable overrides how long the hub outlives its last client.
const (
	idleVariable = "TOOLFOLD_HUB_IDLE"
	defaultIdle  = 15 * time.Minute
)

type server struct {
	files  files
	build  build
	since  time.Time
	log    *logFile
	pool   upstream.Pool
	ledger ledger

	stop    context.CancelCauseFunc
	stopped chan struct{} // closed once the servers are gone

	mu           sync.Mutex
	conns, holds int  // all connections, and those that only hold the hub
	calls        int  // in flight
	called       bool // since the ledger was last updated
	idle         time.Duration
	idleTimer    *time.Timer
}

// Serve runs the hub until ctx ends, it is told to stop, or it has been idle.
func Serve(ctx context.Context, version string) error {
	f, err := locate()
	if err != nil {
		return err
	}
	// A predecessor holds the lock until its servers are gone.
	lock, err := f.lock(ctx, hubLock)
	if err != nil {
		return fmt.Errorf("another hub seems to be running: %w", err)
	}
	defer lock.Close()

	s := &server{files: f, build: installed(version), since: time.Now(), stopped: make(chan struct{}), idle: defaultIdle}
	s.log, s.ledger.path = &logFile{path: f.path(logName)}, f.path(ledgerName)
	if value := os.Getenv(idleVariable); value != "" {
		if s.idle, err = time.ParseDuration(value); err != nil {
			return fmt.Errorf("%s: %w", idleVariable, err)
		}
	}
	if n := s.ledger.endLeftovers(); n > 0 {
		s.log.printf("hub", "ended %d processes that the last hub left behind", n)
	}
	s.pool.Log = func(server, line string) { s.log.printf(server, "%s", line) }
	s.pool.Started = s.ledger.update
	s.pool.Listed = func(t upstream.Target, list catalog.Server) {
		if err := inventory.StoreAs(t.CacheKey, t.Config.Key(), list); err != nil {
			s.log.printf(t.Config.Name, "cannot cache its tools: %v", err)
		}
	}

	_ = os.Remove(f.socket) // A killed hub leaves it.
	listener, err := net.Listen("unix", f.socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := os.Chmod(f.socket, 0o600); err != nil {
		return err
	}
	s.log.printf("hub", "started: pid %d, version %s", os.Getpid(), version)
	s.run(ctx, listener)
	return nil
}

func (s *server) run(ctx context.Context, listener net.Listener) {
	ctx, s.stop = context.WithCancelCause(ctx)
	// Whoever started the hub needs a moment to connect.
	s.idleTimer = time.AfterFunc(max(s.idle, startTimeout), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.conns == 0 {
			s.stop(errors.New("idle"))
		}
	})
	context.AfterFunc(ctx, func() { listener.Close() })
	var wg sync.WaitGroup
	wg.Go(func() { s.watch(ctx) })
	for ctx.Err() == nil {
		conn, err := listener.Accept()
		if err != nil {
			time.Sleep(poll) // Out of descriptors, or stopping.
			continue
		}
		wg.Go(func() { s.handle(ctx, conn) })
	}
	s.pool.Close()
	s.ledger.endLeftovers() // such as the browser of a server that crashed
	s.log.printf("hub", "stopped: %v", context.Cause(ctx))
	close(s.stopped)
	wg.Wait()
}

// watch keeps the ledger fresh, and stops a hub whose files are gone, since
// nobody could reach or stop it.
func (s *server) watch(ctx context.Context) {
	for tick := time.Tick(3 * time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		for _, path := range []string{s.files.socket, s.files.path(hubLock)} {
			if _, err := os.Lstat(path); err != nil {
				s.stop(err)
			}
		}
		if s.calledLately() {
			s.ledger.update() // A call may have started a process.
		}
	}
}

func (s *server) calledLately() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	called := s.called
	s.called = s.calls > 0
	return called
}

// lock takes one of the hub's locks, which the system frees if its holder dies.
func (f files) lock(ctx context.Context, name string) (*flock.Flock, error) {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock := flock.New(f.path(name))
	_, err := lock.TryLockContext(ctx, poll)
	return lock, err
}
