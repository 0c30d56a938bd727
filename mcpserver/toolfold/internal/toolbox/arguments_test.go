package toolbox

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const schema = `{"type":"object","$defs":{"Count":{"type":"integer"},"Loop":{"anyOf":[{"$ref":"#/$defs/Loop"},{"$ref":"#/$defs/Loop"}]}},"properties":{
	"s":{"type":"string"},"n":{"type":"number"},"b":{"type":"boolean"},"o":{"type":"object"},"any":{},
	"maybe":{"anyOf":[{"type":"string"},{"type":"null"}]},"count":{"anyOf":[{"$ref":"#/$defs/Count"},{"type":"null"}]},
	"either":{"type":["string","array"]},"level":{"enum":[1,2]},"code":{"enum":["1","2"]},"loop":{"$ref":"#/$defs/Loop"},
	"words":{"type":"array","items":{"type":"string"}},"counts":{"type":"array","items":{"$ref":"#/$defs/Count"}}}}`

func TestPairsFollowTheSchema(t *testing.T) {
	for pairs, want := range map[string]string{
		`s=01234567890`:            `{"s":"01234567890"}`,
		`s=12345678901 maybe=1`:    `{"maybe":"1","s":"12345678901"}`,
		`s={"a":1}`:                `{"s":"{\"a\":1}"}`,
		`s=a=<b>`:                  `{"s":"a=<b>"}`,
		`s=`:                       `{"s":""}`,
		`n=12345678901234567890.0`: `{"n":12345678901234567890.0}`,
		`n=007 b=yes`:              `{"b":"yes","n":"007"}`,
		`b=false o={"z":1,"a":2}`:  `{"b":false,"o":{"z":1,"a":2}}`,
		`count=3 any=4 loop=5`:     `{"any":4,"count":3,"loop":5}`,
		`count=null any=word`:      `{"any":"word","count":null}`,
		`level=1 code=1`:           `{"code":"1","level":1}`,
		`words=1 words=2 counts=3`: `{"counts":[3],"words":["1","2"]}`,
		`words=["a"] either=["b"]`: `{"either":["b"],"words":["a"]}`,
		`either=[draft]`:           `{"either":"[draft]"}`,
		`words=[a,b]`:              "is not JSON",
		`s=1 s=2`:                  "given twice",
		`s`:                        "not key=value",
		"s=caf\xe9":                "not UTF-8",
	} {
		got, _, err := Arguments([]byte(schema), nil, strings.Fields(pairs))
		if string(got) != want && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %s, %v; want %s", pairs, got, err, want)
		}
	}
}

func TestArgumentsAreChecked(t *testing.T) {
	for _, tt := range []struct{ schema, arguments, mistake string }{
		{schema, `{"count":123456789012345678901234567890}`, ""},
		{schema, `{"counts":[1,"x"],"b":0}`, "b: got number, want boolean; counts.1: got string, want integer"},
		{schema, `[]`, "must be a JSON object"},
		{schema, `{"s":"x"} trailing`, "must be a JSON object"},
		{schema, `{"loop":1}`, ""},
		{`{"properties":{"n":{"maximum":5}}}`, `{"n":1e99999999}`, ""},
		{`{"$schema":"http://json-schema.org/draft-04/schema#","properties":{"n":{"minimum":0,"exclusiveMinimum":true}}}`, `{"n":0}`, "n: "},
		{`{"properties":{"pair":{"items":[{"type":"string"}]}}}`, `{"pair":[1]}`, "pair.0: "},
		{`{"required":["a"],"properties":{"p":{"pattern":"(?!x)"}}}`, `{"p":"x"}`, "missing property 'a'"},
		{`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"u":{"format":"uri"}}}`, `{"u":"no scheme"}`, ""},
		{`{"properties":{"s":{"type":"string","nullable":true}}}`, `{"s":null}`, ""},
		{`{"$ref":"elsewhere.json"}`, `{"any":1}`, ""},
		{``, `{"any":1}`, ""},
	} {
		err := (&check{schema: compile([]byte(tt.schema))}).validate([]byte(tt.arguments))
		if (err == nil) != (tt.mistake == "") || !strings.Contains(fmt.Sprint(err), tt.mistake) {
			t.Errorf("%s: got %v, want %q", tt.arguments, err, tt.mistake)
		}
	}
}

// Whatever the schema, pairs make an object, and a string arrives as it was typed.
func FuzzArguments(f *testing.F) {
	f.Add(schema, "counts", "1")
	f.Add(`{"$ref":"#/anyOf/0","anyOf":[{"additionalProperties":{"const":true}}]}`, "k", " true")
	f.Fuzz(func(t *testing.T, schema, key, value string) {
		args, _, err := Arguments([]byte(schema), nil, []string{key + "=" + value})
		if err != nil || strings.Contains(key, "=") {
			return
		}
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(args, &fields); err != nil {
			t.Fatalf("%s: %v", args, err)
		}
		var text string
		if fields[key][0] == '"' && (json.Unmarshal(fields[key], &text) != nil || text != value) {
			t.Errorf("%q became %s", value, args)
		}
		_ = (&check{schema: compile([]byte(schema))}).validate(args) // It must only not crash.
	})
}
