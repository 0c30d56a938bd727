package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"example.com/sigilo.git/sdk/api"
)

// maxReply is the limit on a reply that is held in memory. [api.Bytes] have none.
const maxReply = 256 << 20

// A Reply is the API's answer to a request that succeeded.
type Reply struct {
	Status int
	Header http.Header
	JSON   json.RawMessage // nil if the body was empty, or went to the caller's writer

	url *url.URL // where it came from
}

// refuseWebPage keeps a login page, or a site's answer to any path, from passing
// for a result.
func (c *client) refuseWebPage(ctx context.Context, op *api.Operation, resp *http.Response) error {
	if !isWebPage(resp) || resp.ContentLength == 0 || resp.StatusCode/100 == 3 || strings.Contains(op.Accept, "html") {
		return nil
	}
	// A file may be a page; and some servers call all that they send HTML.
	redirected := resp.Request.Response != nil
	if op.Out == reflect.TypeFor[api.Bytes]() && !redirected && !c.leadsElsewhere(ctx) {
		return nil
	}
	first := make([]byte, 1)
	n, _ := io.ReadFull(resp.Body, first) // a failure will show again
	if n == 0 || first[0] == '{' || first[0] == '[' {
		resp.Body = io.NopCloser(io.MultiReader(bytes.NewReader(first[:n]), resp.Body))
		return nil
	}
	return fromSDK(api.Errorf(api.CodeUnknownOperation, "the reply is a web page; check that SIGILO_URL names the API, and that no proxy asks for a login"))
}

// read keeps a body that is JSON in reply, and returns any other.
func (c *client) read(ctx context.Context, op *api.Operation, resp *http.Response, reply *Reply) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	unmarked := api.TrimBOM(data)
	switch {
	case err != nil:
		return nil, c.broken(ctx, err)
	case len(data) > maxReply:
		return nil, fromSDK(api.Errorf(api.CodeTooLarge, "the reply is over the limit of %d MiB; ask for less", maxReply>>20))
	case op.Out == reflect.TypeFor[api.Text]():
	case json.Valid(unmarked):
		reply.JSON = unmarked
		return nil, nil
	case op.Scope == api.ScopeRead && len(bytes.TrimSpace(data)) > 0 && strings.Contains(resp.Header.Get("Content-Type"), "json"):
		return nil, fromSDK(api.Errorf(api.CodeUnavailable, "the reply's JSON is damaged or cut short; try again"))
	}
	return data, nil
}

// copy streams a body. The time that dst takes is not the API's silence.
func (c *client) copy(ctx context.Context, dst io.Writer, body io.Reader, idle *idleTimer) error {
	for block := make([]byte, 128<<10); ; {
		n, readErr := body.Read(block)
		if err := idle.pause(func() error { _, err := dst.Write(block[:n]); return err }); err != nil {
			return err
		}
		if readErr == io.EOF { // a wrapped EOF is a broken connection
			return nil
		}
		if readErr != nil {
			return c.broken(ctx, readErr)
		}
	}
}

// A watched body restarts the idle timer whenever it moves.
type watched struct {
	io.ReadCloser
	idle *idleTimer
}

func (w watched) Read(p []byte) (int, error) {
	defer w.idle.addPauses(0)
	return w.ReadCloser.Read(p)
}
