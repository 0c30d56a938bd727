package server

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// Limits on clients of a port. A child on stdio has none: it serves only its
// parent, which may be waiting on a pager.
const (
	headerTimeout = 10 * time.Second // to send the headers
	bodyTimeout   = 30 * time.Second // to send them and a JSON body
	stallTimeout  = 2 * time.Minute  // for a stream, or an idle connection, to stand still
	tokenRecheck  = time.Second      // between checks of an open stream's token
	drainTimeout  = 30 * time.Second // for requests in progress to finish at a stop
)

// Listen serves on a listener, with TLS if config is not nil, until ctx ends.
// Then it takes no more requests, and lets those in progress finish.
func (s *Server) Listen(ctx context.Context, listener net.Listener, config *tls.Config) error {
	s.stallLimit, s.metrics = stallTimeout, newMetrics()
	s.public("/metrics", s.metrics.handler)
	server := &http.Server{
		Handler:           s,
		TLSConfig:         config,
		Protocols:         new(http.Protocols),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       bodyTimeout,
		WriteTimeout:      stallTimeout,
		IdleTimeout:       stallTimeout,
		MaxHeaderBytes:    16 << 10,
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetHTTP2(true)
	server.Protocols.SetUnencryptedHTTP2(true) // for a proxy that speaks it

	failed := make(chan error, 1)
	go func() {
		if config != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}()
	s.Log.Info("listening", "address", listener.Addr().String(), "tls", config != nil)
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.Log.Info("stopping")
	drain, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if server.Shutdown(drain) != nil {
		s.Log.Warn("cutting off the requests that are still running")
		return server.Close()
	}
	return nil
}
