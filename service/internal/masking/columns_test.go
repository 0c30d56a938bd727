package masking

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"example.com/sigilo.git/sdk/api"
)

func ruled(rules string) api.FindOptions { return api.FindOptions{Columns: strings.Split(rules, "|")} }

// expectMarked masks a sample in which «a→b» marks what changes. The output must then
// scan clean with the same options, and the input must not.
func expectMarked(t *testing.T, name, sample string, opts api.FindOptions) api.Report {
	t.Helper()
	input, want := marked.ReplaceAllString(sample, "$1"), marked.ReplaceAllString(sample, "$2")
	var out strings.Builder
	report, err := keyed(t).Mask(t.Context(), &out, strings.NewReader(input), api.MaskOptions{FindOptions: opts})
	if err != nil || out.String() != want {
		t.Errorf("%s: %v\n got %q\nwant %q", name, err, out.String(), want)
		return report
	}
	if left := scanned(t, want, opts); left != nil {
		t.Errorf("%s: the output still has %+v", name, left)
	}
	if found := scanned(t, input, opts); len(found) != total(report) {
		t.Errorf("%s: scanning found %d, and masking %d", name, len(found), total(report))
	}
	return report
}

const (
	allowList    = "*=blank|cid=search|nascimento=year|cpf=pseudonym"
	cpfPseudonym = "[CPF:lohryggyfxdyarpf]"
)

