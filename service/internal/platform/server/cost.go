package server

import (
	"context"
	"net/http"
	"sync"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// What every request reserves of the memory budget. An operation that holds more
// reserves that itself.
const (
	requestCost     = 256 << 10 // its buffers, and a small body or reply
	jsonCost        = 6         // for each byte of JSON, in all the forms that it takes
	shortUploadCost = 12        // for each byte of a short upload, once all of it has come
	shortStream     = 128 << 10 // a stream that moves more than this is long
	longStreamCost  = 4 << 20   // a long one's buffers, and what its spool keeps in memory
)

// entryCost is what a request reserves before its input is read.
func entryCost(op *api.Operation, req *http.Request) int64 {
	switch {
	case op.Uploads:
		return requestCost
	case req.ContentLength < 0:
		return requestCost + jsonCost*api.MaxBody
	}
	return requestCost + jsonCost*min(req.ContentLength, api.MaxBody)
}

// A traffic counts the bytes that a stream moves, both ways, and reserves what
// they cost.
type traffic struct {
	ctx context.Context

	mu      sync.Mutex
	total   int64
	refusal error // kept, since a buffered reader may put an error aside and read on
}

func (t *traffic) add(n int, endsUpload bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	wasShort := t.total <= shortStream
	t.total += int64(n)
	switch {
	case t.refusal != nil || !wasShort:
	case t.total > shortStream:
		t.refusal = memory.Reserve(t.ctx, longStreamCost)
	case endsUpload:
		t.refusal = memory.Reserve(t.ctx, shortUploadCost*t.total)
	}
	return t.refusal
}
