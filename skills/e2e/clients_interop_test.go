//go:build interop

package e2e

import (
	"bytes"
	"encoding/base64"
	"path/filepath"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

func TestInteropTheInspectorListsAndCallsTheTools(t *testing.T) {
	t.Parallel()
	user := harness.Embedded(t)
	inspect := func(args ...string) string {
		return user.Must("mcp-inspector", append([]string{"--cli", "sigilo-mcp", "-e", "SIGILO_HOME=" + user.Home}, args...)...)
	}
	if out := inspect("--method", "tools/list"); strings.Count(out, `"inputSchema"`) != 8 {
		t.Errorf("tools/list: %s", out)
	}
	out := inspect("--method", "tools/call", "--tool-name", "register_patient", "--tool-arg", "name=Fulano de Tal", "--tool-arg", "cpf=529.982.247-25")
	id, _, _ := strings.Cut(user.Must("sigilo", "patients", "list"), "\t")
	if id == "" || !strings.Contains(out, id) {
		t.Fatalf("register_patient: %s", out)
	}
	inspect("--method", "tools/call", "--tool-name", "add_note", "--tool-arg", "patient_id="+id, "--tool-arg", "text="+sentence)
	if out := user.Must("sigilo", "notes", id); !strings.Contains(out, maskedSentence) {
		t.Errorf("notes: %s", out)
	}
}

func TestInteropAGeneratedTypeScriptClientMasks(t *testing.T) {
	t.Parallel()
	user := onSQLite(t).Serve().User("reader", api.ScopeRead)
	// An attachment that is no text, and so is not inspected.
	image := base64.StdEncoding.EncodeToString(append([]byte("\x89PNG\r\n\x1a\n"), bytes.Repeat([]byte{0, 0xfe, 0x81, 7, 0xc3}, 2000)...))
	r := user.Run("CPF 529.982.247-25\ndata:image/png;base64,"+image+"\n", "sh", "-ec", `cp testdata/clients/generated.mts "$0" && cd "$0"
		cat > note.txt && ln -s "$1" node_modules && PATH=$1/.bin:$PATH
		curl -fsS "$SIGILO_URL/openapi.json" > openapi.json && openapi-typescript openapi.json -o sigilo.d.ts >&2
		tsc --strict --noEmit --module nodenext generated.mts >&2
		node generated.mts note.txt`, t.TempDir(), filepath.Join(harness.Root(), ".ci", "npm", "openapi", "node_modules"))
	if r.Code != 0 || r.Stdout != "CPF ***.982.247-** 1 1\n" {
		t.Errorf("got %+v", r)
	}
}