var ruleSamples = map[string]struct{ rules, sample string }{
	"csv: an allow-list": {allowList, "Nome;CPF;Nascimento;CID;obs\n" +
		"«Ana Lima→»;«529.982.247-25→" + cpfPseudonym + "»;«29/02/1980→1980»;J45 «52998224725→[CPF]»;«\"a;\"\"b\"\"\nc\"→»\r\n" +
		";«123456797→[CPF:eeyczcrthuyylqwd]»;«ignorado→[DATE]»;;«x→»;"},
	"csv: a banner, and titles spelled another way": {"*=blank|nome da mãe=keep|DT NASC=year",
		"sep=;\n«Gerado por Ana→»\n«Em→»;«01/12/2026→»\n\nid;NOME_DA_MAE;dtNasc\n«1→»;529.982.247-25;«1980-02-29T10:00:00Z→1980»\n"},
	"csv: dates":                              {"d=year", "id,d\n1,«19800229→1980»\n1,«29021980→1980»\n1,«02/29/1980→1980»\n1,«29280→1980»\n1,«29 de fevereiro de 1980→1980»\n1,«5/3/80→1980»\n1,«5/3/15→15»\n1,«03/1980→1980»\n1,1980\n"},
	"csv: a second table":                     {"nome=blank", "nome;cidade\n«Ana→»;Recife\ncidade;nome\nNatal;«Bia→»\n\nuf;idade;nome\nRN;3;«Cid→»\n"},
	"csv: data that looks like titles":        {"nome=blank", "nome;vinculo;doc\n«Ana→»;Mãe;CPF\n«Nascimento→»;Responsável;Rua\n«Bia→»;Pai;CNS\n"},
	"csv: spaces after commas":                {"nome=blank", "cidade, nome\nRecife,« Ana→»\nNatal,« Bia→»\n"},
	"csv: the end mark of DOS":                {"nome=blank", "cid;nome\nJ45;«Ana→»\nJ45;«Bia→»\nJ45;«Cid→»\n\x1a"},
	"csv: one column":                         {"nome=blank", "nome\n«Ana→»\n«Bia Lima→»\n"},
	"csv: by position":                        {"#2=blank", "cpf;nome do sujeito\n;«Ana→»\n;«Bia→»\n"},
	"csv: a first row that looks like titles": {"*=blank|#3=search", "«Ana Lima→»;«NA→»;J45\n«Bia→»;«33→»;E11\n"},
	"csv: an address that looks like a title": {"#1=blank", "«Ana Lima→»;Rua da Casa;F\n«Bia→»;Lapa;33\n"},
	"csv: no header":                          {"*=blank|#1=keep", "1;«Ana→»\n2;«Bia→»\n"},
	"csv: row names":                          {"nome=blank", "\"nome\",\"cidade\"\n\"1\",«\"Ana\"→»,Recife\n"},
	"csv: no value":                           {allowList, "cpf;nascimento;cid\n-;NULL;\n«não tem→[COLUMN]»;-;\n"},
	"csv: any value's pseudonym":              {"id=pseudonym", "id;n\n«A-1→[COLUMN:yykmndylrcscmpwn]»;1\n«\"A-1\"→[COLUMN:yykmndylrcscmpwn]»;2\n«52998224725→" + cpfPseudonym + "»;3\n"},

	"json: an allow-list": {allowList, `{"p":{"nome":"«Ana \"A\"→»","idade":«40→null»,"viva":«true→null»,"x":null,"cpf":«52998224725→"` + cpfPseudonym + `"»,` +
		`"cid":["J45",{"t":"«529.982.247-25→[CPF]»"}],"nascimento":{"$date":«320630400000→1980»}}}` + "\n«a stray line→null»\n"},
	"json: the inner key wins": {"endereco=blank|uf=keep", `{"endereco":{"rua":"«R. A→»","uf":"PE","n":[«1→null»]},"obs":"«52998224725→[CPF]»"}`},
	"json: titles apart":       {"*=blank|cid=search", `{"columns":["nome","cid"],"data":[["«Ana→»","J45"]]}`},
	"json: a header row":       {"nome=blank", `[["cid","nome"],["J45","«Ana→»"]]`},

	"sql: COPY": {allowList, "CREATE TABLE p (nome text NOT NULL, mae text, nascimento date, cpf text, cid text);\n" +
		"COPY p (nome, mae, nascimento, cpf, cid) FROM stdin;\n«Ana→»\t«Bia→\\N»\t«1980-02-29→1980-01-01»\t«52998224725→" + cpfPseudonym + "»\tJ45\n\\.\n" +
		"SELECT pg_catalog.setval('p_id_seq', 7, true);\n"},
	"sql: INSERT": {allowList, "INSERT INTO p (nome, n, nascimento, cpf, cid) VALUES («E'd\\'A' || ', b'→NULL», «-1::int→NULL», «'29/02/1980'→'1980'», «52998224725→'" + cpfPseudonym + "'», 'J45'),\n" +
		"(«$$Bia$$→NULL», NULL, NULL, DEFAULT, '«52998224725→[CPF]»') ON CONFLICT (cpf) DO UPDATE SET nome = «'Cid'→''»;"},
	"sql: MySQL": {"nome=blank", "CREATE TABLE `p` (`id` int, `nome` varchar(9) NOT NULL, KEY (`nome`));\nINSERT INTO `p` VALUES (1,«'d\\'Ávila'→''»),(2,«\"B\"→''»);"},
	"sql: identity columns": {"nome=blank", "CREATE TABLE p (id int, nome text);\nINSERT INTO p OVERRIDING SYSTEM VALUE VALUES (1, «'Ana'→NULL»);\n" +
		"INSERT INTO p (nome, id) OVERRIDING SYSTEM VALUE VALUES («'Bia'→NULL», 2);"},
	"sql: no semicolons":    {"nome=blank", "INSERT INTO p (id, nome) VALUES (1, «'Ana'→NULL»)\nINSERT INTO p (nome, id) VALUES («'Bia'→NULL», 2);"},
	"sql: dollar quotes":    {"nome=blank", "UPDATE p SET nome = «$$Ana$$→''» WHERE id = $1;"},
	"sql: a table's column": {"p.nome=blank", "INSERT INTO p (nome) VALUES («'Ana'→NULL»);\nINSERT INTO remedio (nome) VALUES ('Dipirona');\nUPDATE p SET n = 1 WHERE nome IN («'Ana'→''», «'Bia'→''»);"},
}

func TestColumnRules(t *testing.T) {
	for name, c := range ruleSamples {
		expectMarked(t, name, c.sample, ruled(c.rules))
	}
}

