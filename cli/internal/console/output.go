package console

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
)

// outputFlags are the flags that every command has.
type outputFlags struct {
	json       bool
	fields, jq string
}

func (o *outputFlags) addTo(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&o.json, "json", false, "Print one JSON object per line")
	flags.StringVar(&o.fields, "fields", "", "Print only this `LIST` of the JSON's fields, such as a,b.c")
	flags.StringVar(&o.jq, "jq", "", "Print what this jq `EXPR` makes of each line of the JSON")
	root.MarkFlagsMutuallyExclusive("fields", "jq")
}

// chooseOutput acts on the flags, once they are parsed.
func (e *Env) chooseOutput(ctx context.Context) (err error) {
	e.JSON = e.output != outputFlags{}
	if e.output.jq != "" {
		e.jq, err = e.jqPrinter(ctx, e.output.jq, e.output.json)
	}
	return err
}

// Selecting reports whether --fields or --jq was given. A command whose output
// is not results, but a file, must then refuse.
func (e *Env) Selecting() bool { return e.output.fields != "" || e.output.jq != "" }

// Printer returns the function that prints each result of a type. Without an
// output flag it prints the given fields or, if there are none, all. A result
// that is a list has a line for each item.
func Printer[T any](e *Env, fields string) (func(T) error, error) {
	columns, err := columnsOf(reflect.TypeFor[T](), cmp.Or(e.output.fields, fields))
	row := func(result any) error {
		if e.JSON {
			return e.PrintJSON(result)
		}
		if text, ok := result.(api.Text); ok {
			return e.printText(string(text))
		}
		return e.printFields(result, columns)
	}
	if api.ShapeOf(reflect.TypeFor[T]()).Type != api.TypeList {
		return func(result T) error { return row(result) }, err
	}
	return func(list T) error {
		for _, item := range reflect.ValueOf(list).Seq2() {
			if err := row(item.Interface()); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// Print writes one result on a line of stdout: value if an output flag asks for
// it, and otherwise the columns, with tabs between them.
func (e *Env) Print(value any, columns ...string) error {
	if e.JSON {
		return e.PrintJSON(value)
	}
	return e.printColumns(columns...)
}

// PrintJSON writes value on a line of stdout, or what --fields or --jq makes of it.
func (e *Env) PrintJSON(value any) error {
	switch {
	case e.jq != nil:
		return e.jq(value)
	case e.output.fields != "":
		columns, err := columnsOf(reflect.TypeOf(value), e.output.fields)
		if err != nil {
			return err
		}
		return e.printFields(value, columns)
	}
	return e.endLine(writeJSON(e.out, value))
}

func (e *Env) printFields(result any, columns []column) error {
	value, err := tree(result)
	if err != nil {
		return err
	}
	if e.output.json {
		return e.endLine(writeJSON(e.out, pick(value, columns)))
	}
	texts := make([]string, len(columns))
	for i, c := range columns {
		texts[i] = c.text(value)
	}
	return e.printColumns(texts...)
}

func (e *Env) printColumns(columns ...string) error {
	// The buffer keeps its first error, which endLine returns.
	for i, column := range columns {
		if i > 0 {
			_ = e.out.WriteByte('\t')
		}
		_, _ = e.out.WriteString(escapeControls(column))
	}
	return e.endLine(e.out.WriteByte('\n'))
}

// printText keeps a text's tabs and line breaks, and escapes the other controls.
func (e *Env) printText(text string) error {
	_, err := e.out.WriteString(escapeControls(text, '\t', '\n', '\r'))
	return e.endLine(err)
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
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
	fmt.Fprintln(e.Stderr, "sigilo: "+escapeControls(fmt.Sprintf(format, args...)))
}

// escapeControls escapes control characters, so that users' text can neither break a
// line in two nor drive the terminal.
func escapeControls(text string, except ...rune) string {
	unsafe := func(r rune) bool {
		return (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) && !slices.Contains(except, r)
	}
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
