package find_test

import (
	"bytes"
	"io"
	"regexp"
	"runtime"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking"
	"example.com/sigilo.git/service/internal/masking/notegen"
)

var pattern = regexp.MustCompile(`\b(?:\d{3}\.?\d{3}\.?\d{3}-?\d{2}|\d{3} ?\d{4} ?\d{4} ?\d{4})\b`)

// maskWithRegexp is the masker that one would write first. It checks digits, and
// knows only the standard layouts.
func maskWithRegexp(text []byte) []byte {
	return pattern.ReplaceAllFunc(text, func(match []byte) []byte {
		switch v := ident.Validate(string(match), ""); {
		case !v.Valid:
			return match
		case v.Kind == api.KindCPF:
			return []byte("[CPF]")
		}
		return []byte("[CNS]")
	})
}

func notes(b *testing.B, size int) []byte {
	var text bytes.Buffer
	if _, err := notegen.Write(&text, size, 1); err != nil {
		b.Fatal(err)
	}
	return text.Bytes()
}

func maskWithEngine(b *testing.B, dst io.Writer, text []byte, kinds ...api.Kind) {
	opts := api.MaskOptions{FindOptions: api.FindOptions{Kinds: kinds, Format: api.FormatText}}
	if _, err := (masking.Masker{}).Mask(b.Context(), dst, bytes.NewReader(text), opts); err != nil {
		b.Fatal(err)
	}
}

// speed returns the best of some runs, in MB/s.
func speed(text []byte, runs int, run func()) (best float64) {
	for range runs {
		start := time.Now()
		run()
		best = max(best, float64(len(text))/1e6/time.Since(start).Seconds())
	}
	return best
}

// BenchmarkEngineAgainstRegexp masks 100 MB of notes in memory, on one core. The
// two must give the same text.
func BenchmarkEngineAgainstRegexp(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	text := notes(b, 100e6)
	var ours, theirs float64
	for b.Loop() {
		var want []byte
		var got bytes.Buffer
		for range 3 {
			theirs = max(theirs, speed(text, 1, func() { want = maskWithRegexp(text) }))
			ours = max(ours, speed(text, 3, func() { maskWithEngine(b, io.Discard, text) }))
		}
		maskWithEngine(b, &got, text)
		if !bytes.Equal(got.Bytes(), want) {
			b.Fatal("the two maskers disagree")
		}
	}
	b.ReportMetric(ours, "MB/s")
	b.ReportMetric(theirs, "regexp-MB/s")
	b.ReportMetric(ours/theirs, "x-regexp")
}

// BenchmarkEngineAtItsSlowest masks the inputs on which the sieves help least.
func BenchmarkEngineAtItsSlowest(b *testing.B) {
	for _, c := range []struct {
		name string
		kind api.Kind
		text []byte
	}{
		{"all-kinds", api.KindAll, notes(b, 10e6)},
		{"short-numbers", api.KindCPF, bytes.Repeat([]byte("120 80 36,5 97 1200\n"), 5e5)},
		{"only-identifiers", api.KindCPF, bytes.Repeat([]byte("529.982.247-25\n"), 7e5)},
	} {
		b.Run(c.name, func(b *testing.B) {
			var ours, theirs float64
			for b.Loop() {
				ours = speed(c.text, 2, func() { maskWithEngine(b, io.Discard, c.text, c.kind, api.KindCNS) })
				theirs = speed(c.text, 2, func() { maskWithRegexp(c.text) })
			}
			b.ReportMetric(ours, "MB/s")
			b.ReportMetric(ours/theirs, "x-regexp")
		})
	}
}
