package roster

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"example.com/sigilo.git/sdk/api"
)

// read returns each row as "line|name|birth|cpf|cns" or "line!reason".
func read(src io.Reader, columns string) (rows []string, err error) {
	for row, err := range Rows(context.Background(), src, columns) {
		if err != nil {
			return rows, err
		}
		p := row.Patient
		if row.Reject == "" {
			rows = append(rows, fmt.Sprintf("%d|%s|%s|%s|%s", row.Line, p.Name, p.BirthDate, p.CPF, p.CNS))
		} else {
			rows = append(rows, fmt.Sprintf("%d!%s", row.Line, row.Reject))
		}
	}
	return rows, nil
}

func expect(t *testing.T, file, columns string, want ...string) {
	t.Helper()
	got, err := read(strings.NewReader(file), columns)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%.200q\n got %.300q, %v\nwant %q", file, got, err, want)
	}
}

func refuse(t *testing.T, file, columns string, want ...string) {
	t.Helper()
	_, err := read(strings.NewReader(file), columns)
	if api.CodeOf(err).ExitCode() != 2 || err == nil {
		t.Errorf("%.200q: got %v, want a refusal", file, err)
		return
	}
	for _, text := range want {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("%.200q: %q does not say %q", file, err, text)
		}
	}
	if strings.Contains(err.Error(), "529") || strings.Contains(err.Error(), "Ana") {
		t.Errorf("%q quotes a cell", err)
	}
}

const rounded = ": a spreadsheet rounded the number and its last digits are lost; export the column as text"

func TestClinicExport(t *testing.T) {
	file, err := os.ReadFile("testdata/citizens.csv")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, string(file), "",
		"7|PACIENTE SINTÉTICA UM|1980-02-29|34771278202|",
		"8|PACIENTE SINTÉTICO DOIS|2019-11-05||775418858096676",
		"9|Paciente Sintética Três|1955-12-01|00123456797|",
		"10|PACIENTE SINTÉTICO QUATRO|1990-06-17|111.222.333-00|",
		"11!cns"+rounded,
		"13|Paciente Sintetica Um|1980-02-29|34771278202|",
		"14|PACIENTE SINTÉTICO SEIS|1972-01-30||",
		"15|PACIENTE SINTÉTICA; SETE||10107136473|",
	)
}

func TestWaysToSave(t *testing.T) {
	const clean = "Nome;CPF;Data de nascimento\nAna Três;529.982.247-25;29/02/1980\nBia;34771278202;05/11/2019\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte(clean))
	w.Close()
	files := []string{clean, "\ufeff" + clean, utf16, zipped.String(), strings.ToLower(clean[:27]) + clean[27:],
		strings.TrimSpace(clean), clean + ";;\n \n\x1a", clean + clean[:28]}
	for _, pair := range [][2]string{
		{";", ","}, {";", "\t"}, {";", "|"}, {";", " ; "}, {"\n", "\r\n"}, {"\n", "\r"}, {"\n", ";\n"},
		{"ê", "\xea"}, {"Bia", `"Bia"`}, {"Bia", ` "Bia" `}, {"Bia", "Bia\x00\u00a0"}, {"34771278202", `="34771278202"`},
		{"34771278202", "34771278202.0"}, {"34771278202", "3,4771278202E+10"},
	} {
		files = append(files, strings.ReplaceAll(clean, pair[0], pair[1]))
	}
	for _, file := range files {
		want := []string{"2|Ana Três|1980-02-29|52998224725|", "3|Bia|2019-11-05|34771278202|"}
		expect(t, file, "", want...)
		if got, err := read(iotest.OneByteReader(strings.NewReader(file)), ""); !slices.Equal(got, want) {
			t.Errorf("%q, byte by byte: %q, %v", file, got, err)
		}
	}
}

func TestIdentifierCells(t *testing.T) {
	for cells, want := range map[string]string{
		"123456797;;":                      "|Ana||00123456797|",
		"123456798;;":                      "|Ana||123456798|", // no zeros make it valid
		"N/A;700 0000 0000 0005;-":         "|Ana|||700000000000005",
		"000.000.000-00;não informado;?":   "|Ana|||",
		"529.982.247-25;;52998224725":      "|Ana||52998224725|",
		"529.982.247-25;;700000000000005":  "|Ana||52998224725|700000000000005",
		"529.982.247-25;;347.712.782-02":   "!cpf: two columns give different numbers; correct one",
		";700107000000000;":                "!cns" + rounded, // its check digit holds
		"52,998,224,725;;":                 "|Ana||52998224725|",
		"5,29982E+10;;":                    "!cpf" + rounded,
		"1.234567890E+10;;":                "!cpf" + rounded,
		"1.114447773E+10;700000000000005;": "!cpf" + rounded,
	} {
		expect(t, "Nome;CPF;CNS;CPF/CNS\nAna;"+cells+"\n", "", "2"+want)
	}
}

