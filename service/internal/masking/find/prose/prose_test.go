package prose_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// anyCase must come out right in capitals, in lower case and without accents too.
var anyCase = map[string][]string{
	"names": {
		"Paciente ⟦N:João da Silva⟧, 45 anos, refere dor.", "Avaliado pela Dra. ⟦N:Quelvane Brizolar⟧ em bom estado.",
		"Veio com a filha ⟦N:Rosa⟧ e o neto ⟦N:Uélton⟧.", "**Nome:** ⟦N:Maria das Dores Costa e Silva⟧\n**Idade:** 70",
		"Nome da mãe: ⟦N:Zenóbia Tupinambá⟧ Data de nascimento: ⟦D:05/03/1980⟧", "Falei com ⟦N:Ana⟧ e ⟦N:Paulo Souza Filho⟧ hoje.",
		"Sr(a). ⟦N:Antônio C. Ribeiro Jr.⟧ nega febre.", "⟦N:Gleidiane Prado⟧ chegou cedo.", "Dona ⟦N:Luz⟧ dormiu bem.",
		"Alta de ⟦N:Maria\nAparecida dos\nSantos⟧ amanhã.", "⟦N:Ana Lima⟧\n⟦N:Paulo Souza⟧", "⟦N:Marcos Olivei-\nra⟧ faltou.",
	},
	"names in logs and files": {
		"nome_mae=⟦N:Zenóbia⟧ id=7", `{"nome": "⟦N:Xisto Brizolar⟧"}`, "laudo_⟦N:maria_silva⟧.pdf", "⟦N:João Pereira⟧ ⟦D:12-03-1980⟧.txt",
		"⟦N:Maria-da-Silva⟧", "exame_⟦N:ana_souza⟧_⟦D:20240312⟧_final.pdf", "file_name=xisto",
	},
	"not names": {
		"Sinal de Blumberg positivo, doença de Chagas e escala de Glasgow.", "Internado no Hospital São Lucas e na UBS Maria da Glória.",
		"Natural de João Pessoa, mora em Vitória.", "Urina clara, dores nas costas há três dias, dieta com leite.",
		"Paciente lúcida, orientada e afebril.", "Paciente: Masculino, 45 anos", "Mãe hipertensa, pai diabético.", "Dona de casa.", "Iniciado Xarelto 20 mg e losartana.",
		"## Exame Físico\n**Hipótese Diagnóstica:** Insuficiência Cardíaca Congestiva", "Cultura com E. coli e S. aureus.",
	},
	"dates": {
		"DN: ⟦D:5/3/80⟧", "⟦D:1980-03-05⟧T10:00:00", "segunda-feira, ⟦D:5 de março de 1980⟧, às 10h", "desde ⟦D:mar/24⟧ e ⟦D:03/2024⟧",
		"de ⟦D:10/03⟧ a ⟦D:15/03/2024⟧", "⟦D:10/03/2024⟧-⟦D:15/03/2024⟧", "em ⟦D:1º de maio⟧", "retorno dia ⟦D:3/4⟧", "⟦D:12MAR2024⟧",
		"coletas: ⟦D:4/05⟧ e ⟦D:5/11⟧",
		"aos ⟦D:vinte e um dias do mês de maio de dois mil e vinte⟧", "nascimento=⟦D:19800305⟧", "em ⟦D:dez. de 2022⟧", "⟦D:5 de\nmarço⟧",
	},
	"not dates": {
		"PA 120/80, pressão 12/8", "dor 7/10, antes 10/10", "Apgar 8/9, força 4/5", "de 8/8h e 12/12 horas", "1/2 comprimido", "em 1/3 distal",
		"versão 2.10.24", "em 2019, aos 45 anos", "em março", "Hb 12.3", "10.0.12.10", "Lei 12/2020", "prontuário 19800305", "25/12,5 mg",
	},
	"addresses": {
		"Mora na ⟦A:Rua das Flores, 123, apto 45, Jardim América, São Paulo - SP, CEP 01234-567⟧, com a mãe.",
		"⟦A:Av. Dr. Arnaldo, nº 455, Centro, Campinas/SP⟧. Nega febre.", "CEP: ⟦A:88015100⟧", "enviar para ⟦A:88015-100⟧",
		"Reside no ⟦A:Sítio Boa Vista, s/n, zona rural⟧ há anos.", "⟦A:SQN 308, bloco C, apto 201⟧", "⟦A:Rodovia BR-101, km 12⟧",
		"⟦A:Rua 7 de Setembro, 12,\nCentro, Recife⟧\nTelefone: não tem", "Endereço: ⟦A:Beira do Rio, 12⟧",
	},
	"not addresses": {
		"Morador de rua há 2 anos.", "Caiu na rua ontem.", "Bloqueio AV de 2º grau, AV 20/20.", "Via oral, 2 vezes.", "Infecção de sítio cirúrgico.",
		"Mora em Campinas - SP.", "Tratamento de primeira linha, 3 ciclos.",
	},
}

// mixedCase has only its capitals to go by.
var mixedCase = []string{
	"Paciente ⟦N:J.S.M.⟧, 45 anos", "Paciente ⟦N:MJS⟧, 45 anos", "Nome: ⟦N:SOUZA, Ícaro⟧", "⟦N:Oksana⟧ refere dor.", "Atendi ⟦N:Vitória⟧ hoje.",
	"Mãe: ⟦N:Ana Manobra⟧   Idade: 40", "Paciente: ⟦N:Rui Escala⟧\nPeso: 70",
	"Usa Yasmin.", "Banhista ⟦N:Thiago Coelho⟧ resgatado.", "Assinado por ⟦N:R. C. Maluf⟧", "⟦N:Joana d'Ávila⟧", "Vitamina D. Retorno em breve.",
	"Falei com ⟦N:Thallyta⟧ e ⟦N:Bentinho⟧.", "⟦N:MariaSilva⟧.pdf", "ReadCell failed: policy binds calls routed through workers",
}

func check(t *testing.T, marked string) {
	t.Helper()
	text, want := unmark(marked)
	if got := search(t, text); !slices.Equal(got, want) {
		var found []string
		for _, s := range got {
			found = append(found, string(s.kind)+" "+text[s.start:s.end])
		}
		t.Errorf("%q: found %q", marked, found)
	}
}

// respell changes a marked text, but not its marks.
func respell(marked string, change func(string) string) (respelled string) {
	text, labels := unmark(marked)
	done := 0
	for _, l := range labels {
		respelled += change(text[done:l.start]) + "⟦" + strings.ToUpper(string(l.kind[:1])) + ":" + change(text[l.start:l.end]) + "⟧"
		done = l.end
	}
	return respelled + change(text[done:])
}

func withoutAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

func windows1252(text string) string {
	encoded, _ := charmap.Windows1252.NewEncoder().String(text) // every case fits
	return encoded
}

func TestCases(t *testing.T) {
	for name, cases := range anyCase {
		t.Run(name, func(t *testing.T) {
			for _, c := range cases {
				check(t, c)
				for _, change := range []func(string) string{strings.ToUpper, strings.ToLower, withoutAccents, norm.NFD.String, windows1252} {
					check(t, respell(c, change))
				}
			}
		})
	}
	for _, c := range mixedCase {
		check(t, c)
	}
}
