package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/sigilo.git/skills/e2e/harness"
)

// pages returns the text of the README and of every page in docs, by path.
func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(harness.Root(), "docs", "*.md"))
	nested, _ := filepath.Glob(filepath.Join(harness.Root(), "docs", "*", "*.md"))
	texts := map[string]string{}
	for _, path := range append(append(paths, nested...), filepath.Join(harness.Root(), "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// blocks returns a page's fenced blocks of one language.
func blocks(page, language string) (found []string) {
	for _, m := range regexp.MustCompile("(?sm)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		found = append(found, m[1])
	}
	return found
}

// In these pages, each "$ command" of a console block must print what follows it,
// where … stands for any text.
func TestTheDocsCommandsPrintWhatTheyShow(t *testing.T) {
	t.Parallel()
	needToolfold(t)
	texts := pages(t)
	for _, name := range []string{"README.md", "docs/inicio-rapido.md", "docs/cli.md", "docs/registry.md"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			user, dir := harness.Embedded(t), t.TempDir()
			steps := strings.Split("\n"+strings.Join(blocks(texts[filepath.Join(harness.Root(), name)], "console"), ""), "\n$ ")[1:]
			if len(steps) == 0 {
				t.Fatal("found no command")
			}
			for _, step := range steps {
				command, shown, _ := strings.Cut(step, "\n")
				cmd := user.Command("sh", "-c", command)
				cmd.Dir = dir
				out, _ := cmd.Output() // some pages show a no
				want := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(strings.Fields(shown), " ")), "…", ".*")
				if code := cmd.ProcessState.ExitCode(); code > 1 || !regexp.MustCompile("^"+want+"$").MatchString(strings.Join(strings.Fields(string(out)), " ")) {
					t.Errorf("$ %s\nexit %d:\n%s\nbut the page shows:\n%s", command, code, out, shown)
				}
			}
		})
	}
}

func TestTheDocsLinksAndPathsLeadSomewhere(t *testing.T) {
	t.Parallel()
	link := regexp.MustCompile(`\]\(([^):#]+)[#)]`)
	source := regexp.MustCompile("`((?:sdk|cli|service|mcpserver|skills)/[\\w/.-]+)`")
	for path, text := range pages(t) {
		for pattern, base := range map[*regexp.Regexp]string{link: filepath.Dir(path), source: harness.Root()} {
			for _, m := range pattern.FindAllStringSubmatch(text, -1) {
				if _, err := os.Stat(filepath.Join(base, m[1])); err != nil {
					t.Errorf("%s names %s, which does not exist", filepath.Base(path), m[1])
				}
			}
		}
	}
}

func TestTheDocsLinkOnlyToHeadingsThatExist(t *testing.T) {
	t.Parallel()
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)#([^)]+)\)`), regexp.MustCompile(`[^\pL\d \n#-]`)
	for path, text := range pages(t) {
		for _, m := range link.FindAllStringSubmatch(text, -1) {
			target, _ := os.ReadFile(filepath.Join(filepath.Dir(path), cmp.Or(m[1], filepath.Base(path)))) // a missing page has no headings
			if anchors := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(target)), ""), " ", "-"); !strings.Contains(anchors, "#-"+m[2]+"\n") {
				t.Errorf("%s links to %s#%s, which is no heading", filepath.Base(path), m[1], m[2])
			}
		}
	}
}
