package server

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"sync"
)

const stdioBlock = 256 << 10

// ServeStdio serves HTTP on one connection, made of in and out, until the
// other end hangs up or ctx ends. Either cancels a request in progress, and
// ServeStdio waits for it to wind up.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) {
	s.embedded = true
	// net/http interrupts its own reads with deadlines, which stdin does not
	// have on every system and a net.Pipe does.
	near, far := net.Pipe()
	go func() {
		_, _ = io.CopyBuffer(far, struct{ io.Reader }{in}, make([]byte, stdioBlock)) // any end is a hang-up
		far.Close()
	}()
	defer context.AfterFunc(ctx, func() { far.Close() })()

	done := make(chan struct{})
	conn := &stdioConn{Conn: near, in: bufio.NewReaderSize(near, stdioBlock), out: out, finish: sync.OnceFunc(func() { close(done) })}
	server := &http.Server{Handler: s, BaseContext: func(net.Listener) context.Context { return ctx }}
	_ = server.Serve(&oneListener{conn: conn}) // returns once it has taken the connection
	<-done
}

type stdioConn struct {
	net.Conn           // for reading
	in       io.Reader // Conn, a block at a time: each read of it wakes a goroutine
	out      io.Writer
	finish   func()
}

func (c *stdioConn) Read(p []byte) (int, error)  { return c.in.Read(p) }
func (c *stdioConn) Write(p []byte) (int, error) { return c.out.Write(p) }

func (c *stdioConn) Close() error {
	c.finish()
	return c.Conn.Close()
}

// CloseWrite follows a reply that left a body unread. Were we to exit now, the
// client might see its write fail before it sees the reply; and net/http's
// remedy is to sleep for half a second. So take what comes until it hangs up.
func (c *stdioConn) CloseWrite() error {
	if closer, ok := c.out.(io.Closer); ok {
		closer.Close()
	}
	_, _ = io.Copy(io.Discard, c.Conn)
	return c.Close()
}

// oneListener hands out its connection once.
type oneListener struct{ conn net.Conn }

func (l *oneListener) Accept() (conn net.Conn, err error) {
	if l.conn == nil {
		return nil, net.ErrClosed
	}
	conn, l.conn = l.conn, nil
	return conn, nil
}

func (*oneListener) Close() error   { return nil }
func (*oneListener) Addr() net.Addr { return &net.UnixAddr{Net: "stdio"} }