var personalSamples = map[string]string{
	"csv: e-SUS": "no_cidadao;Nome da Mãe;DT_NASC;logradouro;numero;CEP;no_municipio;nome_medicamento;ano_nascimento\n" +
		"«Xyzzy→[NAME]»;«plugh→[NAME]»;«19800229→[DATE]»;«Sem Fim→[ADDRESS]»;«12→[ADDRESS]»;«50000000→[ADDRESS]»;Recife;Dipirona;1980\n",
	"csv: a person's column of codes": "paciente,medico,n\nP001,«Xyzzy→[NAME]»,1\n",
	"csv: a form":                     "Nome:;«Xyzzy→[NAME]»;Idade:;40\nMãe:;«Plugh→[NAME]»;Peso:;70\n",
	"json: FHIR": `{"resourceType":"Patient","name":[{"use":"official","family":"«Xyzzy→[NAME]»","given":["«Plugh→[NAME]»"]}],"gender":"female","birthDate":"«1980-02-29→[DATE]»",` +
		`"address":[{"use":"home","line":["«Sem Fim 1→[ADDRESS]»"],"city":"«Recife→[ADDRESS]»","state":"PE","postalCode":"«50000000→[ADDRESS]»"}]}` + "\n" +
		`{"resourceType":"Organization","name":"Xyzzy"}` + "\n" + `{"subject":{"reference":"Patient/1","display":"«Xyzzy→[NAME]»"},"data":[12345]}`,
	"json: things have names too": `{"paciente":{"nome":"«Xyzzy→[NAME]»","sexo":"Feminino","nasc":«19800229→"[DATE]"»},"medicamentos":[{"nome":"Dipirona"}]}`,
	"json: pandas":                `{"columns":["nome","n"],"index":[0],"data":[["«Xyzzy→[NAME]»",1]]}`,
	"sql":                         "INSERT INTO pacientes (nome, dt_nasc, cep) VALUES ('«Xyzzy→[NAME]»', '«1980-02-29→[DATE]»', «50000000→'[ADDRESS]'»);\nINSERT INTO medicamentos (nome) VALUES ('Dipirona');",
	"xml: FHIR":                   `<Patient xmlns="http://hl7.org/2001/05/fhir"><name><use value="official"/><family value="«Xyzzy→[NAME]»"/></name><nomeMae>«Plugh→[NAME]»</nomeMae><input name="q"/></Patient>`,
	"html: a table":               `<table><tr><th>Nome</th><th>Setor</th></tr><tr><td>«Xyzzy→[NAME]»</td><td>UTI</td></tr></table><p><b>Mãe:</b> «plugh→[NAME]»</p>`,
	"html: a form":                `<table><tr><td>Nome</td><td>«Maria da Silva→[NAME]»</td></tr><tr><td>Idade</td><td>40</td></tr><tr><td>Mãe</td><td>«Plugh→[NAME]»</td></tr></table>`,
	"hl7": "MSH|^~\\&|A|B|||«202612211030→[DATE]»\rPID|1||77^^^H^MR||«Xyzzy→[NAME]»^«Plugh→[NAME]»^^^^^L||«19800229→[DATE]»|F|||«Sem Fim 1→[ADDRESS]»^^«Recife→[ADDRESS]»^PE^«50000000→[ADDRESS]»^BR\r" +
		"PV1|1|I|||||9^«Plover→[NAME]»",
}

func TestPersonalTitles(t *testing.T) {
	for name, sample := range personalSamples {
		if report := expectMarked(t, name, sample, personal); report.Unhandled != nil {
			t.Errorf("%s: %v were left", name, report.Unhandled)
		}
		input := marked.ReplaceAllString(sample, "$1")
		if got, _ := masked(t, input, api.MaskOptions{FindOptions: api.FindOptions{Kinds: []api.Kind{api.KindAll}}}); got != input {
			t.Errorf("%s: the kinds of identifier changed it to %q", name, got)
		}
	}
}

func TestWhatIsLeftIsNamed(t *testing.T) {
	const table = "Nome da Mãe;DT_NASC;dt_consulta;CEP;cid\nAna;29/02/1980;01/12/2026;50000000;J45\n"
	for _, c := range []struct {
		input string
		opts  api.FindOptions
		want  string
	}{
		{table, api.FindOptions{}, "[{Nome da Mãe name} {DT_NASC date} {CEP address}] []"},
		{table, api.FindOptions{Kinds: []api.Kind{api.KindName}, Columns: []string{"cep=search"}}, "[{DT_NASC date}] []"},
		{table, ruled("*=blank|cid=keep"), "[] [cid]"},
		{table, ruled("*=keep|cep=blank"), "[] [Nome da Mãe DT_NASC dt_consulta cid]"},
		{"Ana Lima;Recife\nBia;Natal\n", ruled("*=keep"), "[] [#1 #2]"},
		{"Maria do Nascimento;Rua das Flores;Rua B\nBia;Rua 2;Rua C\n", api.FindOptions{}, "[] []"},
		{`{"52998224725":1}`, ruled("*=keep"), "[] [[CPF]]"},
		{`{"paciente":{"id":1},"name":[{"family":"Lima"}]}`, api.FindOptions{}, "[{name name}] []"},
		{"INSERT INTO p (nome) VALUES ('Ana');", api.FindOptions{}, "[{nome name}] []"},
		{"MSH|^~\\&|A\rPID|1||||Lima\r", api.FindOptions{}, "[{PID-5 name}] []"},
		{register(t).String(), api.FindOptions{}, "[{Nome name} {Nascimento date}] []"},
	} {
		if _, r := masked(t, c.input, api.MaskOptions{FindOptions: c.opts}); fmt.Sprint(r.Unhandled, r.Unsearched) != c.want {
			t.Errorf("%.40q with %v: got %v %v, want %s", c.input, c.opts.Columns, r.Unhandled, r.Unsearched, c.want)
		}
	}
}

