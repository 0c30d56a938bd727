package server

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
)

type input struct {
	ID    string   `json:"id"`
	Tags  []string `json:"tags,omitempty"`
	Count int      `json:"count,omitempty"`
}

func (in input) Scopes() []api.Scope {
	if in.Count == 9 {
		return []api.Scope{api.ScopeWrite}
	}
	return nil
}

func declare(method, path string, scope api.Scope, stream bool) *api.Operation {
	t := reflect.TypeFor[input]()
	return &api.Operation{Name: "op", Method: method, Path: path, Scope: scope, Uploads: stream, Streams: stream, In: t, Out: t}
}

// newServer takes a token for the name of its one scope.
func newServer(log io.Writer) *Server {
	s := New(Options{
		Log:   slog.New(slog.NewJSONHandler(log, nil)),
		Ready: func(context.Context) error { return errors.New("down") },
		Authenticate: func(_ context.Context, token string) (caller.Caller, error) {
			if token == "" {
				return caller.Caller{}, api.Errorf(api.CodeUnauthenticated, "no token")
			}
			return caller.Caller{Name: "tester", Scopes: []api.Scope{api.Scope(token)}}, nil
		},
	})
	repeat := func(_ context.Context, in input) (input, error) {
		if in.ID == "panic" {
			panic("secret")
		}
		return in, nil
	}
	Call(s, api.Call[input, input]{Operation: declare(http.MethodGet, "/v1/{id}", api.ScopeRead, false)}, repeat)
	Call(s, api.Call[input, input]{Operation: declare(http.MethodPost, "/v1/{id}", api.ScopeWrite, false)}, repeat)
	Filter(s, api.Filter[input, input]{Operation: declare(http.MethodPut, "/v1/{id}", api.ScopeRead, true)},
		func(_ context.Context, dst io.Writer, src io.Reader, in input) (input, error) {
			if _, err := io.Copy(dst, src); err != nil || in.ID != "fail" {
				return in, err
			}
			return in, api.Errorf(api.CodeUnreadable, "damaged")
		})
	return s
}

func TestRequests(t *testing.T) {
	for _, c := range []struct {
		token, request, body string
		status               int
		want                 string
	}{
		{"read", "GET /v1/a%2Fb?tags=x,y&tags=z&count=2", "", 200, `{"id":"a/b","tags":["x,y","z"],"count":2}`},
		{"write", "POST /v1/a", `{"count":2}`, 200, `{"id":"a","count":2}`},
		{"", "GET /v1/secret", "", 401, `"code":"unauthenticated"`},
		{"", "GET /v1/a/secret", "", 401, `"code":"unauthenticated"`},
		{"read", "POST /v1/a", "", 403, "needs the write scope"},
		{"read", "GET /v1/a?count=9", "", 403, "needs the write scope"},
		{"read", "GET /v1/a?ghost=secret", "", 400, `"field":"ghost"`},
		{"read", "GET /v1/a?count=secret", "", 400, `"field":"count"`},
		{"read", "GET /v1/a?count=1&count=2", "", 400, "given twice"},
		{"read", "GET /v1/a", `{"count":1}`, 400, "belongs in the query"},
		{"write", "POST /v1/a?tags=secret", "", 400, "belongs in the body"},
		{"write", "POST /v1/a", `{"ghost":"secret"}`, 400, `"field":"ghost"`},
		{"write", "POST /v1/a", `{} secret`, 400, "one JSON object"},
		{"write", "POST /v1/a", `null`, 400, "one JSON object"},
		{"write", "POST /v1/a", strings.Repeat(" ", api.MaxBody+1), 413, `"code":"too_large"`},
		{"read", "GET /v1/panic", "", 500, `"code":"internal"`},
		{"read", "GET /secret", "", 404, `"code":"unknown_operation"`},
		{"", "GET /healthz", "", 200, "ok"},
		{"", "GET /readyz", "", 503, "not ready"},
		{"", "GET /openapi.json", "", 200, `"/v1/{id}"`},
	} {
		var log strings.Builder
		method, target, _ := strings.Cut(c.request, " ")
		req, reply := httptest.NewRequest(method, target, strings.NewReader(c.body)), httptest.NewRecorder()
		req.Header.Set("Authorization", "Bearer "+c.token)
		newServer(&log).ServeHTTP(reply, req)

		if reply.Code != c.status || !strings.Contains(reply.Body.String(), c.want) {
			t.Errorf("%s: got %d %s, want %d %s", c.request, reply.Code, reply.Body, c.status, c.want)
		}
		if c.status != 200 && (reply.Header().Get("Content-Type") != typeProblem || !strings.Contains(reply.Body.String(), reply.Header().Get(api.HeaderRequestID))) {
			t.Errorf("%s: not a problem with a request id: %v %s", c.request, reply.Header(), reply.Body)
		}
		if strings.Contains(reply.Body.String()+log.String(), "secret") {
			t.Errorf("%s: the request was quoted: %s %s", c.request, reply.Body, log.String())
		}
	}
}

