package ident

import (
	"fmt"
	"slices"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

func generate(t *testing.T, kind api.Kind, seed string, pages, limit int) (values []string) {
	t.Helper()
	in := api.GenerateInput{Kind: kind, Seed: seed, Paging: api.Paging{Limit: limit}}
	for range pages {
		page, err := Generate(in)
		if err != nil {
			t.Fatal(err)
		}
		values, in.Cursor = append(values, page.Items...), page.Next
	}
	return values
}

func TestGenerate(t *testing.T) {
	for _, kind := range Checked.List() {
		values := generate(t, kind, "a", 1, 3000)
		for _, value := range values {
			if v := Validate(value, kind); !v.Valid {
				t.Fatalf("%s: %+v", value, v)
			}
		}
		if !slices.Equal(values, generate(t, kind, "a", 30, 100)) {
			t.Errorf("%s: the pages' size changes the numbers", kind)
		}
		if slices.Equal(values[:5], generate(t, kind, "b", 1, 5)) || slices.Equal(generate(t, kind, "", 1, 5), generate(t, kind, "", 1, 5)) {
			t.Errorf("%s: another seed, or none, gives the same numbers", kind)
		}
		slices.Sort(values)
		if len(slices.Compact(values)) != 3000 {
			t.Errorf("%s: want 3000 different numbers", kind)
		}
	}
}

// People keep seeds in their own tests, so a seed's numbers must never change.
func TestSeedsAreStable(t *testing.T) {
	for kind, want := range map[api.Kind]string{"cpf": "60140492232", "cns": "232620646940002", "cnpj": "32723219000105", "pis": "16014049224"} {
		if got := generate(t, kind, "1", 1, 1)[0]; got != want {
			t.Errorf("%s: got %s, want %s", kind, got, want)
		}
	}
}

func TestShuffleGivesEveryNumberOnce(t *testing.T) {
	s, seen := space{100, 30}, map[uint64]bool{}
	for i := range s.size() {
		n := s.shuffle(7, i)
		if seen[n] || n >= s.size() {
			t.Fatalf("index %d gives %d", i, n)
		}
		seen[n] = true
	}
}

func TestGenerateEndsWithItsNumbers(t *testing.T) {
	cursor := fmt.Sprintf(cursorFormat, 1, spaces[CNPJ].size()-2)
	if page, err := Generate(api.GenerateInput{Kind: api.KindCNPJ, Paging: api.Paging{Cursor: cursor}}); err != nil || len(page.Items) != 2 || page.Next != "" {
		t.Errorf("got %+v, %v; want the last two numbers", page, err)
	}
}

func TestGenerateRefuses(t *testing.T) {
	for _, in := range []api.GenerateInput{
		{}, {Kind: api.KindEmail}, {Kind: api.KindCPF, Paging: api.Paging{Limit: -1}}, {Kind: api.KindCPF, Paging: api.Paging{Cursor: "x"}},
	} {
		if _, err := Generate(in); api.CodeOf(err) != api.CodeInvalid {
			t.Errorf("%+v: got %v", in, err)
		}
	}
}
