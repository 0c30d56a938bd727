package prose_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/find"
)

var showMistakes = flag.Bool("mistakes", false, "log each span that is missed or wrongly found")

// A span is a finding, or a label in a text that is marked as ⟦N:Ana⟧ is.
type span struct {
	start, end int
	kind       api.Kind
}

var (
	marks       = regexp.MustCompile(`(?s)⟦([NDA]):(.*?)⟧`)
	markedKinds = map[string]api.Kind{"N": api.KindName, "D": api.KindDate, "A": api.KindAddress}
	scoredKinds = []api.Kind{api.KindName, api.KindDate, api.KindAddress}
)

func unmark(marked string) (text string, labels []span) {
	done := 0
	for _, m := range marks.FindAllStringSubmatchIndex(marked, -1) {
		text += marked[done:m[0]]
		labels = append(labels, span{len(text), len(text) + m[5] - m[4], markedKinds[marked[m[2]:m[3]]]})
		text, done = text+marked[m[4]:m[5]], m[1]
	}
	return text + marked[done:], labels
}

// search finds as `--kinds personal` does, and leaves out the identifiers.
func search(tb testing.TB, text string) (found []span) {
	f, err := find.New(api.FindOptions{Kinds: []api.Kind{api.KindPersonal}})
	if err != nil {
		tb.Fatal(err)
	}
	for _, m := range f.Append(nil, []byte(text)) {
		if slices.Contains(scoredKinds, m.Kind) {
			found = append(found, span{m.Start, m.End, m.Kind})
		}
	}
	return found
}

// A score counts spans. One is right only if its kind and both of its ends are.
type score struct{ right, labelled, found int }

func (s score) f1() float64 { return 2 * float64(s.right) / float64(s.labelled+s.found) }

func (s score) String() string {
	return fmt.Sprintf("precision %.3f, recall %.3f, F1 %.3f, of %d",
		float64(s.right)/float64(s.found), float64(s.right)/float64(s.labelled), s.f1(), s.labelled)
}

type scores map[api.Kind]score

func (all scores) add(labels, found []span) {
	for _, l := range labels {
		s := all[l.kind]
		s.labelled++
		if slices.Contains(found, l) {
			s.right++
		}
		all[l.kind] = s
	}
	for _, f := range found {
		s := all[f.kind]
		s.found++
		all[f.kind] = s
	}
}

func logMistakes(t testing.TB, what, text string, spans, others []span) {
	for _, s := range spans {
		if *showMistakes && !slices.Contains(others, s) {
			t.Logf("%s %s: %q", what, s.kind, text[max(0, s.start-30):s.start]+"⟦"+text[s.start:s.end]+"⟧"+text[s.end:min(len(text), s.end+25)])
		}
	}
}

func TestNotes(t *testing.T) {
	t.Run("dev", func(t *testing.T) { scoreNotes(t, "dev-*.txt", 0.97, 0.99, 0.97) })
	t.Run("blind", func(t *testing.T) { scoreNotes(t, "blind-*.txt", 0.90, 0.97, 0.90) })
}

// BenchmarkBlindNotes logs the scores on the notes that nothing was tuned on.
func BenchmarkBlindNotes(b *testing.B) { scoreNotes(b, "blind-*.txt", 0.90, 0.97, 0.90) }

// scoreNotes holds some files to the least F1 for names, dates and addresses.
func scoreNotes(t testing.TB, pattern string, floors ...float64) {
	paths, _ := filepath.Glob("testdata/notes/" + pattern)
	total := scores{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file := scores{}
		for note := range strings.SplitSeq(string(data), "\n=====\n") {
			text, labels := unmark(note)
			found := search(t, text)
			file.add(labels, found)
			total.add(labels, found)
			logMistakes(t, "missed", text, labels, found)
			logMistakes(t, "wrong", text, found, labels)
		}
		for _, kind := range scoredKinds {
			if s, ok := file[kind]; ok {
				t.Logf("%s, %s: %v", filepath.Base(path), kind, s)
			}
		}
	}
	for i, kind := range scoredKinds {
		s, floor := total[kind], floors[i]
		t.Logf("all, %s: %v", kind, s)
		if s.labelled == 0 || s.f1() < floor {
			t.Errorf("%s: want an F1 of at least %.2f", kind, floor)
		}
	}
}