func FuzzRequest(f *testing.F) {
	f.Add("tags=a,b&count=1", `{"tags":["a"]}`)
	s := newServer(io.Discard)
	f.Fuzz(func(t *testing.T, query, body string) {
		for method, token := range map[string]string{http.MethodGet: "read", http.MethodPost: "write"} {
			req, reply := httptest.NewRequest(method, "/v1/a", strings.NewReader(body)), httptest.NewRecorder()
			req.URL.RawQuery = query
			req.Header.Set("Authorization", "Bearer "+token)
			s.ServeHTTP(reply, req)
			if reply.Code >= 500 || !json.Valid(reply.Body.Bytes()) {
				t.Errorf("got %d %s", reply.Code, reply.Body)
			}
		}
	})
}

// listen returns a running server's URL, and a function that stops it and waits.
func listen(t *testing.T) (string, func() error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- newServer(io.Discard).Listen(ctx, listener, nil) }()
	return "http://" + listener.Addr().String(), func() error { cancel(); return <-done }
}

func put(t *testing.T, url, te string, body io.Reader) *http.Response {
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPut, url, body)
	req.Header.Set("Authorization", "Bearer read")
	req.Header.Set("TE", te)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	return resp
}

func TestAFailedStreamNeverEndsWell(t *testing.T) {
	url, _ := listen(t)
	resp := put(t, url+"/v1/fail", "trailers", strings.NewReader("half"))
	defer resp.Body.Close()
	if _, err := io.ReadAll(resp.Body); err != nil || !strings.Contains(resp.Trailer.Get(api.TrailerError), "damaged") || resp.Trailer.Get(api.TrailerResult) != "" {
		t.Errorf("with trailers: %v, %v", err, resp.Trailer)
	}
	resp = put(t, url+"/v1/fail", "", strings.NewReader("half"))
	defer resp.Body.Close()
	if body, _ := io.ReadAll(resp.Body); resp.StatusCode != http.StatusUnprocessableEntity || strings.Contains(string(body), "half") {
		t.Errorf("without trailers: %s %s", resp.Status, body)
	}
}

func TestAStreamIsFullDuplexAndOutlivesAStop(t *testing.T) {
	url, stop := listen(t)
	body, send := io.Pipe()
	go fmt.Fprintln(send, "first")
	resp := put(t, url+"/v1/a", "trailers", body)
	defer resp.Body.Close()
	reply := bufio.NewReader(resp.Body)
	if line, err := reply.ReadString('\n'); line != "first\n" {
		t.Fatalf("got %q, %v", line, err)
	}

	stopped := make(chan error)
	go func() { stopped <- stop() }()
	for { // until it takes no new connections
		conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
		if err != nil {
			break
		}
		conn.Close()
		time.Sleep(time.Millisecond)
	}
	fmt.Fprint(send, "second")
	send.Close()
	if rest, err := io.ReadAll(reply); string(rest) != "second" || resp.Trailer.Get(api.TrailerResult) != `{"id":"a"}` {
		t.Errorf("got %q, %v, %v", rest, err, resp.Trailer)
	}
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}

func TestAStalledUploadIsCutOff(t *testing.T) {
	s := newServer(io.Discard)
	s.stallLimit = 20 * time.Millisecond
	server := httptest.NewServer(s)
	defer server.Close()
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "PUT /v1/a HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer read\r\nContent-Length: 9\r\n\r\n")
	if reply, _ := io.ReadAll(conn); strings.Contains(string(reply), "200 OK") { // it returns only if the server hangs up
		t.Errorf("got %s", reply)
	}
}

func TestStdioAnswersThenEndsWithItsInput(t *testing.T) {
	var out strings.Builder
	newServer(io.Discard).ServeStdio(t.Context(), strings.NewReader(strings.Repeat("GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n", 2)), &out)
	if strings.Count(out.String(), "200 OK") != 2 {
		t.Errorf("got %s", out.String())
	}
}
