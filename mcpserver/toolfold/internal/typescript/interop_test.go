//go:build interop

package typescript

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// usage holds the compiler to what the types mean, not only to their syntax.
const usage = `
async function check() {
  const { rows } = await tools["my-server"].get_item({ n: null });
  const first: string | number | null = rows[0];
  await tools.my_server.tree({ root: { children: [{ children: [] }] } });
  await tools["my-server"].new();
  // @ts-expect-error root is required
  await tools.my_server.tree({});
  // @ts-expect-error a child is a node
  await tools.my_server.tree({ root: { children: [1] } });
  return first;
}`

// With BENCH_DATA set, the catalogs there are checked too.
func TestInteropTypesPassTSC(t *testing.T) {
	sources := map[string]string{"awkward": API(readTools(t, "testdata/awkward.json")) + usage}
	if data := os.Getenv("BENCH_DATA"); data != "" {
		catalogs, _ := filepath.Glob(filepath.Join(data, "catalogs", "*.json"))
		sets, _ := filepath.Glob(filepath.Join(data, "retrieval", "*", "catalog.json"))
		for _, path := range append(catalogs, sets...) {
			sources[filepath.Base(filepath.Dir(path))+"-"+filepath.Base(path)] = API(readTools(t, path))
		}
	}
	for name, source := range sources {
		t.Run(name, func(t *testing.T) {
			tsc := exec.CommandContext(t.Context(), "tsc", "--noEmit", "--strict", "--target", "es2022", "tools.ts")
			tsc.Dir = t.TempDir()
			if err := os.WriteFile(filepath.Join(tsc.Dir, "tools.ts"), []byte(source), 0o600); err != nil {
				t.Fatal(err)
			}
			if out, err := tsc.CombinedOutput(); err != nil {
				t.Errorf("tsc: %v\n%s", err, out)
			}
		})
	}
}
