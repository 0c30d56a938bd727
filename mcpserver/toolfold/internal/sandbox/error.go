package sandbox

import (
	"errors"
	"fmt"
	"strings"
)

// What an error from Options.Call may say of the call, by way of Mark. With
// neither, the tool ran and failed.
var (
	ErrNotRun   = errors.New("not run")
	ErrNoAnswer = errors.New("no answer, may have run")
)

// Mark returns err with the same text, and so that it also Is outcome.
func Mark(err, outcome error) error { return marked{err, outcome} }

type marked struct {
	error
	outcome error
}

func (m marked) Unwrap() []error { return []error{m.error, m.outcome} }

// Error is a script's failure. Its text says where, and what had already been
// done, so that whoever tries again does not repeat a write.
type Error struct {
	Message string
	Line    int    // from 1; 0 if unknown
	Source  string // that line
	Calls   []Call
	Cause   error // the uncaught error of a call, if that ended the script
}

func newError(script string, end ending, calls []Call) *Error {
	e := &Error{Message: end.Failure, Calls: calls}
	if lines := strings.Split(script, "\n"); end.Line > 0 && end.Line <= len(lines) {
		e.Line, e.Source = end.Line, clip(strings.TrimSpace(lines[end.Line-1]), 160)
	}
	if end.Cause > 0 && end.Cause <= len(calls) {
		e.Cause = calls[end.Cause-1].Err
	}
	return e
}

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString(e.Message)
	if e.Line > 0 {
		fmt.Fprintf(&b, "\nat line %d: %s", e.Line, e.Source)
	}
	if len(e.Calls) == 0 {
		return b.String() + "\nNo tool was called."
	}

	// A loop's calls share one entry, or the report would outweigh the job.
	var headings []string
	args := map[string][]string{}
	for _, c := range e.Calls {
		h := fmt.Sprintf("%s (line %d) %s", c.ID, c.Line, c.Outcome())
		if args[h] == nil {
			headings = append(headings, h)
		}
		args[h] = append(args[h], c.Args)
	}
	b.WriteString("\nCalls already made; do not repeat a write that ran:")
	for _, h := range headings {
		shown := args[h]
		if n := len(shown); n > 6 {
			shown = []string{shown[0], shown[1], fmt.Sprintf("… %d more …", n-4), shown[n-2], shown[n-1]}
		}
		fmt.Fprintf(&b, "\n  %d× %s: %s", len(args[h]), h, strings.Join(shown, " "))
	}
	return b.String()
}

// Outcome says in a few words how the call ended.
func (c Call) Outcome() string {
	switch {
	case c.Err == nil:
		return "ok"
	case errors.Is(c.Err, ErrNotRun):
		return ErrNotRun.Error()
	case errors.Is(c.Err, ErrNoAnswer):
		return ErrNoAnswer.Error()
	}
	return "failed"
}

// clip shortens s to about n bytes.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "…"
}

func byteSize(n int) string {
	switch {
	case n%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", n>>20)
	case n%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", n>>10)
	}
	return fmt.Sprintf("%d bytes", n)
}
