package find

import (
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

// A case is a text with each finding marked: ‹cpf 529.982.247-25› is valid, and
// ‹cpf? 111.222.333-00› a suspect.

// unmark returns a case's text.
func unmark(marked string) string {
	parts := strings.Split(marked, "‹")
	for i := 1; i < len(parts); i++ {
		_, parts[i], _ = strings.Cut(strings.Replace(parts[i], "›", "", 1), " ")
	}
	return strings.Join(parts, "")
}

func mark(text string, matches []Match) string {
	return replace(text, matches, func(m Match) string {
		doubt := ""
		if !m.valid() {
			doubt = "?"
		}
		return "‹" + string(m.Kind) + doubt + " " + text[m.Start:m.End] + "›"
	})
}

func replace(text string, matches []Match, with func(Match) string) string {
	var b strings.Builder
	done := 0
	for _, m := range matches {
		b.WriteString(text[done:m.Start] + with(m))
		done = m.End
	}
	return b.String() + text[done:]
}

func finder(t testing.TB, opts api.FindOptions) *Finder {
	t.Helper()
	f, err := New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func kinds(list ...api.Kind) api.FindOptions { return api.FindOptions{Kinds: list} }

func runCases(t *testing.T, opts api.FindOptions, groups map[string][]string) {
	f := finder(t, opts)
	for name, cases := range groups {
		t.Run(name, func(t *testing.T) {
			for _, want := range cases {
				text := unmark(want)
				if got := mark(text, f.Append(nil, []byte(text))); got != want {
					t.Errorf("\n got %q\nwant %q", got, want)
				}
			}
		})
	}
}

func TestFindsCPFAndCNS(t *testing.T)     { runCases(t, api.FindOptions{}, identifierCases) }
func TestLeavesOtherNumbers(t *testing.T) { runCases(t, api.FindOptions{}, lookalikeCases) }
func TestFindsOtherKinds(t *testing.T)    { runCases(t, kinds(api.KindAll), otherKindCases) }

var identifierCases = map[string][]string{
	"standard layouts": {
		"Paciente FULANO DE TAL, CPF ‹cpf 529.982.247-25›, CNS ‹cns 700 0000 0000 0005›. CPF do acompanhante ‹cpf? 111.222.333-00›.",
		"conferido ‹cpf 12345678909› e ‹cns 700000000000005›",
		"‹cpf 52998224725›", "(‹cpf 529.982.247-25›)", "tel ‹cpf 11900000083›",
		"CNS ‹cns 123 4567 8901 0000›, retorno", "CPF/CNS ‹cns 123 4567 8901 0000›", "CNS ‹cpf 529.982.247-25›",
		"CNS ‹cns 700 0000 0000 0005› 1", "‹cns 700000000000005›-1",
	},
	"any mix of separators": {
		"CPF ‹cpf 123.456.789.09›", "doc ‹cpf 529.982.247.25›", "CPF ‹cpf 123.456789 – 09›", "‹cpf 529982247-25›",
		"‹cpf 529 982 247 25›", "‹cpf 529-982-247-25›", "‹cpf 529.982.247/25›", "‹cpf 529. 982. 247 - 25›",
		"‹cpf 529,982,247-25›", "rg_‹cpf 529_982_247_25›.jpg", "‹cpf 529.982.247.-25›", "‹cpf 52.9982.247-25›",
		"‹cpf 5 2 9 9 8 2 2 4 7 2 5›", "‹cpf 529\\.982\\.247\\-25›", "‹cpf 529·982·247−25›",
		"‹cns 700.0000.0000.0005›", "‹cns 700-0000-0000-0005›", "‹cns 7000 0000 0000 005›", "‹cns 700 000 000 000 005›",
		"‹cns 700  0000  0000  0005›", "CPF ‹cpf 52.998.224.725›", "CPF ‹cpf 529.982.247,25›", "CPF: ‹cpf 52 99 82 24 72 5›",
		"‹cpf 5299 8224 725›", "‹cns 7000 000 0000 0005›", "CPF ‹cpf 529982247.25›", "CPF ‹cpf 529  982  247  25›", "CPF ‹cpf 192.168.100.41›",
		"doc ‹cpf 001234567.97›",
	},
	"Unicode": {
		"doc ‹cpf 123.456.789\u201109› ok", "CNS ‹cns 700\u00a00000\u00a00000\u00a00005›", "‹cns 700\u20090000\u202f0000\u20030005›",
		"‹cpf 123.456\u200b.789-09›", "‹cpf 5\u200b2\u200d9\u00ad9\u20608\ufeff224725›", "\u202a‹cpf 529.982.247-25›\u202c",
		"‹cpf ５２９．９８２．２４７－２５›", "‹cpf? 111.222.333\u201300›", "nº‹cpf 52998224725›ª", "\xff‹cpf 52998224725›\xe2\x80",
	},
	"Windows-1252": {
		"‹cns 700\xa00000\xa00000\xa00005›", "‹cpf 529.982.247\x9625›", "Cart\xe3o SUS n\xba ‹cns? 700000000000006›",
	},
	"line wraps": {
		"doc ‹cpf 123.456.\n789-09› ok", "‹cpf 529.982.247-\r\n      25›", "‹cpf 529.98\n2.247-25›", "‹cns 700 0000\n0000 0005›",
		"> o número ‹cpf 529.982.\n> 247-25›", "doc ‹cpf 529982\n24725› ok", "‹cpf 529.982.2=\r\n47-25›", "‹cpf? 111.222.\n333-00›",
		"CPF:\n‹cpf? 12345678900›", "‹cpf 529.982.\r247-25›",
		"‹cpf 529.\n982.\n247-\n25›", "‹cpf? 111.\r\n222.\r\n333-00›", "doc ‹cns 700 0000\n0000\n0005›",
	},
	"letters for digits": {
		"CPF ‹cpf l23.456.789-O9›", "‹cpf OOI.234.567-97›", "‹cpf S29.9B2.Z47-2S›", "‹cns 7OO OOOO OOOO OOO5›",
		"doc ‹cpf l23456789O9›", "CPF ‹cpf S2998224725›", "‹cpf? lll.222.333-OO›", "S‹cpf 52998224725›o",
		"‹cpf 5299B2247Z5›",
	},
	"glued": {
		"‹cpf 123.456.789-09›‹cpf 001.234.567-97›", "‹cpf 12345678909› ‹cpf 00123456797›",
		"‹cpf 529.982.247-25›‹cns 700000000000005›", "‹cpf 12345678909›‹cpf 001.234.567-97›",
		"‹cpf 529 982 247 25› ‹cpf 123 456 789 09›", "‹cns 700 0000 0000 0005› ‹cns? 700 0000 0000 0006›",
		"‹cpf 12345678909›,‹cpf 00123456797›.‹cpf 52998224725›", "‹cpf? 111.222.333-00›-‹cns 700000000000005›",
		"laudo_‹cpf 12345678909›.pdf CPF‹cpf 123.456.789-09›", "CPF‹cpf 52998224725›CNS‹cns 700000000000005›",
		"PID|1||‹cpf 12345678909›^^^CPF~‹cns 700000000000005›^^^CNS||", "GET /p/12/‹cpf 52998224725›/3?q=CPF%20‹cpf 12345678909›",
	},
	"after an escape": {
		`log {"t":"\u0022‹cpf 12345678909›\u00a0‹cpf 52998224725›\n‹cpf 52998224725›"}`, "a%C2%A0‹cpf 52998224725›", "LIKE '%‹cpf 28046234400›%'",
		"n=C2=BA=C2=A0‹cpf 52998224725›", `'n\xa0‹cpf 52998224725›'`,
	},
	"in a URL": {
		"?q=‹cns 700%200000%200000%200005›&p=1", "?q=‹cns 700+0000+0000+0005›&p=1", "?q=‹cpf 529%20982%20247%2025›", "?cpf=‹cpf 529+982+247+25›",
	},
	"next to other numbers": {
		"7,‹cpf 12345678909›,80", "a,7,‹cpf 12345678909›", "‹cpf 12345678909›,1980-02-29", "29/02/1980,‹cpf 12345678909›",
		"1.‹cpf 529.982.247-25›", "3-‹cpf 529.982.247-25›/2024", "leito 12 ‹cpf 529 982 247 25›", "‹cpf 529 982 247 25› 45 anos",
		"12/03/2024 ‹cns? 700 0000 0000 0006› 13/03/2024", "20240312-‹cpf 52998224725›-2.pdf", "2024.‹cpf 52998224725›.pdf",
		"‹cpf 52998224725›.0", "CPF ‹cpf 52998224725›,45 anos", "12\t‹cpf 52998224725›\t80", "‹cpf 79345678980› 2011",
	},
	"mistyped, in its own layout": {
		"acompanhante ‹cpf? 111.222.333-00›", "‹cpf? 111.111.111-11›", "‹cns? 700 0000 0000 0006›", "‹cpf? 111.222.333 - 00›",
		"CPF ‹cns? 700 0000 0000 0006›",
	},
	"mistyped, after its label": {
		"cpf nº ‹cpf? 12345678900›; Cartão SUS: ‹cns? 700000000000006›", "C.P.F.: ‹cpf? 12345678900›", "CPF‹cpf? 12345678900›",
		"inscrito no CPF/MF sob o n.º ‹cpf? 123 456 789 00›", "Cadastro de Pessoas Físicas (CPF) ‹cpf? 12345678900›",
		"CARTAO NACIONAL DE SAUDE ‹cns? 700000000000006›", "cartão do SUS da mãe é ‹cns? 700.0000.0000.0006›",
		"CPF da Maria Silva: ‹cpf? 12345678900›", "CPF (rasurado): ‹cpf? 12345678900›", "**CPF:** ‹cpf? 12345678900›",
		`{"nu_cpf_cidadao": "‹cpf? 12345678900›"}`, "<numeroCNS>‹cns? 700000000000006›</numeroCNS>", "?cpf=‹cpf? 12345678900›&x=1",
		"CPF ou CNS: ‹cpf? 12345678900›", "CPF/CNS: ‹cns? 700000000000006›", "CPF 2: ‹cpf? 12345678900›", "| CPF | ‹cpf? 12345678900› |",
		"CPF..........: ‹cpf? 12345678900›", "Nº SUS ‹cns? 700000000000006›", "SUS: ‹cns? 700000000000006›",
		"CPF não confere: ‹cpf? 12345678900›",
	},
	"a digit short or long, after its label": {
		"CPF ‹cpf? 1234567890›", "CPF ‹cpf? 123456789091›", "CPF ‹cpf? 529.982.247-2›", "CPF ‹cpf? 529.982.247-251›",
		"CPF ‹cpf? 29.982.247-25›", "CPF ‹cpf? 529.982.247-2› 3 filhos", "CPF ‹cpf? 111.222.333-00› 1", "CPF ‹cpf? 123456797›",
		"CNS ‹cns? 70000000000005›", "CNS ‹cns? 7000000000000051›", "CNS ‹cns? 700 0000 0000 005›", "CPF ‹cpf? 529 982 247 2›",
	},
}

var lookalikeCases = map[string][]string{
	"wrong digits and no label": {
		"protocolo 12345678900", "700000000000006", "plaquetas 123\u00a0456\u00a0789\u00a000", "123.456.789.00", "11111111111",
		"OOO.OOO.OOO-OO", "###.###.###-##",
	},
	"a label that is not its own": {
		"sem CPF 11987654321", "CPF não informado 11987654321", "CPF não informado, tel 11987654321", "CPF pendente; 12345678900", "CPF e telefone: 11987654321",
		"CPF conferido. Protocolo 12345678900", "CPF emitido em 12/03/2024 10:30", "CPF: 2024-03-12 10:30", "CPF 123456",
		"o CPF foi atualizado conforme ofício 12345678900", "CNES 700000000000006",
		"CPF 12.345.678/0001-95", "CPF:\n\n12345678900", "CPF: Senha: 12345678900", "CPF 1234567890123", "CPF: (11) 98765-4321",
	},
	"longer numbers": {
		"lote 9912345678909", "1234567890900123456797", "lote 1.529.982.247-25", "1529.982.247-25", "529.982.247-251",
		"529.982.247.25.1", "4700 0000 0000 0005", "700-0000-0000-0005-1234", "700 0000 0000 0006 1234", "83640000048-1 33120138000-2",
		"9999 7000 0000 0000 005 1234", "９52998224725",
	},
	"fractions and money": {
		"escore 0.700000000000005", "p = 0,52998224725", "52998224725,50", "52998224725.5", "R$ 529.982.247,25", "529,982,247.25",
		"529982247.25", "0.0123456797", "=529+982+247+25", "-700.000000000005", "R$ 52998224725", "52.998.224.725", "R$ 700.000.000.000.005", "700.000.000.000.005,00",
	},
	"addresses, dates and hashes": {
		"192.168.100.41", "ip 101.102.104.84:80", "id=00000000-0000-4000-8000-a12345678909", "00000000-a700-0000-0000-0005abcdef01",
		"12345678-ABCD-4000-8000-12345678909F", "sha 9f86d0a52998224725bc7d659a2feaa0", "0x52998224725", "123456789 09/03/2024",
		"123456789 09:30", "(11) 90000-0083", "11 90000-0083", "B2998224750", "5299822472S",
	},
	"table cells": {
		"529\t982\t247\t25", "529 | 982 | 247 | 25", "529   982   247   25", "529;982;247;25", "529,982,247,25", "529, 982, 247, 25",
		"529\n982\n247\n25", "529982\n24725", "12 529 982 247 25 33", "52 99 82 24 725", "529.982.\n\n247-25",
		"529.\n982.\n247.\n25.", "700 000 000\n000 005", "PA 160/112 115/69", "700\n0000\n0000\n0005",
	},
	"placeholders": {
		"CPF [CPF] e ***.456.789-**", "[CPF] 12345678900", "CPF [CPF:abcdefghijklmnop]: 12345678900", "CPF [pat_abcdefgh]: 12345678900",
		"CNS *** **** **** 0012 3456797", "CNS *** **** **** 0005 1",
	},
}

var otherKindCases = map[string][]string{
	"cnpj": {
		"‹cnpj 11.222.333/0001-81›", "‹cnpj 11222333000181›", "‹cnpj 11 222 333 0001 81›", "‹cnpj? 11.222.333/0001-80›", "11222333000180",
		"CNPJ ‹cnpj? 11222333000180›", "‹cnpj 12.ABC.345/01DE-35›", "‹cnpj 12.abc.345/01de-35›", "‹cnpj 12ABC34501DE35›",
		"‹cnpj? 12.ABC.345/01DE-36›", "12ABC34501DE36", "CNPJ: ‹cnpj 12abc34501de35›", "CPF/CNPJ ‹cnpj? 11222333000180›",
		"CNPJ‹cnpj 11222333000181›", "CNPJ ‹cnpj? 11.222.333/0001-8›",
	},
	"pis": {
		"‹pis 120.37567.08-3›", "‹pis 120.5641.284-7›", "‹pis? 120.37567.08-4›", "‹pis 12037567083›", "NIS ‹pis? 12037567084›",
		"PIS/PASEP ‹pis 120.375.670-83›", "CPF ‹cpf? 12037567083›", "12037567084",
	},
	"phone": {
		"‹phone (11) 98765-4321›", "‹phone (11)3456-7890›", "‹phone +55 11 98765-4321›", "‹phone +55 (11) 9 8765-4321›",
		"‹phone +5511987654321›", "‹phone 11 98765-4321›", "‹phone 21987654321›", "‹phone (011) 3456.7890›", "‹phone 98765-4321›",
		"‹phone 11 3456-7890›", "Tel.: ‹phone 3456-7890›", "fone ‹phone 1134567890›", "tel ‹phone 11900000083›",
		"(‹phone 11 98765-4321›)", "‹phone (11) 98765-4321›/‹phone (11) 3456-7890›", "‹phone 11 98765-4321› 12 h",
		"Contato do responsável: ‹phone 3222-1234›", "Tel. para contato: ‹phone 32221234›", "ligar para a filha Ana no ‹phone 3222-1234›",
		"recado com a vizinha ‹phone 4832221234›", "tel ‹phone 3222-1234› ou ‹phone 3222-5678›", "contato ‹cpf 52998224725›",
		"protocolo aberto, ligar ‹phone 48991230001›", "central de atendimento: ‹phone 48 3222-1234›",
		"protocolo 48991230001", "Prontuário nº 48991230001", "Protocolo SISREG: 48991230001", "lote 98765-4321", "cod_amostra=48991230001",
		"3222-1234", "sem contato em 2020-2024", "último contato em 25032024", "contato sobre o pedido 3222-1234",
		"2020-2024", "CEP 91310-100", "1734567890", "(10) 98765-432", "tel 12/03/2024", "(20) 3456-7890",
	},
	"email": {
		"<‹email maria.silva+sus@exemplo.com.br›>", "escreva a ‹email joão_2@saude.example›.", "‹email 52998224725@exemplo.com›",
		"mailto:‹email A@EXEMPLO.COM›?x", "'‹email o'neil@ex-ample.org›'", "‹email a@x.com›,‹email b@y.com›",
		"pkg@1.2.3", "@maria", "logo@2x.png", "root@localhost", "[EMAIL]",
	},
}
