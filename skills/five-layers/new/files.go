package main

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"
)

// A kit says what a new project is made of. Its files come from this repository,
// with our name changed, and but for those whose names start with domain_.
type kit struct {
	files []string          // files and folders that keep their paths
	moved map[string]string // those that go elsewhere
	cuts  map[string]string // what of a file this kind of project does not need
}

// common is what every project gets.
var common = kit{
	files: []string{
		"LICENSE", "Makefile", "go.work", ".gitignore", ".golangci.yml",
		"cli/go.mod", "cli/go.sum", "cli/cmd", "cli/internal/console",
		"mcpserver/go.mod", "mcpserver/go.sum", "mcpserver/cmd", "mcpserver/internal/bind",
		"skills/go.mod", "skills/go.sum", "skills/e2e/guard", "skills/e2e/guard_test.go", "skills/e2e/show.sh",
	},
	moved: map[string]string{
		"skills/five-layers/_project":                ".",
		"skills/five-layers/references/upgrading.md": "docs/upgrading.md",
	},
	cuts: map[string]string{
		"Makefile": `(?s)\n# The tasks below are this repository's own.*`,
		"go.work":  `\t\./\w+/.*\n`, // modules outside the five layers
	},
}

// withService adds a service of the project's own, around a small sample domain.
var withService = kit{
	files: []string{
		"sdk",
		"service/go.mod", "service/go.sum", "service/cmd", "service/internal/platform", "service/deploy/Containerfile",
		"skills/e2e/harness", "skills/e2e/postgres", "skills/e2e/parity_test.go",
	},
	moved: map[string]string{
		"skills/five-layers/_sample":                        ".",
		"skills/five-layers/references/add-an-operation.md": "docs/add-an-operation.md",
		"skills/five-layers/references/inputs.md":           "docs/inputs.md",
		"skills/five-layers/references/streams.md":          "docs/streams.md",
	},
}

// withOpenAPI stands in front of another API. The folder _openapi has the files
// that differ for that: how a request is spelled, a list walked and an error read.
var withOpenAPI = kit{
	files: []string{
		"sdk/go.mod", "sdk/client.go", "sdk/errors.go", "sdk/retry.go", "sdk/send.go", "sdk/timeout.go",
		"sdk/api/decode.go", "sdk/api/either.go", "sdk/api/encode.go",
		"sdk/api/error.go", "sdk/api/members.go", "sdk/api/nullable.go", "sdk/api/outline.go", "sdk/api/place.go",
		"sdk/api/result.go", "sdk/api/schema.go", "sdk/api/scope.go", "sdk/api/settings.go", "sdk/api/settings_test.go",
		"sdk/api/shape.go", "sdk/api/text.go", "sdk/api/userfile.go", "sdk/api/version.go",
		"cli/internal/atomicfile",
		"skills/e2e/harness/build.go", "skills/e2e/harness/user.go",
	},
	moved: map[string]string{
		"skills/five-layers/_openapi":                   ".",
		"skills/five-layers/references/existing-api.md": "docs/existing-api.md",
		"skills/five-layers/references/operations.md":   "docs/operations.md",
	},
	cuts: map[string]string{
		"go.work":          `\t\./service\n`,
		".goreleaser.yaml": `.*id: sigilod.*\n`,
		"Makefile":         `# Runs a command with a throwaway.*\n.*\n|\$\(WITH_POSTGRES\) `,
	},
}

// borrowed are the packages that a project with OPENAPI takes without their
// tests, which need this repository's data.
var borrowed = map[string]string{
	"mcpserver/toolfold/rank": "cli/internal/rank",
	"skills/internal":         "skills/internal",
}

// collect returns the text of a new project's files, by their paths.
func collect(repo fs.FS, openAPI bool) (map[string]string, error) {
	files := map[string]string{}
	if !openAPI {
		return files, errors.Join(common.add(repo, files), withService.add(repo, files))
	}
	for from, to := range borrowed {
		if err := read(repo, from, to, files); err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(files, func(name, _ string) bool {
		return strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/")
	})
	return files, errors.Join(common.add(repo, files), withOpenAPI.add(repo, files), requireAlso(repo, "mcpserver/toolfold", "cli", files))
}

func (k kit) add(repo fs.FS, files map[string]string) (err error) {
	for _, name := range k.files {
		err = errors.Join(err, read(repo, name, name, files))
	}
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(path.Base(name), "domain_") })
	makefile := files["Makefile"]
	for from, to := range k.moved {
		err = errors.Join(err, read(repo, from, to, files))
	}
	if files["Makefile"] != makefile { // a kit's own has only its further tasks
		files["Makefile"] = makefile + files["Makefile"]
	}
	for name, pattern := range k.cuts {
		files[name] = regexp.MustCompile(pattern).ReplaceAllString(files[name], "")
	}
	return err
}

// read adds a file, or all that is in a folder, under a new path.
func read(repo fs.FS, from, to string, files map[string]string) error {
	return fs.WalkDir(repo, from, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(repo, name)
		files[path.Join(to, strings.TrimPrefix(name, from))] = string(text)
		return err
	})
}

// requireAlso gives a layer the dependencies of a module that it borrows from, at
// the versions that we have tested. "go mod tidy" then drops most of them.
func requireAlso(repo fs.FS, from, layer string, files map[string]string) error {
	theirs := map[string]string{}
	if err := errors.Join(read(repo, from+"/go.mod", "go.mod", theirs), read(repo, from+"/go.sum", "go.sum", theirs)); err != nil {
		return err
	}
	lender, err := modfile.Parse(from, []byte(theirs["go.mod"]), nil)
	if err != nil {
		return err
	}
	for _, r := range lender.Require {
		if !strings.Contains(files[layer+"/go.mod"], r.Mod.Path+" ") {
			files[layer+"/go.mod"] = strings.Replace(files[layer+"/go.mod"], "require (\n", "require (\n\t"+r.Mod.Path+" "+r.Mod.Version+"\n", 1)
		}
	}
	files[layer+"/go.sum"] += theirs["go.sum"]
	return nil
}
