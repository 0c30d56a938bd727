package console

import (
	"errors"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
)

func run(t *testing.T, do func(*Env) error, args ...string) (stdout, stderr string, code int) {
	var out, errs strings.Builder
	env := NewEnv(strings.NewReader(""), &out, &errs)
	root := &cobra.Command{Use: "root"}
	root.AddCommand(&cobra.Command{Use: "do", RunE: func(*cobra.Command, []string) error { return do(env) }})
	code = env.Run(t.Context(), root, append([]string{"do"}, args...))
	return out.String(), errs.String(), code
}

func TestTheHighestExitCodeWins(t *testing.T) {
	errs := []error{nil, ErrNo, errors.New("bad"), api.Errorf("newer_code", "odd"), api.Errorf(api.CodeForbidden, "no")}
	for i, first := range errs {
		for j, last := range errs {
			if _, _, code := run(t, func(e *Env) error { e.Fail(first); return last }); code != max(i, j) {
				t.Errorf("%v, then %v: exit %d", first, last, code)
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "é\t<b>\n\x1b[2J\u202e"
	show := func(e *Env) error { e.Notef("%s", text); return e.Print(text, "a", text) }
	const escaped = `é\t<b>\n\x1b[2J\u202e` + "\n"
	if stdout, stderr, _ := run(t, show); stdout != "a\t"+escaped || stderr != "sigilo: "+escaped {
		t.Errorf("got %q and %q", stdout, stderr)
	}
}

func TestUsageErrorsDropPersonalData(t *testing.T) {
	for _, arg := range []string{"--json=48.15.16", "-481516", "--fulano@example.com"} {
		_, stderr, code := run(t, nil, arg)
		if code != 2 || strings.Contains(stderr, "15") || strings.Contains(stderr, "fulano") || !strings.Contains(stderr, "root do --help") {
			t.Errorf("%s: exit %d, %s", arg, code, stderr)
		}
	}
}
