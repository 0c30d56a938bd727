package masking

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"example.com/sigilo.git/sdk/api"
)

// In these samples «a→b» is a in the input and b in the output, and «a» is a CPF.
// 123456797 is a CPF that lost its zeros; 12345678900 is a mistyped one.
var samples = map[string]string{
	"text: prose with commas":                      "Trazer RG, CPF, cartão SUS\nPaciente bem, doc «123.456.\n789-09→[CPF]\n», alta\n",
	"text: a log in brackets":                      "[2026] [«52998224725»] entrou, escore 0,700000000000005\n",
	"text: a chat":                                 "<ana> meu CPF é «12345678900»\n",
	"text: typographic characters":                 "Cartão SUS nº «700\u00a00000\u00a00000\u00a00006→[CNS]», doc «123.456.789–09»\r\n",
	"text: NULs as padding":                        "Maria\x00\x00\x00\x00«52998224725»\x00\x00 e uma longa linha de texto a seguir\n",
	"csv: header spellings":                        "nu_cpf_cidadao;cpfCidadao;CPF/CNS;CPF DO PACIENTE;nu_cns;ID_CNS_SUS;NUMSUS;numeroCNS;Cartão SUS;Tem CPF?;n\n«123456797»;«123456797»;«123456797»;«123456797»;«7E+14→[CNS]»;«7E+14→[CNS]»;«7E+14→[CNS]»;«7E+14→[CNS]»;«7E+14→[CNS]»;1;123456797\n",
	"csv: tabs":                                    "n\tcpf\r\n123456797\t«123456797»\r\n",
	"csv: bars and old line ends":                  "n|cpf\r123456797|«123456797»\r",
	"csv: spaces after commas":                     "n, cpf, obs\n123456797, «123456797», \"a, b\"\n",
	"csv: a Markdown table":                        "| n | CPF |\n|---|---|\n| 123456797 | «123456797» |\n",
	"csv: one column":                              "CNS\n«7,00000E+14→[CNS]»\n-\n«700000000000006→[CNS]»\n",
	"csv: a hint for Excel":                        "sep=^\nn^cpf\n123456797^«123456797»\n",
	"csv: a banner that says CPF":                  "Lista de pacientes por CPF;\nprontuario;cpf\n123456797;«123456797»\n",
	"csv: a banner with a CPF":                     "CPF do operador;«12345678900»\nprontuario;cpf\n123456797;«123456797»\n",
	"csv: two header rows":                         "Paciente;;Mãe\nn;cpf;cpf\n123456797;«123456797»;«123456797»\n",
	"csv: dates in the header":                     "cpf;2026-01-01\n«123456797»;123456797\n",
	"csv: a second table":                          "cpf;num\n«123456797»;123456797\n\nnum;cpf\n123456797;«123456797»\n",
	"csv: data that reads as names":                "nome;tipo;cpf\nAna;CPF;ignorado\nBia;RG;«123456797»\n",
	"csv: the kind in a column":                    "nome;tipo;doc\nAna;CPF;«123456797»\nBia;CRM;123456797\n",
	"csv: quoted separators":                       "obs,cpf\n\"a, \"\"b\"\"\nc «529.982.247-25»\",\"«123456797»\"\n",
	"csv: guarded numbers":                         "cpf,n\n=\"«0123456797»\",1\n'«123456797»,2\n\"=\"\"«123456797»\"\"\",3\n",
	"csv: a stray quote":                           "nome,cpf\n\"Ana,«123456797»\nBia,«123456797»\n\"Cid\",«123456797»\n",
	"csv: escapes as in MySQL":                     "obs,cpf\n\"a \\\"b\\\" c, \\\"d\\\"\",«123456797»\n",
	"csv: decimal commas":                          "cpf;peso;altura\n«123456797,0»;70,5;1,70\n",
	"csv: a footer":                                "nome;cpf\nAna;«123.456»\nBia;«1234.0»\n\nMédia;1234,5\nGerado em;01/02/2024\nAté;2024-02-01\n",
	"csv: no header":                               "7,«12345678909»,80\n8,«52998224725»,81\n",
	"json: lists and wrappers":                     `{"cpf":["«12345678900»",«123456797→"[CPF]"»],"cns":{"numero":"«70000000000000→[CNS]»","ano":2026}}`,
	"json: numbers":                                `[{"a":«52998224725→"[CPF]"»,"cpf":«1.2345678909e10→"[CPF]"»,"b":0.52998224725,"cpf2":«12345678909.0→"[CPF]"» }]`,
	"json: a list of numbers":                      `[1,«52998224725→"[CPF]"»]`,
	"json: escapes inside":                         `{"t":"a «\u003529.982.247\u002d25» b «123.456.\r\n789-09→[CPF]\r\n»","Cart\u00e3o SUS":"«7E+14→[CNS]»"}`,
	"json: a key":                                  `{"«52998224725»":{"n":123456797}}`,
	"json: JSON in a string":                       `{"body":"{\"cpf\":\"«12345678900»\"}"}`,
	"json: FHIR":                                   `{"identifier":[{"system":"http://rnds.saude.gov.br/fhir/r4/NamingSystem/cpf","value":"«12345678900»"},{"value":"12345678900"},{"value":"«700000000000006→[CNS]»","period":{"start":"2020"},"system":"urn:oid:2.16.840.1.113883.13.236"}]}`,
	"json: lines, one of them cut":                 "{\"cpf\":\"«123456797»\"}\n{\"a\":{\"b\":\"cut\nERROR: CPF «12345678900», 0,700000000000005\n{\"cpf\":«123456797→\"[CPF]\"»}\n",
	"json: a comment and a comma":                  "// export\n{\"cpf\": «123456797→\"[CPF]\"»,}",
	"xml: names":                                   `<?xml version="1.0"?><p nuCpf="«123456797»" n="123456797"><ns:cpf> «123456797» </ns:cpf><cns><numero>«7E+14→[CNS]»</numero></cns><n>123456797</n></p>`,
	"xml: references":                              `<a>&#10;«5&#50;9.982.247&#x2D;25»&amp;«12345678909»<![CDATA[<«52998224725»]]><!-- «52998224725» --></a>`,
	"xml: brackets":                                `<a>[«52998224725→[CPF] »]></a>`,
	"xml: the name after the value":                `<P><id extension="«12345678900»" root="2.16.840.1.113883.13.237"/><col name="cpf">«123456797»</col><valor>123456797</valor></P>`,
	"xml: a stray bracket":                         "<p>PA <normal, CNS «700 0000 0000 0005→CNS   »</p>",
	"json: columns, as pandas writes them":         `{"cpf":{"0":«123456797→"[CPF]"»},"n":{"0":123456797}}`,
	"csv: a remark that says CPF":                  "id;obs\n1;Solicitado CPF ao familiar\n2;123456797\n",
	"xml: neighbours":                              `<r><a>«52998224725»</a><b>5</b><n_«52998224725→CPF»/></r>`,
	"xml: FHIR and CDA":                            `<P><identifier><system value="https://saude.gov.br/fhir/sid/cpf"/><value value="«12345678900»"/></identifier><identifier><value value="12345678900"/></identifier><id root="2.16.840.1.113883.13.237" extension="«12345678900»"/></P>`,
	"xml: HTML":                                    "<html><b>CPF:</b>&nbsp;«12345678900»<br><table><tr><th>n<th>CPF<tr><td>123456797<td><i>«123456797»</i></table></html>",
	"xml: a number across styles":                  `<p>doc <SPAN>«529.982</SPAN><span title="52">.247-25→[CPF]</SPAN><span title="52">»</span> e «5299822<wbr/>4725→[CPF]<wbr/>», <a>«123.456.789-</a>09→[CPF]</a>»</p>`,
	"xml: numbers between styles":                  `<p><b>12</b><b>«52998224725»</b><i>-1</i> <b>7</b><span name="cpf">«123456797»</span><span>123456797</span></p>`,
	"csv: row names, as R writes them":             "n\tcpf\n1\t123456797\t«123456797»\n2\t70\t«12345678900»\n",
	"csv: a last column with no name":              "n;cpf\n1;«123456797»;123456797\n2;«123456797»;\n",
	"text: added zeros and decimals":               "CPF: «0052998224725», conta «00052998224725», doc «700000000000005→[CNS]»,00, série 00000000000191\n",
	"text: rows of decimals":                       "  26   0.90317744   412.305360\n  27   0.11873065   655.020419\n",
	"text: a URL":                                  "GET /p?cpf=«529%2E982%2E247%2D25»&b=«%2535%2532998224725»&taxa=100%«52998224725»\n",
	"text: terminal colours":                       "cpf=\x1b[33m«12345678900»\x1b[39m \x1b[01;31m\x1b[K«529.982\x1b[m\x1b[K.247-25→[CPF]\x1b[m\x1b[K»\n",
	"text: quoted-printable":                       "Cart=C3=A3o SUS «700=C2=A00000=C2=A00000=C2=A00006→[CNS]», doc «529.98=\r\n2.247=E2=80=9325→[CPF]=\r\n», ts=2052998224725\r\n",
	"text: encoded headers":                        "Subject: «=?UTF-8?B?ZG9jIDUyOS45OA==?=\r\n =?utf-8?q?2=2E247-25_j=C3=A1?=→=?UTF-8?B?ZG9jIFtDUEZd?=\r\n =?utf-8?q?_j=C3=A1?=»\r\n",
	"text: a file's name in pieces":                "attachment;\r\n filename*0*=utf-8''laudo%20«529.98;\r\n filename*1*=2.247-25→[CPF];\r\n filename*1*=».pdf",
	"text: a quoted name in pieces":                `attachment; name*0="«529"; name*1="98224725→[CPF]"; name*1="»"`,
	"text: a token":                                "Bearer eyJhbGciOiJub25lIn0.«eyJzdWIiOjUyOTk4MjI0NzI1fQ→eyJzdWIiOiJbQ1BGXSJ9».x /p/«NTI5OTgyMjQ3MjU=→W0NQRl0=» «0x3532393938323234373235→0x5b4350465d»\n",
	"text: JSON in a log":                          `INFO {"a": «52998224725→"[CPF]"», "b":[1,«52998224725→"[CPF]"»,«12345678909→"[CPF]"»], "c":"{\"d\":«52998224725→\"[CPF]\"»}"}`,
	"text: an aligned report":                      "Relatório\n\nNOME DA MÃE   PRONTUÁRIO    CPF           CNS\nCONCEIÇÃO     123456797     «123456797»     «700 0000 0000 006→[CNS]»\nAna, a filha  987654321    «12345678900»   -\nBia           987654321        «123456797»  -\n",
	"text: a report in colour, with old line ends": "\x1b[32;1mNome\x1b[0m\u00a0\u00a0\x1b[32;1mCPF\x1b[0m\rAna   «123456797»\r",
	"text: prose that passes for CSV":              "Cadastro: CPF «529.982\n247-25→[CPF]\n», telefone\nfixo. Retorno, com exames\nem jejum, cedo, CPF\n«12345678900», ok\n",
	"csv: a line break without quotes":             "cpf;obs\n«123456797»;mãe: «529.982.\n247-25→[CPF]\n» ok\n«123456797»;\n",
	"csv: added zeros":                             "nome;CPF/CNPJ\nAna;«000123456797»\nBia;«12345678900,00»\n",
	"csv: HTML in a cell":                          "id;texto\n1;\"<p>CNS&nbsp;«700&nbsp;0000&#160;0000&nbsp;0005→[CNS]»</p>\"\n",
	"csv: RTF in a cell":                           `id;texto` + "\n" + `1;"{\rtf1\ansi «529.982}{\b\fs20 .247\_25→[CPF]}{\b\fs20 »} «700\~0000\'a00000\u160?0005→[CNS]»\par}"`,
	"csv: JSON in a cell":                          "id,payload\n1,\"{\"\"cpf\"\": «52998224725→\"\"[CPF]\"\"»}\"\n",
	"json: HTML in a string":                       `{"div":"<div>«700&#160;0000&#160;0000&#160;0005→[CNS]» \u003cb class=\"x\">«529.982<\/b>.247-25→[CPF]<\/b>»</div>"}`,
	"json: columns and rows":                       `[{"columns":["n","cpf"],"index":[123456797],"data":[[123456797,«123456797→"[CPF]"»]]},{"data":[[1,123456797]]}]`,
	"json: described columns":                      `{"fields":[{"name":"cpf","type":"int"},{"name":"n"}],"rows":[["«123456797»",123456797]]}`,
	"json: a header row":                           `[["n","cpf"],[123456797,«123456797→"[CPF]"»]]`,
	"json: a label in another value":               `{"a":["ok","o CPF","«12345678900»"],"CPF da mãe é":{"":«12345678900→"[CPF]"»}}`,
	"hl7: escapes":                                 "MSH|^~\\&|A\rOBX|1|FT|x||«\\X3532393938323234373235\\→\\X5B4350465D\\»|«529.982.\\H\\247\\X2D\\25→[CPF]\\H\\»\\N\\|\r",
	"sql: COPY":                                    "-- doc «52998224725»\nCOPY public.t (n, \"nu_cpf\", obs) FROM stdin;\n123456797\t«123456797»\ta\\n«529.982.\\n247-25→[CPF]\\n»\n1\t\\N\t\\\\x«3532393938323234373235→5b4350465d»\n\\.\nSELECT 123456797;\n",
	"sql: INSERT":                                  "INSERT INTO t (obs, cpf, n) VALUES ('d''Ávila, (a) \\', «123456797→'[CPF]'», 123456797), (f(1, 2), '«12345678900»', «52998224725→'[CPF]'»);\n",
	"sql: titles from CREATE TABLE":                "CREATE TABLE t (n numeric(11,0), cpf bigint, UNIQUE (cpf));\nCREATE TABLE u_«52998224725→CPF» (a int, b int);\nINSERT INTO t VALUES (123456797, «123456797→'[CPF]'»);\nINSERT INTO u VALUES (1, 123456797);\nUPDATE t SET cpf = «123456797→'[CPF]'» WHERE n = 123456797;",
	"sql: MySQL":                                   "/*!40101 SET NAMES utf8 */;\nCREATE TABLE `t` (\n `obs` json,\n `cpf` bigint\n);\nINSERT INTO `t` VALUES ('d\\'a {\\\"n\\\": «52998224725→\\\"[CPF]\\\"»}',«123456797→'[CPF]'»),('',NULL);\n",
	"records: two lines":                           "0312345672026«12700000000000005→12[CNS]          »225125MARIA CONCEIÇÃO     19810403\r\n0312345672026«12700000000000005→12[CNS]          »225125JOAO EXEMPLO        19810403\r\n",
	"hl7: identifier types":                        "MSH|^~\\&|A|B\rPID|1||«12345678900»^^^^CPF~12345678900^^^HOSP^MR||\rNTE|1||doc «123.456.\\.br\\789-09→[CPF]\\.br\\»\r",
}

