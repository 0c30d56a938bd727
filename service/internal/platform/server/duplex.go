package server

import (
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// flushDelay is the longest that output waits in a buffer for more.
const flushDelay = 20 * time.Millisecond

// A duplex reply goes out as it is written, and ends with trailers. The status
// goes out with the first byte, so an operation that fails before then gets an
// ordinary error reply.
type duplex struct {
	client
	contentType string

	mu    sync.Mutex
	timer *time.Timer // nil unless a flush is due
}

func (d *duplex) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.reply.Committed {
		d.reply.Header().Set("Content-Type", d.contentType)
		d.reply.Header().Set("Trailer", strings.Join(resultHeaders, ", ")+", "+api.TrailerError)
	}
	if d.timer == nil {
		d.timer = time.AfterFunc(flushDelay, d.flush)
	}
	return d.client.Write(p)
}

func (d *duplex) flush() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer != nil {
		d.timer.Stop()
		d.timer = nil
		d.startWriteTimeout()
		_ = d.control.Flush() // the next Write fails too
		d.stopWriteTimeout()
	}
}

func (d *duplex) finish(result http.Header) error {
	if _, err := d.Write(nil); err != nil { // an empty reply needs its headers too
		return err
	}
	d.flush()
	maps.Copy(d.reply.Header(), result)
	return nil
}

// Close keeps the timer from outliving the request.
func (d *duplex) Close() error {
	d.flush()
	return nil
}
