package find

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
)

func TestPersonalFields(t *testing.T) {
	f, long := finder(t, kinds(api.KindPersonal)), strings.Repeat("Sem queixas. ", 20)
	for named, cases := range map[ident.Kinds][]string{
		ident.Name: {
			" ‹name Xisto da Pedra› ", "‹name 李明›", "‹cpf 529.982.247-25›", "‹email a@ex.com›", long + "Alta em ‹date 05/03/2024›.",
			"", " ", "-", "NULL", `\N`, "Não informado", "N\xc3O INFORMADO", "ignorado", "[NAME]", "[NAME:abcdefghijklmnop]\n",
		},
		ident.Date: {
			"‹date 1980-03-05T10:00:00Z›", "‹date 19800305›", "‹date 29285›", "‹date cinco de março de mil novecentos e oitenta›",
			"a combinar", "[DATE]", "***.982.247-**",
		},
		ident.Address:          {"‹address Beira do rio, depois da ponte›", "‹address 88015100›", "S/N", "[ADDRESS]"},
		ident.Name | ident.CPF: {"‹cpf 123456797›", "‹cpf? 12345›", "‹name Xisto›"},
	} {
		for _, want := range cases {
			text := unmark(want)
			if got := mark(text, f.AppendField(nil, []byte(text), named)); got != want {
				t.Errorf("in a field for %v: got %q, want %q", named.List(), got, want)
			}
		}
	}
}

func TestEveryPersonalSpellingHasOneValue(t *testing.T) {
	f := finder(t, kinds(api.KindPersonal))
	for _, c := range []struct {
		named     ident.Kinds
		want      string
		spellings []string
	}{
		{ident.Name, "joao davila", []string{"João D'Ávila", "JOAO  DAVILA", "Joa\u0303o\r\nd’Avila", "Jo\xe3o_D\xe1vi-\nla"}},
		{ident.Address, "rua sao jose 12", []string{"Rua São José, 12", "RUA SAO JOSE - 12"}},
		{ident.Address, "88015100", []string{"88015-100", "88.015-100", "88015100"}},
		{ident.Date, "1980-03-05", []string{
			"05/03/1980", "5.3.1980", "1980-03-05T10:00:00Z", "19800305", "05MAR1980", "5 de março de 1980",
			"cinco de março de mil novecentos e oitenta",
		}},
		{ident.Date, "80-03-05", []string{"05/03/80", "5-mar-80"}},
		{ident.Date, "1980-03", []string{"03/1980", "março de 1980"}},
		{ident.Date, "--03-05", []string{"05/03", "5 de março"}},
		{ident.Date, "29285", []string{"29285"}},
	} {
		for _, text := range c.spellings {
			matches := f.AppendField(nil, []byte(text), c.named)
			if len(matches) != 1 {
				t.Fatalf("%q: %d matches", text, len(matches))
			}
			if got, ok := matches[0].AppendValue(nil, []byte(text)); string(got) != c.want || !ok {
				t.Errorf("%q: got %q, %v; want %q", text, got, ok, c.want)
			}
		}
	}
}

func TestAnUnknownDateTellsNoOneApart(t *testing.T) {
	text := []byte("0000-00-00")
	matches := finder(t, kinds(api.KindDate)).AppendField(nil, text, ident.Date)
	if _, ok := matches[0].AppendValue(nil, text); ok {
		t.Errorf("%s would get a pseudonym", text)
	}
}

