package catalog

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
)

func tool(t *testing.T, raw string) Tool {
	t.Helper()
	tool, err := ParseTool("s", json.RawMessage(raw))
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

func TestDefinitionsKeepOrderAndEscapeLittle(t *testing.T) {
	got := Definitions([]Tool{tool(t, `{"inputSchema": {"z": 9007199254740993, "a": "\u003c\/\u00e9\ud83d\ude00"},
		"description": "a\u2028\n\u0001\"", "name": "n", "outputSchema": {}}`)})
	want := `[{"name":"n","description":"a` + "\u2028" + `\n\u0001\"","input_schema":{"z":9007199254740993,"a":"</é😀"}}]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestHash(t *testing.T) {
	const base = `{"name":"n","description":"é","inputSchema":{"b":[1,{"y":1,"x":2}],"a":1},"annotations":{"readOnlyHint":true}}`
	// Locks store the hash, so its construction is pinned.
	want := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(`["é",{"a":1,"b":[1,{"x":2,"y":1}]},null,{"readOnlyHint":true}]`)))
	for raw, same := range map[string]bool{
		base: true,
		`{"annotations":{"readOnlyHint":true},"inputSchema":{ "a":1, "b":[1,{"x":2,"y":1}]},"description":"\u00e9","name":"n","_meta":{}}`: true,
		strings.Replace(base, "é", "e", 1):                                 false,
		strings.Replace(base, "true", "false", 1):                          false,
		strings.Replace(base, `[1,{"y":1,"x":2}]`, `[{"y":1,"x":2},1]`, 1): false,
		strings.Replace(base, `"name"`, `"outputSchema":{},"name"`, 1):     false,
	} {
		if got := tool(t, raw).Hash(); (got == want) != same {
			t.Errorf("%s: same hash = %t, want %t", raw, got == want, same)
		}
	}
}

func TestParse(t *testing.T) {
	const tools = `[{"name":"a"},{"name":"b"}]`
	for input, want := range map[string]string{
		`{"servers":{"z":{"tools":` + tools + `},"y":{"tools":[{"name":"c"}]}}}`: "z/a z/b y/c",
		`{"tools":` + tools + `,}  // saved by hand`:                             "file/a file/b",
		`{"jsonrpc":"2.0","id":1,"result":{"tools":` + tools + `}}`:              "file/a file/b",
		tools:                                   "file/a file/b",
		`{"servers":{"a":{"command":"x"}}}`:     "goes with --config",
		`{"tools":[{"name":"a"},{"nam":1}]}`:    "tool 2: a tool has no name",
		`{"servers":{"a":{"tools":[]},"a":{}}}`: "is there twice",
		"{\n\"tools\" []}":                      "line 2, column 9",
		strings.Repeat("[", 3<<20):              "not valid JSON",
		"":                                      "empty",
	} {
		servers, err := Parse([]byte(input), "file")
		var ids []string
		for _, s := range servers {
			for _, t := range s.Tools {
				ids = append(ids, t.ID())
			}
		}
		if strings.Join(ids, " ") != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.60s: got %v, %v; want %s", input, ids, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"servers":{"s":{"instructions":"i","tools":[{"name":"n","description":"\ud800","inputSchema":{"title":"t","$defs":{"a":{}},"items":[{"$ref":"#/$defs/a"}]}}]}}}`)
	f.Add(`[{"name":"n","inputSchema":1}] // c`)
	f.Fuzz(func(t *testing.T, input string) {
		servers, err := Parse([]byte(input), "file")
		if err != nil {
			return
		}
		saved, err := Marshal(servers)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Parse(saved, "file")
		if err != nil {
			t.Fatal(err)
		}
		for i, s := range servers {
			for j, tool := range s.Tools {
				tool.Unportable()
				if tool.InputSchema != nil && jsontree.Parse(tool.InputSchema) == nil {
					t.Errorf("the hash would miss the schema %s", tool.InputSchema)
				}
				if again[i].Tools[j].Hash() != tool.Hash() {
					t.Errorf("saving changed %s", tool.Raw)
				}
				if lean := Definitions([]Tool{tool.Lean()}); !json.Valid([]byte(lean)) {
					t.Errorf("not JSON: %s", lean)
				}
			}
		}
	})
}
