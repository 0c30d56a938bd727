package app

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
)

func generate(_ context.Context, in api.GenerateInput) (api.Page[string], error) {
	return ident.Generate(in)
}

func validate(_ context.Context, in api.ValidateInput) (api.Verdict, error) {
	if err := ident.CheckKind(in.Kind); err != nil {
		return api.Verdict{}, err
	}
	return ident.Validate(in.Value, in.Kind), nil
}

// validateLines passes over blank lines, but counts them.
func validateLines(_ context.Context, src io.Reader, opts api.ValidateOptions, emit func(api.Verdict) error) (none struct{}, err error) {
	if err := ident.CheckKind(opts.Kind); err != nil {
		return none, err
	}
	scanner, line := bufio.NewScanner(charset.NewReader(src)), 1
	scanner.Split(splitLines)
	for ; scanner.Scan() && scanner.Err() == nil; line++ {
		if value := strings.TrimSpace(scanner.Text()); value != "" {
			verdict := ident.Validate(value, opts.Kind)
			verdict.Line = line
			if err := emit(verdict); err != nil {
				return none, err
			}
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return none, api.Errorf(api.CodeTooLarge, "line %d is over the limit of 64 KiB; give one value per line, or use scan to search a text", line)
	}
	return none, scanner.Err()
}

// splitLines is bufio.ScanLines that also takes a lone CR, as old Macs write.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}
