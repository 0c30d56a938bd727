package masking

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/mail"
	"slices"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

var personal = api.FindOptions{Kinds: []api.Kind{api.KindPersonal}}

func places(findings []api.Finding) (list []string) {
	for _, f := range findings {
		if f.Position != nil {
			f.Part += fmt.Sprint(":", f.Line)
		}
		list = append(list, f.Part)
	}
	return list
}

func TestZip(t *testing.T) {
	input := zipped(t, map[string]string{
		"52998224725/529.982.247-25.txt": "a\nCPF 529.982.247-25",
		"52998224725/52998224725.txt":    "b",
		"a.csv.gz":                       gzipped(t, "", "cpf\n123456797\n"),
		"b.xlsx":                         register(t).String(),
		"foto 52998224725.png":           "\x89PNG",
		"in.zip":                         zipped(t, map[string]string{"c.txt": "700000000000005", "d.rtf": `{\rtf1 52998224725}`}),
		"rela\x87\xC6o.txt":              "",
		"vazia/":                         "",
	})
	output, report := masked(t, input, api.MaskOptions{})
	members := unzipped(output)
	if got, want := slices.Sorted(maps.Keys(members)), []string{"[CPF]/[CPF].txt", "[CPF]/[CPF]~2.txt", "a.csv.gz", "b.xlsx", "in.zip", "relação.txt", "vazia/"}; !slices.Equal(got, want) {
		t.Errorf("got members %q, want %q", got, want)
	}
	if inner := unzipped(members["in.zip"]); members["[CPF]/[CPF].txt"] != "a\nCPF [CPF]" || !maps.Equal(inner, map[string]string{"c.txt": "[CNS]"}) {
		t.Errorf("got %q and %q", members["[CPF]/[CPF].txt"], inner)
	}
	if want := []string{"foto [CPF].png: cannot read an image; leave it out, or export it as text", "in.zip:d.rtf: cannot read an RTF document; save it as DOCX"}; !slices.Equal(report.LeftOut, want) || len(report.Uninspected) != 1 {
		t.Errorf("left out %q, and did not inspect %q", report.LeftOut, report.Uninspected)
	}
	if _, again := masked(t, output, api.MaskOptions{}); total(again) > 0 || again.Uninspected != nil {
		t.Errorf("the output is not clean: %+v", again)
	}
	found := places(scanned(t, input, api.FindOptions{}))
	for _, want := range []string{"[CPF]:name", "52998224725/529.982.247-25.txt:2", "a.csv.gz:2", "b.xlsx:Sheet1!B4", "in.zip:c.txt:1"} {
		if !slices.Contains(found, want) || len(found) != total(report) {
			t.Errorf("%s is not among the %d of %q", want, total(report), found)
		}
	}
}

func TestZipMembersGetTheRules(t *testing.T) {
	input := zipped(t, map[string]string{"a.csv": "nome;n\nAna;1\n", "b.csv": "cid;n\nJ45;1\n", "c.csv": "paciente;n\nAna;1\n", "d.txt": "Uma nota."})
	for rules, want := range map[string]map[string]string{
		"nome=blank":     {"a.csv": "nome;n\n;1\n", "b.csv": "cid;n\nJ45;1\n", "d.txt": "Uma nota."},
		"*=blank|n=keep": {"a.csv": "nome;n\n;1\n", "b.csv": "cid;n\n;1\n", "c.csv": "paciente;n\n;1\n"},
	} {
		if output, report := masked(t, input, api.MaskOptions{FindOptions: ruled(rules)}); !maps.Equal(unzipped(output), want) || len(report.LeftOut) != 1 {
			t.Errorf("%s: got %q without %q", rules, unzipped(output), report.LeftOut)
		}
	}
}

func TestZipLimits(t *testing.T) {
	declaring := func(header zip.FileHeader) string {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		must(must(w.CreateRaw(&header)).Write([]byte("52998224725")))
		check(t, w.Close())
		return out.String()
	}
	deep := "52998224725"
	for range 4 {
		deep = zipped(t, map[string]string{"a": deep})
	}
	for says, input := range map[string]string{
		"nested in over 3": deep,
		"password":         declaring(zip.FileHeader{Name: "a", Flags: 1, CompressedSize64: 11, UncompressedSize64: 11}),
		"rare method":      declaring(zip.FileHeader{Name: "a", Method: 12, CompressedSize64: 11, UncompressedSize64: 11}),
		"damaged":          declaring(zip.FileHeader{Name: "a", CRC32: 1, CompressedSize64: 11, UncompressedSize64: 11}),
	} {
		if output, report := masked(t, input, api.MaskOptions{}); len(report.LeftOut) != 1 || !strings.Contains(report.LeftOut[0], says) || leak.MatchString(output) {
			t.Errorf("left out %q, want one that says %q", report.LeftOut, says)
		}
	}
	large := declaring(zip.FileHeader{Name: "a", CompressedSize64: 11, UncompressedSize64: 300 << 20})
	if _, err := Count(t.Context(), strings.NewReader(zipped(t, map[string]string{"a": large, "b": large})), api.FindOptions{}); api.CodeOf(err) != api.CodeTooLarge {
		t.Errorf("members that are too large together: got %v", err)
	}
	hidden := strings.Replace(zipped(t, map[string]string{"a": "1"}), "PK", "PK\x03\x04"+strings.Repeat(" 52998224725", 100)+"PK", 1)
	if report := must(Count(t.Context(), strings.NewReader(hidden), api.FindOptions{})); report.Uninspected == nil {
		t.Error("data outside the members was called clean")
	}
}

