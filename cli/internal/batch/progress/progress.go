// Package progress draws a bar for long work on one line of a terminal. It
// shows only byte counts, never a name.
package progress

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	delay    = 500 * time.Millisecond // shorter work gets no bar
	interval = 100 * time.Millisecond
	cells    = 16 // the line fits a terminal of 50 columns
)

// A Bar shows how many of the bytes were read. It is safe for concurrent use.
type Bar struct {
	total int64
	read  atomic.Int64

	mu    sync.Mutex
	out   io.Writer // nil once stopped
	drawn int       // columns on the screen
}

// Start returns a bar that draws itself on out until Stop. The total is 0 if it
// is not known. With a nil out, nothing is drawn.
func Start(out io.Writer, total int64) *Bar {
	b := &Bar{out: out, total: total}
	if out != nil {
		go func() {
			start := time.Now()
			for time.Sleep(delay); b.draw(time.Since(start)); {
				time.Sleep(interval)
			}
		}()
	}
	return b
}

// Reader returns src, with what is read from it counted.
func (b *Bar) Reader(src io.Reader) io.Reader { return &counter{src: src, bar: b} }

type counter struct {
	src  io.Reader
	bar  *Bar
	read int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.src.Read(p)
	c.read += int64(n)
	c.bar.read.Add(int64(n))
	return n, err
}

// Seek is for starting again, and takes back what was counted.
func (c *counter) Seek(offset int64, whence int) (int64, error) {
	file, ok := c.src.(io.Seeker)
	if !ok {
		return 0, errors.ErrUnsupported
	}
	c.bar.read.Add(-c.read)
	c.read = 0
	return file.Seek(offset, whence)
}

// Hidden keeps the bar off the screen while show writes whole lines there.
func (b *Bar) Hidden(show func() error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	return show()
}

// Stop takes the bar off the screen for good.
func (b *Bar) Stop() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	b.out = nil
}

// erase uses spaces, not an escape code, so that any terminal will do.
func (b *Bar) erase() {
	if b.drawn > 0 {
		fmt.Fprintf(b.out, "\r%*s\r", b.drawn, "")
		b.drawn = 0
	}
}

func (b *Bar) draw(elapsed time.Duration) (running bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.out == nil {
		return false
	}
	const megabyte = 1e6
	read := float64(b.read.Load())
	line := fmt.Sprintf("%.0f MB, %.0f MB/s", read/megabyte, read/megabyte/elapsed.Seconds())
	if b.total > 0 {
		share := min(read/float64(b.total), 1) // a file can grow
		line = fmt.Sprintf("[%-*s] %3d%%  %s", cells, strings.Repeat("=", int(share*cells)), int(share*100), line)
	}
	b.drawn = max(b.drawn, len(line))
	fmt.Fprintf(b.out, "\r%-*s", b.drawn, line)
	return true
}
