package prose_test

import (
	"os"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/find"
)

// BenchmarkKinds searches a megabyte of clinical notes for each set of kinds, and
// then the texts on which the prose rules do the most work.
func BenchmarkKinds(b *testing.B) {
	data, err := os.ReadFile("testdata/notes/dev-1.txt")
	if err != nil {
		b.Fatal(err)
	}
	notes, _ := unmark(string(data))
	for _, c := range []struct {
		name, text string
		kinds      []api.Kind
	}{
		{"default", notes, nil},
		{"all", notes, []api.Kind{api.KindAll}},
		{"personal", notes, []api.Kind{api.KindPersonal}},
		{"only-names", "Ana, ", []api.Kind{api.KindPersonal}},
		{"only-uncovered-phones", "protocolo da Maria 48991230001\n", []api.Kind{api.KindPersonal}},
		{"only-street-words", "Via Sul, ", []api.Kind{api.KindPersonal}},
	} {
		b.Run(c.name, func(b *testing.B) {
			f, err := find.New(api.FindOptions{Kinds: c.kinds})
			if err != nil {
				b.Fatal(err)
			}
			text := []byte(strings.Repeat(c.text, 1e6/len(c.text)))
			b.SetBytes(int64(len(text)))
			var found []find.Match
			for b.Loop() {
				found = f.Append(found[:0], text)
			}
		})
	}
}