func TestRulesThatDoNotFitLeaveNoOutput(t *testing.T) {
	long := "nome;n\n" + strings.Repeat("Ana Lima;1\n", 100_000)
	for _, c := range []struct{ input, rules, says string }{
		{long, "nmoe=blank|n=keep", `titled "nmoe"`},
		{"Ana Lima;1\nBia;2\n", "nome=blank", `titled "nome"`},
		{`{"n":"Ana Lima"}`, "nome=blank", `titled "nome"`},
		{register(t).String(), "mae=blank", `titled "mae"`},
		{"Ana Lima veio hoje.", "nome=blank", `titled "nome"`},
		{long, "52998224725=blank", `titled "[CPF]"`},
		{long, "#3=blank", `titled "#3"`},
		{"Ana Lima veio hoje.", "*=blank", "no columns"},
		{"<a>Ana Lima</a>", "*=blank", "no columns"},
		{office(t, "word/document.xml", map[string]string{"word/document.xml": paragraph("Ana Lima")}), "*=blank", "no columns"},
		{workbook(t), "nome=blank", "keeps copies of cells"},
		{"nome,cid\nBia,J45\nLima, Ana,J45\nCid,J45\n", "nome=blank", "row 3 does not line up"},
		{"cid,obs,nome\nJ45,um\ndois,Ana\nJ45,a,Bia\nJ45,a,Bia\nJ45,a,Bia\nJ45,a,Bia\nJ45,a,Bia\n", "nome=blank", "row 3 does not line up"},
		{"cid;obs\nJ45;mora com\nAna Lima\nJ45;a\nJ45;b\n", "*=blank|cid=search", "row 3 does not line up"},
		{"CREATE TABLE p (nome text);\nINSERT INTO p SET nome = 'Ana';", "nome=blank", "without VALUES"},
		{"INSERT INTO p (nome) SELECT 'Ana';", "*=blank", "without VALUES"},
		{"COPY p (cid, nome) FROM stdin WITH (FORMAT csv);\nJ45,Ana\n\\.\n", "nome=blank", "COPY with options"},
		{long, "nome", "TITLE=RULE"},
		{long, "nome=drop", "TITLE=RULE"},
		{long, "nome=keep|NOME=blank", "two rules"},
	} {
		var out bytes.Buffer
		_, err := Masker{}.Mask(t.Context(), &out, strings.NewReader(c.input), api.MaskOptions{FindOptions: ruled(c.rules)})
		if e, ok := errors.AsType[*api.Error](err); !ok || !strings.Contains(e.Detail, c.says) || strings.Contains(e.Detail, "Ana") || out.Len() > 0 {
			t.Errorf("%s on %.20q: got %v and %d bytes, want %q and none", c.rules, c.input, err, out.Len(), c.says)
		}
	}
}

func TestOneOfSeveralFilesMayLackATitle(t *testing.T) {
	opts := api.FindOptions{Columns: []string{"nome=blank"}, OptionalColumns: true}
	for input, allowed := range map[string]bool{
		"Uma nota.":                  true,
		"cpf;cid\n123456797;J45\n":   true,
		"Paciente;idade\nAna;40\n":   false,
		"Ana Lima;40\nBia Lima;41\n": false,
	} {
		if _, err := (Masker{}).Mask(t.Context(), io.Discard, strings.NewReader(input), api.MaskOptions{FindOptions: opts}); (err == nil) != allowed {
			t.Errorf("%q: got %v", input, err)
		}
		if report := must(Count(t.Context(), strings.NewReader(input), opts)); !slices.Equal(report.Missing, []string{"nome"}) {
			t.Errorf("%q: %v are missing", input, report.Missing)
		}
	}
}

func TestAPseudonymRuleNeedsItsScope(t *testing.T) {
	if got := (api.MaskOptions{FindOptions: ruled("a=blank|b= Pseudonym ")}).Scopes(); !slices.Equal(got, []api.Scope{api.ScopePseudonym}) {
		t.Errorf("got %v", got)
	}
}

