package console

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Print writes one result on a line of stdout: value with --json, and otherwise
// the columns, with tabs between them.
func (e *Env) Print(value any, columns ...string) error {
	if e.JSON {
		return e.PrintJSON(value)
	}
	// The buffer keeps its first error, which endLine returns.
	for i, column := range columns {
		if i > 0 {
			_ = e.out.WriteByte('\t')
		}
		_, _ = e.out.WriteString(plain(column))
	}
	return e.endLine(e.out.WriteByte('\n'))
}

// PrintJSON writes value on a line of stdout.
func (e *Env) PrintJSON(value any) error {
	encoder := json.NewEncoder(e.out)
	encoder.SetEscapeHTML(false)
	return e.endLine(encoder.Encode(value))
}

func (e *Env) endLine(err error) error {
	if err == nil && e.interactive {
		return e.out.Flush()
	}
	return err
}

// Notef writes a line on stderr, after the results so far.
func (e *Env) Notef(format string, args ...any) {
	_ = e.out.Flush() // Run reports it
	fmt.Fprintln(e.Stderr, "sigilo: "+plain(fmt.Sprintf(format, args...)))
}

// plain escapes control characters, so that users' text can neither break a
// line in two nor drive the terminal.
func plain(text string) string {
	unsafe := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