func mailWith(parts ...string) string {
	const header = "From: a@example.com\r\nSubject: CPF 529.982.247-25\r\nContent-Type: multipart/mixed;\r\n boundary=\"b\"\r\n\r\n"
	return header + "--b\r\n" + strings.Join(parts, "\r\n--b\r\n") + "\r\n--b--\r\n"
}

func inBase64(file string) string {
	lines := slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(file)), 76))
	return "content-transfer-encoding: BASE64\r\n\r\n" + string(bytes.Join(lines, []byte("\r\n")))
}

// attachments reads a mail as a mail program would.
func attachments(file string) (parts []string) {
	message := must(mail.ReadMessage(strings.NewReader(file)))
	_, params, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	r := multipart.NewReader(message.Body, params["boundary"])
	for part, err := r.NextPart(); err == nil; part, err = r.NextPart() {
		var content io.Reader = part
		if part.Header.Get("Content-Transfer-Encoding") != "" {
			content = base64.NewDecoder(base64.StdEncoding, part)
		}
		parts = append(parts, string(must(io.ReadAll(content))))
	}
	return parts
}

func TestMailAttachments(t *testing.T) {
	picture, rows := "\x89PNG"+strings.Repeat("\x00\x01\xFEz", 99), 40_000
	input := mailWith(
		"\r\nsegue 700000000000005",
		inBase64("nome;cpf\n"+strings.Repeat("Xyzzy;123456797\n", rows)),
		inBase64(register(t).String()),
		"Content-Disposition: attachment\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\nm=C3=A3e;cpf\r\nPlugh;1234=\r\n56797\r\n",
		inBase64(picture),
	)
	output, report := masked(t, input, api.MaskOptions{FindOptions: personal})
	got := attachments(output)
	want := []string{"segue [CNS]", "nome;cpf\n" + strings.Repeat("[NAME];[CPF]\n", rows), got[2], "mãe;cpf\r\n[NAME];[CPF]\r\n", picture}
	if !slices.Equal(got, want) || leak.MatchString(unzipped(got[2])["xl/sharedStrings.xml"]+output[:100]) {
		t.Errorf("got %.60q", got)
	}
	if want := []string{"attachment 4 (cannot read an image)"}; !slices.Equal(report.Uninspected, want) {
		t.Errorf("did not inspect %q, want %q", report.Uninspected, want)
	}
	if found := places(scanned(t, input, api.FindOptions{})); !slices.Equal(found[:3], []string{":2", ":8", "attachment 1:2"}) {
		t.Errorf("found %q first", found[:3])
	}
	clean := "From a Mon\n" + strings.ReplaceAll(strings.Replace(mailWith(inBase64(strings.Repeat("nada\n", 99))), "529.982.247-25", "", 1), "\r", "")
	if output, report := masked(t, clean+"\n"+clean, api.MaskOptions{}); output != clean+"\n"+clean || report.Uninspected != nil {
		t.Errorf("a clean mailbox became %q, with %q", output, report.Uninspected)
	}
}

func TestAnAttachmentKeepsItsEncodedName(t *testing.T) {
	for name, want := range map[string]string{
		"filename*=utf-8''52998224725.txt":                                        "[CPF].txt",
		"filename*0*=utf-8''m%C3%A3e%20529.98;\r\n filename*1*=2.247-25%20ok.txt": "mãe [CPF] ok.txt",
	} {
		output, _ := masked(t, mailWith("Content-Disposition: attachment; "+name+"\r\n\r\nnada"), api.MaskOptions{})
		_, header, _ := strings.Cut(output, "Content-Disposition: ")
		header, _, _ = strings.Cut(header, "\r\n\r\n")
		if _, got, err := mime.ParseMediaType(header); got["filename"] != want {
			t.Errorf("%q gives %q, %v; want %q", header, got, err, want)
		}
	}
}

