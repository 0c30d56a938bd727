package console

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/atomicfile"
	"example.com/sigilo.git/sdk/api"
)

// operation makes the command of a read. It prints what the API sent, and not
// what the SDK's types keep of it.
func (e *Env) operation(op *api.Operation) *cobra.Command {
	spec := Spec{Use: usageOf(op), Example: "  sigilo " + usageOf(op), Flags: map[string]string{}}
	for _, f := range op.Fields() {
		spec.Flags[f.Name] = strings.TrimPrefix(spelling(f), "--")
		if f.Place == api.InPath && f.Description != "" {
			spec.Long += "\n  " + spelling(f) + ": " + f.Description
		}
	}
	if op.Columns != "" {
		spec.Long += "\n\nPrints " + op.Columns + "."
	}
	spec.Long = op.Summary + "\n" + spec.Long

	limit, path := Limit{N: DefaultLimit}, ""
	cmd := e.read(spec, func(ctx context.Context, in any, _ []string) error {
		show := e.replyPrinter(op)
		switch {
		case op.Pages != nil:
			return List(e, limit, func(api.Paging) iter.Seq2[json.RawMessage, error] { return e.Reader.Items(ctx, op, in) }, show)
		case path != "" && path != "-":
			return e.save(ctx, op, in, path)
		default:
			return e.print(ctx, op, in, show)
		}
	}, op)
	if op.Pages != nil {
		limit.Flags(cmd)
	} else {
		cmd.Flags().StringVarP(&path, "output", "o", "", "Write the reply to `FILE`, whole or not at all")
	}
	return cmd
}

// usageOf returns a read's name and its path's parameters, in order.
func usageOf(op *api.Operation) string {
	words := []string{op.Name}
	for _, f := range op.Fields() {
		if f.Place == api.InPath {
			words = append(words, spelling(f))
		}
	}
	return strings.Join(words, " ")
}

// spelling returns a field's ARGUMENT or --flag.
func spelling(f api.Field) string {
	switch name := kebab(f.Name); {
	case f.Place == api.InPath:
		return strings.ToUpper(f.Name)
	case name == "output" || slices.Contains(ownFlags, name):
		return "--param-" + name
	default:
		return "--" + name
	}
}

// kebab spells perPage, per_page and per[page] as per-page.
func kebab(name string) string {
	spaced := camel().ReplaceAllString(name, "$1$3 $2$4")
	return strings.Join(strings.FieldsFunc(strings.ToLower(spaced), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

var camel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})`) })

// print shows one reply. What is not JSON goes to a pipe or a file byte for byte.
func (e *Env) print(ctx context.Context, op *api.Operation, in any, show func(json.RawMessage) error) error {
	var held bytes.Buffer
	dst := io.Writer(e.out)
	if e.JSON || e.interactive {
		dst = &held
	}
	reply, err := e.Reader.Do(ctx, op, in, dst)
	if err != nil {
		return err
	}
	if reply.NextPage() != "" {
		defer e.Notef("this is one page, and the API has more; see `sigilo %s --help`", op.Name)
	}
	switch data := held.Bytes(); {
	case reply.JSON != nil:
		return eachItem(reply.JSON, show)
	case len(data) == 0:
		return nil
	case !utf8.Valid(data):
		return errors.New("the reply is not text; save it with -o FILE")
	case !e.JSON:
		return e.printText(string(data))
	case json.Valid(data):
		return eachItem(data, show)
	case e.Selecting():
		return errors.New("the reply is not JSON, so --fields and --jq cannot read it")
	}
	return e.PrintJSON(held.String())
}

// eachItem gives a list a line for each item, and anything else one line.
func eachItem(value json.RawMessage, show func(json.RawMessage) error) error {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		return show(value)
	}
	for _, item := range items {
		if err := show(item); err != nil {
			return err
		}
	}
	return nil
}

func (e *Env) save(ctx context.Context, op *api.Operation, in any, path string) error {
	if e.Selecting() {
		return errors.New("-o writes the whole reply; leave out --fields and --jq, or use > FILE")
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("-o must name a file, not a folder, a link or a device")
	}
	file, err := atomicfile.Create(path, nil)
	if err != nil {
		return fmt.Errorf("-o: %w", err)
	}
	defer file.Discard()
	reply, err := e.Reader.Do(ctx, op, in, file)
	if err != nil {
		return err
	}
	if _, err := file.Write(reply.JSON); err != nil {
		return fmt.Errorf("-o: %w", err)
	}
	return file.Commit(true)
}