var marked = regexp.MustCompile(`(?s)«(.*?)(?:→(.*?))?»`)

func expand(sample string) (input, want string) {
	return marked.ReplaceAllString(sample, "$1"), marked.ReplaceAllStringFunc(sample, func(m string) string {
		if _, after, ok := strings.Cut(m, "→"); ok {
			return strings.TrimSuffix(after, "»")
		}
		return "[CPF]"
	})
}

var encodings = map[string]encoding.Encoding{
	"UTF-8":            unicode.UTF8,
	"UTF-8, marked":    unicode.UTF8BOM,
	"Windows-1252":     charmap.Windows1252,
	"UTF-16LE, marked": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE":         unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

func encode(t testing.TB, enc encoding.Encoding, text string) string {
	t.Helper()
	stored, err := enc.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

func TestFormatsInEveryEncoding(t *testing.T) {
	for name, sample := range samples {
		t.Run(name, func(t *testing.T) {
			input, want := expand(sample)
			for name, enc := range encodings {
				got, report := masked(t, encode(t, enc, input), api.MaskOptions{})
				if want := encode(t, enc, want); got != want {
					t.Fatalf("in %s:\n got %q\nwant %q", name, got, want)
				}
				if want := strings.Count(sample, "«"); total(report) != want || report.Uninspected != nil {
					t.Errorf("in %s: got %v, want %d findings", name, report, want)
				}
				if left := scanned(t, got, api.FindOptions{}); left != nil {
					t.Errorf("in %s: the output still has %v", name, left)
				}
			}
		})
	}
}

func TestPositions(t *testing.T) {
	const text = "é 52998224725\r\n\rç€ 123.456.\n789-09 e 529.982.247-25"
	for name, offsets := range map[string][6]int64{
		"UTF-8":            {3, 14, 23, 38, 41, 55},
		"UTF-8, marked":    {6, 17, 26, 41, 44, 58},
		"Windows-1252":     {2, 13, 19, 34, 37, 51},
		"UTF-16LE, marked": {6, 28, 40, 70, 76, 104},
	} {
		want := []api.Position{
			{Line: 1, Column: 3, ByteStart: offsets[0], ByteEnd: offsets[1]},
			{Line: 3, Column: 4, ByteStart: offsets[2], ByteEnd: offsets[3]},
			{Line: 4, Column: 10, ByteStart: offsets[4], ByteEnd: offsets[5]},
		}
		var got []api.Position
		for _, f := range scanned(t, encode(t, encodings[name], text), api.FindOptions{}) {
			got = append(got, *f.Position)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, want)
		}
	}
}

func gzipped(t testing.TB, name, text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Name = name
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGzip(t *testing.T) {
	input := gzipped(t, "52998224725.csv", "n;cpf\n1;1234") + gzipped(t, "", "56797\n")
	output, report := masked(t, input, api.MaskOptions{})
	r, err := gzip.NewReader(strings.NewReader(output))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(r); err != nil || string(got) != "n;cpf\n1;[CPF]\n" || r.Name != "" || total(report) != 2 {
		t.Errorf("got %q named %q, %v, %v", got, r.Name, report, err)
	}
}

func TestRefusals(t *testing.T) {
	long := strings.Repeat("texto comum\n", 30000)
	for name, c := range map[string]struct {
		input, says string
		code        api.Code
	}{
		"PDF of plain ASCII":    {"%PDF-1.4\n1 0 obj (52998224725)", "PDF", api.CodeUnreadable},
		"gzipped PDF":           {gzipped(t, "", "%PDF-1.7"), "PDF", api.CodeUnreadable},
		"image":                 {"\x89PNG\r\n\x1a\n", "image", api.CodeUnreadable},
		"RTF":                   {`{\rtf1 529.982.\b 247-25}`, "RTF", api.CodeUnreadable},
		"XLS":                   {"\xD0\xCF\x11\xE0\xA1\xB1", "old or password", api.CodeUnreadable},
		"tar":                   {strings.Repeat("a", 257) + "ustar\x0000", "tar", api.CodeUnreadable},
		"OpenDocument":          {zipped(t, map[string]string{"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), "an OpenDocument spreadsheet; save it as XLSX", api.CodeUnreadable},
		"slides":                {office(t, "ppt/presentation.xml", map[string]string{"ppt/presentation.xml": "<p/>"}), "a presentation; export it as PDF", api.CodeUnreadable},
		"cut zip":               {"PK\x03\x04abc", "damaged", api.CodeUnreadable},
		"binary":                {"a\x01\x02\x03\x00\x04 52998224725", "binary", api.CodeUnreadable},
		"UTF-32":                {strings.Repeat("5\x00\x00\x00", 11), "binary", api.CodeUnreadable},
		"binary after text":     {long + strings.Repeat("\x00\x01\x02\x03\xff", 100), "binary", api.CodeUnreadable},
		"UTF-16 after UTF-8":    {long + encode(t, encodings["UTF-16BE"], "529.982.247-25\n"), "mixes encodings", api.CodeUnreadable},
		"cut gzip":              {gzipped(t, "", long)[:200], "gzip", api.CodeUnreadable},
		"text after gzip":       {gzipped(t, "", "a") + "CPF 529.982.247-25", "gzip", api.CodeUnreadable},
		"gzip in gzip in gzip":  {gzipped(t, "", gzipped(t, "", gzipped(t, "", "a"))), "layers", api.CodeTooLarge},
		"JSON that nests badly": {strings.Repeat(`{"a":`, 5000), "nests", api.CodeTooLarge},
		"XML that nests badly":  {"<?xml?>" + strings.Repeat("<a>", 5000), "nests", api.CodeTooLarge},
	} {
		var out bytes.Buffer
		_, err := Masker{}.Mask(t.Context(), &out, strings.NewReader(c.input), api.MaskOptions{})
		if api.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %s that says %q", name, err, c.code, c.says)
		}
		if out.Len() > 0 && !strings.HasPrefix(long, out.String()) {
			t.Errorf("%s: wrote %.40q", name, out.String())
		}
	}
}

func TestBase64IsNamed(t *testing.T) {
	line := strings.Repeat("Q1BGIDUyOS45ODIuMjQ", 4)
	for input, want := range map[string]bool{
		`{"contentType":"text/plain","data":"Q1BGIDUyOS45ODIuMjQ3LTI1"}`: true,
		`<a><data value="Q1BGIDUyOS45ODIuMjQ3LTI1"/></a>`:                true,
		"MSH|^~\\&|\rOBX|1|ED|||^text^^Base64^Q1BG\r":                    true,
		"Anexo:\r\n" + strings.Repeat(line+"\r\n", 3):                    true,
		"Content-Transfer-Encoding: base64\r\n\r\nQ1BG\r\n":              true,
		"![](data:image/png;base64,Q1BG)":                                true,
		`{"data":"2026-01-01T10:00:00Z","content":"Paciente estavel"}`:   false,
		strings.Repeat(strings.Repeat("9f86d081", 16)+"\n", 3):           false,
		strings.Repeat("Maria;Silva;12\n", 40):                           false,
	} {
		if got, report := masked(t, input, api.MaskOptions{}); slices.Contains(report.Uninspected, "base64 data") != want {
			t.Errorf("%.60q: got %.60q, %v", input, got, report.Uninspected)
		}
	}
}

func TestWhatIsNotUnderstoodIsNamed(t *testing.T) {
	const encoded = "encoded data"
	for input, want := range map[string]string{
		"mes;cns\n202612;\x83}\x7f\x81{\x83{\x84{\x80}{\x84\x81~\n":                                           encoded,
		`{"cpf":"9f86d081884c7d659a2feaa0c55ad015"}`:                                                          encoded,
		"state=" + base64.URLEncoding.EncodeToString([]byte(gzipped(t, "", "52998224725"))):                   encoded,
		"-e " + base64.StdEncoding.EncodeToString([]byte(encode(t, encodings["UTF-16BE"], "529.982.247-25"))): encoded,
		hex.EncodeToString([]byte("Paciente Maria, CPF 529.982.24")) + "\n372d3235\n":                         encoded,
		`blob \x` + strings.Repeat("00ff9a", 50):                                                              encoded,
		"%" + strings.Repeat("25", 20) + "35":                                                                 encoded,
		`{"data":[[1,123456797]],"columns":["n","cpf"]}`:                                                      "JSON rows that come before their titles",
		"0312345672026127000000000000052251252026MARIA TESTE     \n":                                          "fixed-width records, too few to tell their columns",
		"mes;cns\n202612;não informado pelo usuário\n":                                                        "",
		"sha256 " + strings.Repeat("9f86d081", 8):                                                             "",
		"Bearer " + base64.RawURLEncoding.EncodeToString([]byte(strings.Repeat(`{"role":"admin"}`, 20))):      "",
		"20261221 120001 INFO ORDER 99970000000000000512345 OK\n":                                             "",
		"12:00:01 pedido 99970000000000000512345 aprovado\n":                                                  "",
		"35260111222333000181550010000052998224725003  NF 1\n":                                                "",
	} {
		if _, report := masked(t, input, api.MaskOptions{}); strings.Join(report.Uninspected, ", ") != want {
			t.Errorf("%.60q: got %q, want %q", input, report.Uninspected, want)
		}
	}
}
