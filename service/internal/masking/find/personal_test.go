package find

import (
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
