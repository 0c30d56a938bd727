package names

import (
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"JOÃO  Conceic\u0327a\u0303o": "conceicao joao",
		"Mª Müller-Nguyễn":            "ma muller nguyen",
		"Ｊｏｓé D’Ávila, José":          "avila d davila jose",
		"山田 太郎":                       "太郎 山田",
	} {
		if got := IndexWords(name); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSimilar(t *testing.T) {
	for want, pairs := range map[bool]string{
		true: `Luis=Luiz;Teresa=Thereza;Felipe=Phelippe;Valter=Walter;Cátia=Katya;Elena=Helena;Willian=Wiliam;Gonçalves=Gonsalves;
			Sliva=Silva;Fernada=Fernanda;Felipe=Filipe;Maria Aparecida=Maria A.;Maria A.=Maria Aparecida;Maria da Silva=Maria Silva;
			Ana Elisa=Ana E. Lima;Sant'Ana=Ana Sant'Ana;da=Ana da Silva;Mariana Mariane=Mariane Marina;
			Ana S. Santos=Ana Santos dos Santos;Ana Sousa Souza=Ana Souza Souza`,
		false: `Luis=Lucas;Luis=Luisa;Maria=Mario;Mara=Nara;Luis=Ana L.;Maria Aparecida=M. A. Lima;Maria Aparecida=Maria Alves;
			Ana A.=Ana Lima;Ana Elisa=Ana Costa e Silva;Ana Alves Amaral=Ana A.;Ana D.=Ana da Silva`,
	} {
		for pair := range strings.SplitSeq(pairs, ";") {
			if query, name, _ := strings.Cut(pair, "="); Similar(query).Matches(name) != want {
				t.Errorf("%q finds %q: want %v", query, name, want)
			}
		}
	}
}

func FuzzTermsHoldEveryMatch(f *testing.F) {
	f.Add("Luis A. de Sousa", "Luiz Alves S.")
	f.Add("Sant'Ana 山田", "山田 Santana")
	f.Fuzz(func(t *testing.T, query, name string) {
		q, words := Similar(query), IndexWords(name)
		if Exact(query).Matches(name) && !q.Matches(name) {
			t.Error("a similar search loses an exact match")
		}
		for _, term := range q.Terms() {
			if q.Matches(name) && !slices.ContainsFunc(term, func(s string) bool { return slices.Contains(words, s) }) {
				t.Errorf("the name matches, but has none of %q", term)
			}
		}
	})
}
