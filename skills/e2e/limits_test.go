package e2e

import (
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/sigilo.git/sdk"
	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

// openStream starts to mask a megabyte of text whose end does not come until end is
// called. It returns once the service has answered; the channel gives how the call ended.
func openStream(t *testing.T, user *harness.User, client *http.Client) (ended <-chan error, end func()) {
	reader, err := sdk.NewReader(&sdk.Options{URL: user.Getenv("SIGILO_URL"), Token: user.Getenv("SIGILO_TOKEN"), HTTPClient: client})
	if err != nil {
		t.Fatal(err)
	}
	rest, pipe := io.Pipe()
	t.Cleanup(func() { pipe.Close() })
	reply, dst := io.Pipe()
	result := make(chan error, 1)
	go func() {
		defer dst.Close()
		text := io.MultiReader(strings.NewReader(strings.Repeat("Retorna em 30 dias.\n", 50_000)), rest)
		_, err := reader.Mask(t.Context(), dst, text, api.MaskOptions{})
		result <- err
	}()
	_, _ = io.CopyN(io.Discard, reply, 1)
	go func() { _, _ = io.Copy(io.Discard, reply) }()
	return result, func() { pipe.Close() }
}

func TestAStreamEndsWithItsToken(t *testing.T) {
	t.Parallel()
	operator := onPostgres(t)
	one, other := operator.Serve(), operator.Serve()
	bystander, finish := openStream(t, one.User("bystander", api.ScopeRead), nil)

	user := one.User("leaver", api.ScopeRead)
	streams := map[string]<-chan error{}
	streams["direct"], _ = openStream(t, user, nil)
	http2 := &http.Transport{Protocols: new(http.Protocols)}
	http2.Protocols.SetUnencryptedHTTP2(true)
	streams["over HTTP/2"], _ = openStream(t, user, &http.Client{Transport: http2})
	streams["on another replica"], _ = openStream(t, user.With("SIGILO_URL="+other.URL), nil)
	brief := strings.TrimSpace(operator.Must("sigilod", "token", "create", "--name", "brief", "--scopes", "read", "--expires", "3s"))
	streams["expired"], _ = openStream(t, user.With("SIGILO_TOKEN="+brief), nil)

	body, pipe := io.Pipe()
	defer pipe.Close()
	whole, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, one.URL+api.Mask.Path, body)
	whole.Header.Set("Authorization", "Bearer "+user.Getenv("SIGILO_TOKEN"))
	whole.Header.Set("Expect", "100-continue")
	whole.Header.Set("X-Forwarded-For", "made-up, 192.0.2.7")
	go func() {
		_, _ = pipe.Write([]byte("taken once the service reads"))
		operator.Run("", "sigilod", "token", "revoke", "leaver")
	}()
	resp, err := http.DefaultClient.Do(whole)
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
	if resp.StatusCode != http.StatusUnauthorized {
		t.Errorf("a whole reply: %s", resp.Status)
	}
	for name, ended := range streams {
		if err := <-ended; api.CodeOf(err) != api.CodeUnauthenticated {
			t.Errorf("%s: got %v", name, err)
		}
	}
	finish()
	if <-bystander != nil {
		t.Error("another token's stream failed")
	}
	if !regexp.MustCompile(`"WARN".*"address":"127\.0\.0\.1:\d+","forwarded_for":"192\.0\.2\.7".*"unauthenticated"`).MatchString(one.Log()) {
		t.Errorf("the refusal is not logged with its address:\n%s", one.Log())
	}
}

