package sdk

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"example.com/sigilo.git/sdk/api"
)

var (
	copyBytes = api.Filter[input, int](once)
	copyLines = api.Lines[input, int, int](once)
)

// echoThen sends the body back as it comes, and ends the reply with end.
func echoThen(end func(http.ResponseWriter)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		_ = control.EnableFullDuplex()
		_, _ = io.Copy(w, r.Body)
		_ = control.Flush()
		end(w)
	}
}

func trailer(name, value string) func(http.ResponseWriter) {
	return func(w http.ResponseWriter) { w.Header().Set(http.TrailerPrefix+name, value) }
}

func TestOnlyATrailerMakesAStreamWhole(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(http.ResponseWriter)
		want api.Code
	}{
		"whole":      {trailer(api.TrailerResult, "7"), ""},
		"failed":     {trailer(api.TrailerError, `{"code":"unreadable"}`), api.CodeUnreadable},
		"no trailer": {func(http.ResponseWriter) {}, api.CodeUnavailable},
		"broken":     {func(http.ResponseWriter) { panic(http.ErrAbortHandler) }, api.CodeUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			client, text := serve(t, Options{}, echoThen(c.end)), strings.Repeat("1"+strings.Repeat(" ", 1000)+"\n", 5000)
			check := func(result int, err error, whole bool) {
				if api.CodeOf(err) != c.want || (c.want == "" && (err != nil || result != 7 || !whole)) {
					t.Errorf("got %d, %v, whole %v; want code %q", result, err, whole, c.want)
				}
			}
			var out strings.Builder
			result, err := filter(t.Context(), client, copyBytes, input{ID: "a"}, &out, strings.NewReader(text))
			check(result, err, out.String() == text)

			sum := 0
			result, err = lines(t.Context(), client, copyLines, input{ID: "a"}, strings.NewReader(text), func(n int) error { sum += n; return nil })
			check(result, err, sum == 5000)
		})
	}
}

func TestAFailingInputFailsTheCall(t *testing.T) {
	c := serve(t, Options{}, echoThen(trailer(api.TrailerResult, "7")))
	src := io.MultiReader(strings.NewReader(strings.Repeat("a", 1<<20)), iotest.ErrReader(&fs.PathError{Path: "secret", Err: fs.ErrPermission}))
	_, err := upload(t.Context(), c, api.Upload[input, int](once), input{ID: "a"}, src)
	if api.CodeOf(err) != api.CodeUnreadable || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestAFailureDoesNotWaitForIdleInput(t *testing.T) {
	for want, handler := range map[api.Code]http.HandlerFunc{
		api.CodeForbidden: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Connection", "close")
			w.WriteHeader(http.StatusForbidden)
		},
		api.CodeUnavailable: func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			conn.Close()
		},
	} {
		never, end := io.Pipe()
		src := io.MultiReader(strings.NewReader("a"), never)
		if _, err := filter(t.Context(), serve(t, Options{}, handler), copyBytes, input{ID: "a"}, io.Discard, src); api.CodeOf(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
		end.Close()
	}
}

func TestTheCallersOwnSlownessIsNoSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, idle := withIdleTimer(t.Context(), time.Minute)
		defer idle.stop()
		if err := idle.pause(func() error { time.Sleep(time.Hour); return ctx.Err() }); err != nil {
			t.Errorf("cancelled while waiting for the caller: %v", err)
		}
		start := time.Now()
		<-ctx.Done()
		if time.Since(start) != time.Minute {
			t.Errorf("cancelled after %v of silence", time.Since(start))
		}
	})
}

func TestAStreamWhoseCountsDifferIsAnError(t *testing.T) {
	for counts, want := range map[[2]string]string{{"4", "2"}: "<nil>", {"3", "2"}: "upload was lost", {"4", "3"}: "reply was lost"} {
		c := serve(t, Options{}, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			w.Header().Set(api.TrailerResult, "7")
			w.Header().Set(api.HeaderReceived, counts[0])
			w.Header().Set(api.HeaderSent, counts[1])
			fmt.Fprintln(w, 1)
		})
		in := input{ID: "a"}
		_, filterErr := filter(t.Context(), c, copyBytes, in, io.Discard, strings.NewReader("four"))
		_, linesErr := lines(t.Context(), c, copyLines, in, strings.NewReader("four"), nil)
		_, uploadErr := upload(t.Context(), c, api.Upload[input, int](once), in, strings.NewReader("four"))
		for _, err := range []error{filterErr, linesErr, uploadErr} {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%v: got %v, want %s", counts, err, want)
			}
		}
	}
}

func TestALongJobIsAwaitedWhileTheServiceLives(t *testing.T) {
	cleanSettings(t)
	for _, c := range []struct {
		job, lives time.Duration
		ok         bool
	}{{30 * time.Minute, time.Hour, true}, {30 * time.Minute, 5 * time.Minute, false}, {2 * maxWait, 3 * maxWait, false}} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			client, _ := newClient(&Options{URL: "http://host", HTTPClient: &http.Client{Transport: handlerTransport(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/healthz" {
					_, _ = io.Copy(io.Discard, r.Body)
					_ = sleep(r.Context(), c.job)
					w.Header().Set(api.TrailerResult, "7")
				} else if time.Since(start) > c.lives {
					w.WriteHeader(http.StatusBadGateway)
				}
			})}}, nil)
			if _, err := lines(t.Context(), client, copyLines, input{ID: "a"}, strings.NewReader("a"), nil); (err == nil) != c.ok {
				t.Errorf("%+v: got %v after %v", c, err, time.Since(start))
			}
		})
	}
}

func TestABusyServiceIsSentAFileAgain(t *testing.T) {
	cleanSettings(t)
	write := api.Filter[input, int]{Operation: new(*once.Operation)}
	read := api.Filter[input, int]{Operation: new(*once.Operation)}
	write.Scope, read.Scope = api.ScopeWrite, api.ScopeRead
	file := func() io.Reader { r := strings.NewReader("skip text"); _, _ = r.Seek(5, io.SeekStart); return r }
	for name, c := range map[string]struct {
		op   api.Filter[input, int]
		src  io.Reader
		busy time.Duration
		want string
	}{
		"a file":         {read, file(), 30 * time.Second, "text"},
		"busy too long":  {read, file(), time.Hour, ""},
		"a pipe":         {read, io.MultiReader(file()), time.Second, ""},
		"a write's file": {write, file(), time.Second, ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			client, _ := newClient(&Options{URL: "http://host", HTTPClient: &http.Client{Transport: handlerTransport(func(w http.ResponseWriter, r *http.Request) {
				if time.Since(start) < c.busy {
					_, _ = r.Body.Read(make([]byte, 2))
					w.Header().Set("Retry-After", "2")
					w.WriteHeader(http.StatusServiceUnavailable)
					return
				}
				w.Header().Set(api.TrailerResult, "7")
				_, _ = io.Copy(w, r.Body)
			})}}, nil)
			var out strings.Builder
			_, err := filter(t.Context(), client, c.op, input{ID: "a"}, &out, c.src)
			if out.String() != c.want || (c.want == "") != (api.CodeOf(err) == api.CodeUnavailable) {
				t.Errorf("%s: got %q, %v", name, out.String(), err)
			}
		})
	}
}