// register is a workbook with a person in a cell, a formula, a link and a filter.
func register(t testing.TB) *bytes.Buffer {
	f := excelize.NewFile()
	const sheet = "Sheet1"
	asDate := must(f.NewStyle(&excelize.Style{NumFmt: 14}))
	check(t,
		f.SetSheetRow(sheet, "A1", &[]any{"Relatório"}),
		f.SetSheetRow(sheet, "A3", &[]any{"Nome", "CPF", "Nascimento", "CID", "guia"}),
		f.SetSheetRow(sheet, "A4", &[]any{"Xyzzy", 52998224725, 29280, "J45 529.982.247-25", "529.982.247-25"}),
		f.SetSheetRow(sheet, "A5", &[]any{"Plugh", "529.982.247-25", "29/02/1980", "J45", "J45"}),
		f.SetSheetRow(sheet, "A7", &[]any{nil, nil, 5000}),
		f.SetCellFormula(sheet, "A7", `"Plo"&"ver"`),
		f.SetCellStyle(sheet, "C4", "C7", asDate),
		f.SetCellHyperLink(sheet, "A5", "mailto:Plugh@example.com", "External"),
		f.AutoFilter(sheet, "A3:E7", []excelize.AutoFilterOptions{{Column: "A", Expression: "x == Xyzzy"}}),
		f.SetDocProps(&excelize.DocProperties{Creator: "Frobozz", Created: "2026-12-21T10:00:00Z"}),
	)
	return must(f.WriteToBuffer())
}

func TestWorkbookColumns(t *testing.T) {
	for _, c := range []struct {
		opts api.FindOptions
		rows string
		gone []string
	}{
		{
			ruled(allowList + "|guia=keep"),
			`[null,null,["Nome","CPF","Nascimento","CID","guia"],["","P","1980","J45 [CPF]","529.982.247-25"],["","P","1980","J45","J45"],null,["","","1913"]]`,
			[]string{"Xyzzy", "Plugh", "Plo", "29280", "29/02"},
		},
		{
			personal,
			`[["Relatório"],null,["Nome","CPF","Nascimento","CID","guia"],["[NAME]","[CPF]","[DATE]","J45 [CPF]","[CPF]"],["[NAME]","[CPF]","[DATE]","J45","J45"],null,["","","[DATE]"]]`,
			[]string{"Xyzzy", "Plugh", "29280", "29/02", "Frobozz"},
		},
	} {
		var out bytes.Buffer
		must(keyed(t).Mask(t.Context(), &out, register(t), api.MaskOptions{FindOptions: c.opts}))
		for name, text := range unzipped(out.String()) {
			if i := slices.IndexFunc(c.gone, func(s string) bool { return strings.Contains(text, s) }); i >= 0 || !wellFormed(text) {
				t.Errorf("%s is broken, or has one of %q: %s", name, c.gone, text)
			}
		}
		if left := scanned(t, out.String(), c.opts); left != nil {
			t.Errorf("the output still has %+v", left)
		}
		book := must(excelize.OpenReader(&out))
		rows := strings.ReplaceAll(string(must(json.Marshal(must(book.GetRows("Sheet1"))))), cpfPseudonym, "P")
		if created := must(book.GetDocProps()).Created; rows != c.rows || created != "2026-12-21T10:00:00Z" {
			t.Errorf("created %s, with\n     %s\nwant %s", created, rows, c.rows)
		}
	}
}

func TestRulesDoNotDependOnTheSplit(t *testing.T) {
	for name, c := range ruleSamples {
		input := marked.ReplaceAllString(c.sample, "$1") + "\n"
		input, opts := strings.Repeat(input, 80_000/len(input)), ruled(strings.ReplaceAll(c.rules, "pseudonym", "blank"))
		want := passWith(t, strings.NewReader(input), opts, 1<<22)
		if got := passWith(t, strings.NewReader(input), opts, 61); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: small blocks give %d findings and %d bytes, not %d and %d", name, len(got.findings), len(got.output), len(want.findings), len(want.output))
		}
	}
}

// FuzzColumns holds the rules to keeping JSON whole, and the readers to ending.
func FuzzColumns(f *testing.F) {
	for _, c := range ruleSamples {
		f.Add(marked.ReplaceAllString(c.sample, "$1"), c.rules)
	}
	for _, sample := range personalSamples {
		f.Add(marked.ReplaceAllString(sample, "$1"), "nome=search")
	}
	f.Fuzz(func(t *testing.T, input, rules string) {
		opts := ruled(rules)
		opts.Kinds, opts.OptionalColumns = []api.Kind{api.KindPersonal}, true
		if _, err := newJob(opts); err != nil {
			return
		}
		got := passWith(t, strings.NewReader(input), opts, 4096)
		if got.code == "" && json.Valid([]byte(input)) && strings.HasPrefix(input, "{") && !json.Valid([]byte(got.output)) {
			t.Errorf("%q became %q", input, got.output)
		}
	})
}
