package find

import (
	"bytes"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/notegen"
)

func BenchmarkStream(b *testing.B) {
	var notes bytes.Buffer
	if _, err := notegen.Write(&notes, 10e6, 1); err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct {
		name string
		opts api.FindOptions
		text []byte
	}{
		{"notes", api.FindOptions{}, notes.Bytes()},
		{"notes, all kinds", kinds(api.KindAll), notes.Bytes()},
		{"digits", api.FindOptions{}, bytes.Repeat([]byte("1234567890"), 1e6)},
		{"table", api.FindOptions{}, bytes.Repeat([]byte("120 80 36,5 97 1200\n"), 5e5)},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := finder(b, c.opts).NewStream(func([]byte, []Match) error { return nil })
			b.SetBytes(int64(len(c.text)))
			for b.Loop() {
				if _, err := s.Write(c.text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
