package masking

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/notegen"
)

// An outcome is all that a pass over a file gives.
type outcome struct {
	output   string
	findings []api.Finding
	counts   map[api.Kind]api.Tally
	code     api.Code
}

func pass(t testing.TB, src io.Reader, format api.Format, blockSize int) outcome {
	return passWith(t, src, api.FindOptions{Format: format}, blockSize)
}

func passWith(t testing.TB, src io.Reader, opts api.FindOptions, blockSize int) (o outcome) {
	var out bytes.Buffer
	job := must(newJob(opts))
	job.Placeholder, job.BlockSize, job.Reveal = stream.Redact, blockSize, true
	job.Emit = func(f api.Finding) error {
		o.findings = append(o.findings, f)
		return nil
	}
	report, err := run(t.Context(), job, opts, &out, src)
	if err != nil {
		if api.CodeOf(err) == "" {
			t.Fatalf("an error without a code: %v", err)
		}
		return outcome{code: api.CodeOf(err)}
	}
	o.output, o.counts = out.String(), report.Counts
	return o
}

func notes(size int) []string {
	var text strings.Builder
	must(notegen.Write(&text, size, 1))
	return strings.Split(strings.TrimSpace(text.String()), "\n")
}

// longInputs are past the head that is read at once, and have values too long to
// hold. So the window's edge falls inside every kind of token.
func longInputs() map[string]string {
	inputs := map[string]string{}
	for _, name := range []string{"csv: quoted separators", "csv: tabs", "json: escapes inside", "json: FHIR", "json: numbers", "xml: references", "xml: names", "sql: COPY", "text: a token", "text: an aligned report", "text: prose that passes for CSV", "hl7: identifier types", "text: typographic characters"} {
		input, _ := expand(samples[name])
		inputs[name] = strings.Repeat(input+"\n", 90_000/len(input))
	}
	prose := strings.Join(notes(150_000), " ")
	inputs["one CSV cell"] = "cpf;obs\n123456797;\"" + prose + "\"\n123456797;" + prose
	inputs["one JSON string"] = `{"t":"` + strings.ReplaceAll(prose, "a", `\u0061`) + `"}`
	inputs["one XML text"] = `<?xml?><t a="` + prose + `">` + strings.ReplaceAll(prose, "1", `&#49;`) + `</t>`
	return inputs
}

func TestAnySplitGivesTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, text := range longInputs() {
		enc := encodings["UTF-8"]
		if strings.HasPrefix(name, "text") || strings.HasPrefix(name, "csv") {
			enc = encodings["UTF-16BE"]
		}
		input := encode(t, enc, text)
		want := pass(t, strings.NewReader(input), api.FormatAuto, 1<<22)
		if len(want.findings) < 100 {
			t.Fatalf("%s: only %d findings, and error %q", name, len(want.findings), want.code)
		}
		for _, size := range []int{50 + random.IntN(100), 1000 + random.IntN(9000)} {
			if got := pass(t, iotest.HalfReader(strings.NewReader(input)), api.FormatAuto, size); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: blocks of %d bytes give %d findings and %d bytes, not %d and %d",
					name, size, len(got.findings), len(got.output), len(want.findings), len(want.output))
			}
		}
		if again := pass(t, strings.NewReader(want.output), api.FormatAuto, 0); again.output != want.output || again.findings != nil {
			t.Errorf("%s: masking again found %d", name, len(again.findings))
		}
	}
}

// The formats' own parsers are the oracle: a value masked inside a file must be
// what it would be alone.
func TestValuesAreMaskedAsTextIs(t *testing.T) {
	values := append(notes(50_000), "a \"529.982.247-25\" <b> & \\ doc 123.456.\n789-09\t😀")
	var want []string
	var table bytes.Buffer
	w := csv.NewWriter(&table)
	for _, value := range values {
		text, _ := Text(value)
		want = append(want, text)
		check(t, w.Write([]string{"7", value}))
	}
	w.Flush()

	output, _ := masked(t, table.String(), api.MaskOptions{})
	var got []string
	for _, row := range must(csv.NewReader(strings.NewReader(output)).ReadAll()) {
		got = append(got, row[1])
	}
	if !slices.Equal(got, want) {
		t.Error("the cells of a CSV file differ")
	}
	output, _ = masked(t, string(must(json.Marshal(values))), api.MaskOptions{})
	check(t, json.Unmarshal([]byte(output), &got))
	if !slices.Equal(got, want) {
		t.Error("the strings of a JSON file differ")
	}
}

func TestHeaderAboveRowLongerThanTheHead(t *testing.T) {
	input, want := expand("obs;cpf\n" + strings.Repeat("x ", 50_000) + ";«123456797»\n")
	if got, _ := masked(t, input, api.MaskOptions{}); got != want {
		t.Errorf("it ends in %q", got[len(got)-20:])
	}
}

func TestCellTooLongToHold(t *testing.T) {
	filler := strings.Repeat("x ", 1<<20)
	input, want := expand("obs;cpf\n1;«123456797»\n" + "«529.982.247-25» ")
	rest, wantRest := expand("«52998224725»;«123456797»\n")
	if got, _ := masked(t, input+filler+rest, api.MaskOptions{}); got != want+filler+wantRest {
		t.Errorf("got %.50q … %q", got, got[len(got)-50:])
	}
}