func TestIdentifiersAmongPersonalKinds(t *testing.T) {
	f := finder(t, kinds(api.KindPersonal))
	for _, want := range personalCases {
		text := unmark(want)
		if got := mark(text, f.Append(nil, []byte(text))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := mark(text, streamed(f, []byte(text), func() int { return 1 })); got != want {
			t.Errorf("byte by byte: got %q, want %q", got, want)
		}
	}
}

var personalCases = []string{
	"CPF da ‹name Maria Silva›: ‹cpf? 12345678900›", "Contato da filha ‹name Ana›: ‹phone 3222-1234›",
	"‹email maria.silva@ex.com›", "‹address Rua das Flores, 12›, ‹phone 11 98765-4321›", "‹address Rua Bahia› ‹cpf 529 982 247 25›",
	"laudo_‹name maria_silva›_‹cpf 52998224725›.pdf", "[NAME], [DATE:abcdefghijklmnop] e [ADDRESS]", "Nome: [NAME] ‹name Ana›",
	"‹name Ana›%20‹cpf 52998224725›",
}

func TestOnlyTheKindsAskedFor(t *testing.T) {
	const text = "Ana Lima, CPF 529.982.247-25, mora na Rua 7 de Setembro, 12, desde 05/03/1980."
	for kind, want := range map[api.Kind]string{api.KindName: "Ana Lima", api.KindAddress: "Rua 7 de Setembro, 12", api.KindCPF: "529.982.247-25"} {
		if got := finder(t, kinds(kind)).Append(nil, []byte(text)); len(got) != 1 || text[got[0].Start:got[0].End] != want {
			t.Errorf("%s: got %q", kind, mark(text, got))
		}
	}
}

var personalOptions = []api.FindOptions{
	kinds(api.KindPersonal), kinds(api.KindPersonal), kinds(api.KindName), kinds(api.KindDate, api.KindCPF), kinds(api.KindAddress, api.KindName),
}

// checkPersonalProperties checks that no cut changes a result, and that masking
// twice is masking once.
func checkPersonalProperties(t *testing.T, text []byte, r *rand.Rand) {
	t.Helper()
	opts := personalOptions[r.IntN(len(personalOptions))]
	f, most := finder(t, opts), 1<<r.IntN(10)
	whole, pieces := f.Append(nil, text), streamed(f, text, func() int { return 1 + r.IntN(most) })
	if !slices.Equal(whole, pieces) {
		t.Errorf("%v: as a stream\n%q\nbut whole\n%q", opts.Kinds, mark(string(text), pieces), mark(string(text), whole))
	}
	for _, named := range []ident.Kinds{0, ident.Name << r.IntN(3)} {
		got := f.AppendField(nil, text, named)
		once := masked(text, got, r.IntN(3))
		if again := f.AppendField(nil, once, named); len(again) > 0 {
			t.Errorf("%v, named %v: masking\n%q\nuncovered\n%q", opts.Kinds, named.List(), mark(string(text), got), mark(string(once), again))
		}
	}
}

var proseFragments = strings.Split("Maria|JOÃO|ana|Silva|SANTOS|lima|Rosa|Dias|Xistônio|KELVANE|Filho|Jr.|de|da|DOS|e|A.|J.S.|Dr.|dona|Nome:|paciente|"+
	"filha|refere|45 anos|Hospital|São Paulo|Vitória|sinal de|Blumberg|em|no|Rua|AV.|Sítio|das Flores|nº|apto|bairro|Centro|SP|CEP|88015-100|"+
	"Endereço:|mora|12|120|3|1980|05/03|05/03/1980|7/10|12/12|mg|h|março|mar|dois mil|dia|dor|Sem queixas|losartana|"+
	"529.982.247-25|CPF|12345678900|contato|3222-1234|protocolo|48991230001|a@ex.com|[NAME]|[CPF:abcdefghijklmnop]|Jo\xe3o|Jose\u0301", "|")

var proseGaps = []string{" ", " ", " ", " ", " ", " ", ", ", ", ", ". ", ": ", " - ", "\n", "\n\n", "/", "_", "-", " (", ") ", "\t", ""}

func proseTangle(r *rand.Rand, count int) (text []byte) {
	for range count {
		text = append(append(text, proseFragments[r.IntN(len(proseFragments))]...), proseGaps[r.IntN(len(proseGaps))]...)
	}
	return text
}

func TestPersonalProperties(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := 0; i < 5000 && !t.Failed(); i++ {
		checkPersonalProperties(t, slices.Concat(proseTangle(r, 1+r.IntN(7)), tangle(r, r.IntN(3)), proseTangle(r, r.IntN(3))), r)
	}
	for i := 0; i < 10 && !t.Failed(); i++ {
		checkPersonalProperties(t, proseTangle(r, 600), r)
	}
}

func FuzzPersonal(f *testing.F) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range uint64(20) {
		f.Add(proseTangle(r, 12), i)
	}
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		padding := bytes.Repeat([]byte("x "), Reach/2)
		checkPersonalProperties(t, text, r)
		checkPersonalProperties(t, slices.Concat(padding, text, padding), r)
	})
}