// dbfOf builds a table. A field is "NAME TYPE WIDTH", and a record starts with its mark.
func dbfOf(codePage byte, fields []string, records ...string) string {
	header, width := make([]byte, 32), 1
	for _, f := range fields {
		var name, kind string
		descriptor := make([]byte, 32)
		must(fmt.Sscan(f, &name, &kind, &descriptor[16]))
		copy(descriptor, name)
		descriptor[11], width = kind[0], width+int(descriptor[16])
		header = append(header, descriptor...)
	}
	copy(header, "\x03\x7E\x0C\x15")
	header[29] = codePage
	binary.LittleEndian.PutUint32(header[4:], uint32(len(records)))
	binary.LittleEndian.PutUint16(header[8:], uint16(len(header)+1))
	binary.LittleEndian.PutUint16(header[10:], uint16(width))
	return string(header) + "\r" + strings.ReplaceAll(strings.Join(records, ""), "|", "") + "\x1A"
}

var notificationFields = []string{"NM_PACIENT C 10", "DT_NASC D 8", "NU_CPF N 11", "NU_CEP C 8", "DS_OBS C 20"}

func notifications() string {
	return dbfOf(0x02, notificationFields,
		" |XYZZY     |19800229|52998224725|50000000|m\xC6e 529.982.247-25  ",
		"*|PLUGH     |        |  123456797|        |ok                  ")
}

func TestDBF(t *testing.T) {
	asText := slices.Concat(notificationFields[:2], []string{"NU_CPF C 11"}, notificationFields[3:])
	for _, c := range []struct {
		opts api.MaskOptions
		want string
	}{
		{api.MaskOptions{FindOptions: personal}, dbfOf(0x02, notificationFields,
			" |[NAME]    |        |           |********|m\xC6e [CPF]           ",
			"*|[NAME]    |        |           |        |ok                  ")},
		{api.MaskOptions{Style: api.StylePseudonym}, dbfOf(0x02, asText,
			" |XYZZY     |19800229|lohryggyfxd|50000000|m\xC6e lohryggyfxdyar  ",
			"*|PLUGH     |        |eeyczcrthuy|        |ok                  ")},
		{api.MaskOptions{Style: api.StyleSurrogate}, dbfOf(0x02, notificationFields,
			" |XYZZY     |19800229|55023601560|50000000|m\xC6e 550.236.015-60  ",
			"*|PLUGH     |        |  540805173|        |ok                  ")},
		{api.MaskOptions{FindOptions: ruled("*=blank|dt_nasc=year|nu_cpf=pseudonym")}, dbfOf(0x02, asText,
			" |          |19800101|lohryggyfxd|        |                    ",
			"*|          |        |eeyczcrthuy|        |                    ")},
	} {
		var out strings.Builder
		must(keyed(t).Mask(t.Context(), &out, strings.NewReader(notifications()), c.opts))
		if out.String() != c.want {
			t.Errorf("%+v:\n got %q\nwant %q", c.opts, out.String(), c.want)
		}
		if left := scanned(t, out.String(), c.opts.FindOptions); left != nil && c.opts.Style != api.StyleSurrogate {
			t.Errorf("%+v: the output still has %+v", c.opts, left)
		}
	}
	if got, want := places(scanned(t, notifications(), api.FindOptions{})), []string{"record 1, NU_CPF", "record 1, DS_OBS", "record 2, NU_CPF"}; !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestDBFThatIsNotRead(t *testing.T) {
	whole := notifications()
	rows := strings.Index(whole, "\r") + 1
	for says, input := range map[string]string{"cut short": whole[:len(whole)-9], "DBC": whole[:rows] + "\xAA\xBB\xCC\xDD\x00\x06" + whole[rows:]} {
		if _, err := Count(t.Context(), strings.NewReader(input), api.FindOptions{}); api.CodeOf(err) != api.CodeUnreadable || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want one that says %q", err, says)
		}
	}
	for want, input := range map[string]string{"the memo or binary field OBS": dbfOf(0, []string{"A C 1", "OBS M 10"}, " a         1"), "data after the last record": whole + "52998224725"} {
		if report := must(Count(t.Context(), strings.NewReader(input), api.FindOptions{})); !slices.Equal(report.Uninspected, []string{want}) {
			t.Errorf("did not inspect %q, want %q", report.Uninspected, want)
		}
	}
}

func FuzzDBF(f *testing.F) {
	f.Add(notifications()[1:])
	f.Fuzz(func(t *testing.T, input string) {
		input = "\x03" + input
		got := passWith(t, strings.NewReader(input), personal, 4096)
		if got.code == "" && len(got.findings) > 0 && got.findings[0].Position == nil && len(got.output) > len(input) {
			t.Errorf("%d bytes became %d", len(input), len(got.output))
		}
	})
}

func FuzzMail(f *testing.F) {
	f.Add(inBase64("cpf\n123456797\n"))
	f.Add("Content-Type: message/rfc822\r\n\r\nContent-Type: text/csv; name=a\r\n\r\ncpf\r\n123456797")
	f.Fuzz(func(t *testing.T, part string) {
		input := strings.Replace(mailWith(part), "529.982.247-25", "", 1)
		if got := pass(t, strings.NewReader(input), api.FormatAuto, 4096); got.code == "" && got.findings == nil && got.output != input && !strings.Contains(part, "64") {
			t.Errorf("%q became %q", input, got.output)
		}
	})
}