func TestMaskingOutlastsABusyPool(t *testing.T) {
	t.Parallel()
	user := harness.Listening(t)
	user.Must("sigilo-mcp", "call", "register_patient", fulano)
	ctx := t.Context()
	conn, err := pgx.Connect(ctx, user.Service.Operator.Getenv("SIGILO_DATABASE_URL"))
	if err == nil {
		_, err = conn.Exec(ctx, "BEGIN; LOCK TABLE patients")
	}
	if err != nil {
		t.Fatal(err)
	}
	var stuck sync.WaitGroup
	defer stuck.Wait()
	defer conn.Close(ctx)
	reader, _ := user.Clients()
	for range 40 {
		stuck.Go(func() { drain(t, reader.ListPatients(ctx, api.ListPatientsInput{})) })
	}
	harness.Eventually(t, "the pool waits for the table", func() bool {
		var waiting int
		err := conn.QueryRow(ctx, "SELECT count(*) FROM pg_locks WHERE relation = 'patients'::regclass AND NOT granted").Scan(&waiting)
		return err == nil && waiting >= 10
	})

	if status, body := request(t, user, "GET /readyz", ""); status != http.StatusOK {
		t.Errorf("/readyz: %d %s", status, body)
	}
	soon, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if _, err := reader.Mask(soon, io.Discard, strings.NewReader(sentence), api.MaskOptions{}); err != nil {
		t.Error(err)
	}
}

func TestAReplicaWithAnOldKeyIsNotReady(t *testing.T) {
	t.Parallel()
	user := harness.Embedded(t).Serve().User("reader", api.ScopeRead)
	user.Service.Operator.Must("sigilod", "key", "rotate")
	harness.Eventually(t, "/readyz fails", func() bool {
		status, _ := request(t, user, "GET /readyz", "")
		return status == http.StatusServiceUnavailable
	})
}

func TestOneCallerCannotTakeAllTheMemory(t *testing.T) {
	t.Parallel()
	service := harness.Embedded(t).With("SIGILO_MEMORY_MB=256").Serve()
	greedy, other := service.User("greedy", api.ScopeRead), service.User("other", api.ScopeRead)
	var ended <-chan error
	for range 8 { // the caller's share is taken by 7
		ended, _ = openStream(t, greedy, nil)
	}
	if busy, _ := errors.AsType[*api.Error](<-ended); busy == nil || busy.Code != api.CodeUnavailable || busy.RetryAfter == 0 {
		t.Errorf("past the bound: %v", busy)
	}
	if r := greedy.Run(sentence, "sigilo", "mask"); r.Stdout != maskedSentence {
		t.Errorf("the same caller's small request: %+v", r)
	}
	ended, end := openStream(t, other, nil)
	end()
	if <-ended != nil {
		t.Error("another caller's large request failed")
	}
}

func TestWhichTokensHaveLimits(t *testing.T) {
	t.Parallel()
	operator := harness.Embedded(t)
	create := func(u *harness.User, flags string) harness.Result {
		return u.Run("", "sigilod", strings.Fields("token create --name "+flags)...)
	}
	create(operator, "desk --scopes read,pseudonym --expires 90d")
	create(operator.With("SIGILO_ALLOWANCE=500"), "kiosk --scopes read")
	create(operator, "job --scopes read --allowance unlimited")
	create(operator, "doctor --scopes read,reveal")
	create(operator, "clerk --scopes read,write")
	operator.Must("sigilod", "token", "limit", "clerk", "70")
	want := regexp.MustCompile(`^desk\t.*\texpires 2.*\t10000 look-ups a day
kiosk\t.*Z\t500 look-ups a day
job\t.*\]\t\S*Z
doctor\t.*\]\t\S*Z
clerk\t.*\t70 look-ups a day
$`)
	if list := operator.Must("sigilod", "token", "list"); !want.MatchString(list) {
		t.Errorf("got:\n%s", list)
	}
	for _, wrong := range []string{"--expires=0", "--expires=", "--expires=-1h", "--expires=90", "--allowance=0", "--scopes=root"} {
		if r := create(operator, "x --scopes read "+wrong); r.Code != 2 || !strings.Contains(r.Stderr, strings.Split(wrong, "=")[0]) {
			t.Errorf("%s: %+v", wrong, r)
		}
	}
}
