package find

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
)

var optionSets = []api.FindOptions{
	{}, kinds(api.KindAll), {ValidOnly: true}, kinds(api.KindCNS), kinds(api.KindCPF, api.KindPhone, api.KindPIS),
	{Kinds: []api.Kind{api.KindAll}, ValidOnly: true},
}

// plain is the scanner without its sieves.
func plain(f *Finder, text []byte, named ident.Kinds) []Match {
	s := scanner{Finder: f, text: text, named: named}
	return s.try(nil, 0, len(text))
}

// masked replaces the matches as the mask styles do, each in one that pick chooses.
func masked(text []byte, matches []Match, pick int) []byte {
	return []byte(replace(string(text), matches, func(m Match) string {
		name := strings.ToUpper(string(m.Kind))
		styles := []string{"[" + name + "]", "[" + name + ":abcdefghijklmnop]", "[pat_abcdefghijklmnop]"}
		v := string(m.value[:])
		if m.valid() && m.Kind == api.KindCPF {
			styles[2] = "***." + v[3:6] + "." + v[6:9] + "-**"
		} else if m.valid() && m.Kind == api.KindCNS {
			styles[2] = PartialCNSPrefix + v[11:15]
		}
		return styles[(pick+m.Start)%len(styles)] + lineBreaks(string(text[m.Start:m.End]))
	}))
}

// streamed searches text in pieces of the given sizes, each with no more around
// it than the rules may read.
func streamed(f *Finder, text []byte, size func() int) (all []Match) {
	for done, floor := 0, 0; done < len(text); {
		start, to := max(0, done-Reach), min(len(text), done+size())
		for _, m := range f.AppendRange(nil, text[start:min(len(text), to+Reach)], max(0, floor-start), done-start, to-start) {
			m.Start, m.End = m.Start+start, m.End+start
			all, floor = append(all, m), m.End
		}
		done = max(to, floor)
	}
	return all
}

func checkProperties(t *testing.T, text []byte, r *rand.Rand) {
	t.Helper()
	opts := optionSets[r.IntN(len(optionSets))]
	f := finder(t, opts)
	got := f.Append(nil, text)
	differ := func(what string, other []Match) {
		t.Helper()
		if !slices.Equal(got, other) {
			t.Fatalf("%+v: %s:\n%q\nbut Append:\n%q", opts, what, mark(string(text), other), mark(string(text), got))
		}
	}
	differ("without the sieves", plain(f, text, 0))
	most := 1 << r.IntN(12)
	differ("as a stream", streamed(f, text, func() int { return 64 + r.IntN(most) }))

	for _, named := range []ident.Kinds{0, ident.Kinds(1 + r.IntN(63))} {
		got := f.AppendField(nil, text, named)
		if want := f.appendField(nil, text, named); !slices.Equal(got, want) {
			t.Fatalf("%+v, named %v: %q without the shortcut, but %q", opts, named.List(), mark(string(text), want), mark(string(text), got))
		}
		once := masked(text, got, r.IntN(3))
		if again := f.AppendField(nil, once, named); len(again) > 0 {
			t.Fatalf("%+v, named %v: masking\n%q\nuncovered\n%q", opts, named.List(), mark(string(text), got), mark(string(once), again))
		}
	}
}

// fragments are what the rules care about, to be thrown together at random.
var fragments = strings.Split("529.982.247-25|52998224725|529 982 247 25|111.222.333-00|12345678900|123456797|00052998224725|,00|l23.456.789-O9|"+
	"700 0000 0000 0005|700000000000005|700 0000 0000 0006|7OO OOOO OOOO OOO5|７00000000000005|529.982.\n247-25|529982\r\n24725|"+
	"11.222.333/0001-81|11222333000181|12.ABC.345/01DE-35|12ABC34501DE35|120.37567.08-3|12037567083|"+
	"(11) 98765-4321|+55 11 3456-7890|21987654321|34567890|a.b@ex.com|@|.com|"+
	"contato |protocolo | ou |CPF|CPF |CNS: |Cartão SUS nº |tel |PIS |CNPJ |sem |do |Maria |R$ |0x|%20|%|=A|\\x|\\u00|abcdef|-0000-4000-8000-|00000000|"+
	"[CPF]|[CNS:abcdefghijklmnop]|***.982.247-**|*** **** **** 0005|*** **** **** |[|]|"+
	"0|1|12|345|6789|O|l|S|x|é| | | |.|.|,|,|-|-|/|:|_|(|)|+|=|\n|\r\n|\t|\u00a0|\u200b|–|\xa0|\xef|\xc3", "|")

func tangle(r *rand.Rand, count int) (text []byte) {
	for range count {
		text = append(text, fragments[r.IntN(len(fragments))]...)
		if r.IntN(40) == 0 {
			text = append(text, "Nega alergias medicamentosas e tabagismo."[r.IntN(40):]...)
		}
	}
	return text
}

func TestProperties(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		checkProperties(t, tangle(r, 2+r.IntN(8)), r)
	}
	for range 4000 { // as short as a cell
		checkProperties(t, tangle(r, 1+r.IntN(2)), r)
	}
	for range 12 {
		checkProperties(t, tangle(r, 1000), r)
	}
}

// Every case is also tried at each alignment of the sieve's blocks and samples.
func TestCasesAnywhereInABlock(t *testing.T) {
	f := finder(t, api.FindOptions{})
	for _, c := range allCases() {
		want := len(f.Append(nil, []byte("x\n"+c+"\nx")))
		for pad := 1; pad <= block+2; pad++ {
			text := strings.Repeat("x", pad) + "\n" + c + "\n" + strings.Repeat("x", 2*block)
			if got := f.Append(nil, []byte(text)); len(got) != want {
				t.Fatalf("%q at offset %d: %d matches, want %d", c, pad, len(got), want)
			}
		}
	}
}

func allCases() (texts []string) {
	for _, groups := range []map[string][]string{identifierCases, lookalikeCases, otherKindCases} {
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			for _, c := range groups[name] {
				texts = append(texts, unmark(c))
			}
		}
	}
	return texts
}

func FuzzFind(f *testing.F) {
	for i, text := range allCases() {
		f.Add([]byte(text), uint64(i))
	}
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		// The padding puts the text across the edge of a piece.
		padding := bytes.Repeat([]byte("x "), Reach/2)
		checkProperties(t, text, r)
		checkProperties(t, slices.Concat(padding[r.IntN(64):], text, padding, padding[:64]), r)
	})
}
