//go:build interop

package e2e

import (
	"encoding/json"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/guard"
	"example.com/sigilo.git/skills/e2e/harness"
)

// The two promises: what was written against the last release keeps working,
// and what was stored with it opens whole.
func TestInteropTheReleaseIsKept(t *testing.T) {
	source := buildRelease(t)
	bin := filepath.Join(source, "bin")
	needToolfold(t)

	t.Run("its Go API", func(t *testing.T) {
		released, today := exported(t, source), exported(t, harness.Root())
		for _, change := range apidiff.ModuleChanges(released, today).Changes {
			if !change.Compatible {
				t.Error(change.Message)
			}
		}
		if len(released.Packages) == 0 {
			t.Error("found no package to compare")
		}
	})

	t.Run("its flags, tools and routes", func(t *testing.T) {
		released, today := guard.ObservePrograms(t, harness.Embedded(t).From(bin)), guard.Observe(t)
		for name, command := range released.Commands {
			for _, input := range command.Inputs {
				if !slices.Contains(today.Commands[name].Inputs, input) {
					t.Errorf("`%s` has lost %s", name, input)
				}
			}
		}
		for _, lost := range missing("tools", byName(released.Tools), byName(today.Tools)) {
			t.Errorf("%s is gone or has changed", lost)
		}
		for _, route := range released.Routes {
			if !slices.Contains(today.Routes, route) {
				t.Errorf("%s has lost its route", route)
			}
		}
	})

	t.Run("its CLI and tools on today's service", func(t *testing.T) {
		mixed := t.TempDir()
		for program, from := range map[string]string{"sigilo": bin, "sigilo-mcp": bin, "sigilod": harness.Bin} {
			harness.Embedded(t).Must("cp", filepath.Join(from, program), mixed)
		}
		harness.Scripts(t, filepath.Join(source, "skills", "e2e", "testdata", "script"), "PATH="+mixed+string(os.PathListSeparator)+os.Getenv("PATH"))
	})

	t.Run("its CLI and tools behind a proxy", func(t *testing.T) {
		user := onSQLite(t).Serve().User("clerk", api.ScopeRead, api.ScopeWrite)
		for _, size := range []int{1000, 12_000_000, 100_000_000} {
			writeSheet(t, user, size).checkPrograms(t, viaProxy(t, user, nil).From(bin))
		}
	})

	for name, newOperator := range map[string]func(testing.TB) *harness.User{"SQLite": harness.Embedded, "PostgreSQL": onPostgres} {
		t.Run("what it stored on "+name, func(t *testing.T) { checkStored(t, newOperator(t), bin) })
	}

	t.Run("toolfold's config and lock", func(t *testing.T) {
		user, dir := harness.Embedded(t), t.TempDir()
		const audit = `cd "$0" && toolfold audit --config toolfold.json --json `
		user.From(bin).Must("sh", "-ec", `echo '{"mcpServers":{"own":{"command":"`+bin+`/sigilo-mcp"}}}' > "$0/toolfold.json"; `+audit+"--update", dir)
		lock := user.Must("sh", "-c", `cat "$0"/toolfold*lock*`, dir)
		if out := user.Must("sh", "-ec", audit, dir); strings.Contains(out, "drift") || user.Must("sh", "-c", `cat "$0"/toolfold*lock*`, dir) != lock {
			t.Errorf("the lock no longer holds: %s", out)
		}
	})
}

// checkStored writes with the release, and reads with both it and today's programs.
func checkStored(t *testing.T, today *harness.User, bin string) {
	released := today.From(bin)
	token := strings.TrimSpace(released.Must("sigilod", "token", "create", "--name", "old", "--scopes", "read"))
	id := harness.Lines[api.Ref](t, released.Must("sigilo-mcp", "call", "register_patient", fulano))[0].ID
	released.Must("sigilo-mcp", "call", "add_note", fmt.Sprintf(`{"patient_id":%q,"text":%q}`, id, sentence))
	released.Must("sigilo-mcp", "call", "import_patients", fmt.Sprintf(`{"path":%q}`, writeSheet(t, released, 10_000).path))
	duplicate := harness.Lines[api.Ref](t, released.Must("sigilo-mcp", "call", "register_patient", `{"name":"F. de Tal","cns":"700000000000005"}`))[0].ID
	released.Must("sigilo-mcp", "call", "merge_patients", fmt.Sprintf(`{"keep_id":%q,"duplicate_id":%q}`, id, duplicate))

	const reads = `sigilo patients list --all --json; sigilo notes $0 --json; sigilo notes $0; sigilod token list; sigilo patients list --name "tal fulano"
		for style in pseudonym patient; do echo "$1" | sigilo mask --style $style; done
		sigilo patients list --all --reveal; sigilo audit --all --json | grep -v list_patients`
	want := released.Must("sh", "-ec", reads, string(id), sentence)
	if got := today.Must("sh", "-ec", reads, string(id), sentence); got != want {
		t.Errorf("the release read:\n%s\ntoday's programs read:\n%s", want, got)
	}
	if r := today.Run("", "sigilo-mcp", "call", "unmerge_patients", fmt.Sprintf(`{"duplicate_id":%q}`, duplicate)); r.Code != 1 || !strings.Contains(r.Stderr, "older release") {
		t.Errorf("undoing the release's merge: %+v", r)
	}
	today.Must("sigilo-mcp", "call", "add_note", fmt.Sprintf(`{"patient_id":%q,"text":"Retorno."}`, id))
	harness.Embedded(t).With("SIGILO_URL="+today.Serve().URL, "SIGILO_TOKEN="+token).Must("sigilo", "patients", "get", string(id))
}

// exported returns the packages that a program may import.
func exported(t *testing.T, dir string) *apidiff.Module {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, "./sdk/...", "./mcpserver/toolfold/rank/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the packages:", err)
	}
	var all []*types.Package
	for _, p := range loaded {
		all = append(all, p.Types)
	}
	return &apidiff.Module{Path: "example.com/sigilo.git", Packages: all}
}

func byName(tools []guard.Tool) map[string]any {
	schemas := map[string]any{}
	for _, tool := range tools {
		var schema any
		_ = json.Unmarshal(tool.InputSchema, &schema) // it was decoded as JSON
		schemas[tool.Name] = schema
	}
	return schemas
}

// missing returns the places where a JSON value has lost or changed something.
// It may have gained members, and its descriptions may differ.
func missing(path string, was, is any) (places []string) {
	before, isObject := was.(map[string]any)
	after, _ := is.(map[string]any)
	if !isObject && fmt.Sprint(was) != fmt.Sprint(is) {
		return []string{path}
	}
	for key, value := range before {
		if key != "description" {
			places = append(places, missing(path+"."+key, value, after[key])...)
		}
	}
	return places
}