func TestABadRowStopsNoOther(t *testing.T) {
	const header, last = "Nome,CPF,Obs\n", "Caio,10107136473,\n"
	const bia, caio = "3|Bia||34771278202|", "4|Caio||10107136473|"
	for first, want := range map[string]string{
		`"Ana,52998224725,`:                "2!" + rejectQuote,
		`Ana,52998224725,"never closed`:    "2!" + rejectQuote,
		`"Ana,52998224725,"x"`:             "2!" + rejectQuote,
		`Ana "Nina" Sá,52998224725,5"`:     `2|Ana "Nina" Sá||52998224725|`,
		`"Nina" Sá,52998224725,`:           `2|"Nina" Sá||52998224725|`,
		`"Sá, ""Nina""",52998224725,`:      `2|Sá, "Nina"||52998224725|`,
		`Sá, Ana,52998224725,x`:            "2!" + rejectWide,
		`#REF!,52998224725,`:               "2!" + rejectFormula,
		strings.Repeat("x", 3*maxRowBytes): "2!" + rejectLong,
	} {
		expect(t, header+first+"\nBia,34771278202,\n"+last, "", want, bia, caio)
		expect(t, header+first+"\nBia,34771278202,\"a, b\"\n"+last, "", want, bia, caio)
	}
	// Two stray quotes make well-formed CSV, with a patient inside a cell.
	expect(t, header+"Ana,52998224725,\"x\nBia,34771278202,y\"\n"+last, "", "2!"+rejectQuote, bia, caio)
	expect(t, header+"Ana,52998224725,\"x\\\"\",\ny\"\t\n"+last, "", "2|Ana||52998224725|", "4|Caio||10107136473|")
	expect(t, header+"Ana,52998224725,\"x, y, z\n\na, b, c\"\n"+last, "", "2|Ana||52998224725|", "5|Caio||10107136473|")
}

func TestABrokenStreamGivesNoPartOfARow(t *testing.T) {
	const row = "52998224725;Ana Maria\n"
	text := "CPF;Nome\n" + strings.Repeat(row, 10_000) + row[:15]
	rows, err := read(io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF)), "")
	if len(rows) != 10_000 || api.CodeOf(err) != api.CodeUnreadable || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%d rows, %v", len(rows), err)
	}
}

func TestStoppingEarly(t *testing.T) {
	src := strings.NewReader("Nome;CPF\n" + strings.Repeat("Ana;52998224725\n", 100_000))
	for range Rows(t.Context(), src, "") {
		break
	}
	if src.Len() < int(src.Size())/2 {
		t.Errorf("only %d bytes were left unread", src.Len())
	}
}

func TestLongRowsAreNotHeldForAWholeWindow(t *testing.T) {
	src := strings.NewReader("nome;cpf;obs\n" + strings.Repeat("Fulano;529.982.247-25;"+strings.Repeat("x", 100_000)+"\n", 100))
	for _, err := range Rows(t.Context(), src, "") {
		if read := src.Size() - int64(src.Len()); err != nil || read > 2*windowBytes {
			t.Errorf("the first row came after %d bytes: %v", read, err)
		}
		return
	}
	t.Error("no row came")
}

func FuzzRows(f *testing.F) {
	clinic, _ := os.ReadFile("testdata/citizens.csv")
	f.Add(clinic, "")
	f.Add([]byte("P,D,N\n\"Ana\nSá\",529.982.247-25,5 de maio de 1980\n\"Bia,7E+14,29280\r"), "name=P,cpf=#2,birth_date=n")
	f.Add([]byte("nome\tcpf 1\tCPF 2\tdtnasc\nAna\t52998224725\t\t1980-02-29T00:00:00Z"), "cns=,sheet=1")
	f.Fuzz(func(t *testing.T, file []byte, columns string) {
		last := 0
		for row, err := range Rows(t.Context(), bytes.NewReader(file), columns) {
			if err != nil {
				if api.CodeOf(err) == "" || holdsIdentifier(err.Error()) {
					t.Fatalf("error %q", err)
				}
				return
			}
			if n := len(row.Patient.BirthDate); row.Line <= last || holdsIdentifier(row.Reject) || n != 0 && n != 10 {
				t.Fatalf("after line %d: %+v", last, row)
			}
			last = row.Line
		}
	})
}

func TestWhatOtherSystemsExport(t *testing.T) {
	expect(t, "Nome;CPF\nDavi;00052998224725\n", "", "2|Davi||52998224725|")
	expect(t, "Nome;CPF\r\nJOS\xC9\xA0SILVA;52998224725\r\n", "", "2|JOSÉ\u00a0SILVA||52998224725|")
	refuse(t, "<html><table><tr><th>Nome</th><th>CPF</th></tr></table></html>", "", "HTML")
}

func TestOurOwnExportIsReadAsWritten(t *testing.T) {
	const header, id = "\ufeffid,name,birth_date,cpf,cns\n", "pat_attswfwetgrngv,"
	expect(t, header+
		id+"'=Ana;' @Lima,1900-01-01,529.982.247-25,\n"+
		id+"Na,,,700 0000 0000 0005 | 100 0000 0000 0007\n"+
		id+"#Ana,,,700 0000 0000 0005\n"+
		id+"Ana,01/01/1900,52998224725,\n", "", // as a spreadsheet saves it again
		"2|=Ana; @Lima|1900-01-01|52998224725|", "3|Na|||700000000000005", "4|#Ana|||700000000000005", "5|Ana||52998224725|")
	expect(t, header+id+"Ana,1980-02-29,529.982.247-25,700 0000 0000 0005\n", "cns=", "2|Ana|1980-02-29|52998224725|")
}
