// New writes a repository with the five layers: this one's plumbing, read from
// its live files so that it cannot drift, around the small domain in _sample or
// an API that an OpenAPI document describes. "make new" runs it from the top of
// the repository.
package main

import (
	"errors"
	"flag"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"

	"example.com/sigilo.git/skills/internal/generator"
)

func main() {
	var p project
	flag.StringVar(&p.name, "name", "", "the project's name, and its CLI's")
	flag.StringVar(&p.module, "module", "", "the prefix of its module paths")
	flag.StringVar(&p.dir, "dir", "", "the folder to write, which must be empty or new")
	flag.StringVar(&p.openAPI, "openapi", "", "an OpenAPI document, whose API takes the place of the service")
	flag.StringVar(&p.only, "only", "", "the tags and operationId globs to take from it, with commas between")
	flag.Parse()
	report, err := p.write(os.DirFS("."))
	if err != nil {
		fmt.Fprintln(os.Stderr, "new:", err)
		os.Exit(2)
	}
	p.finish()
	fmt.Printf("%sWrote %s. Next: cd %[2]s && make demo, and read its README.md\n", report, p.dir)
}

type project struct{ name, module, dir, openAPI, only string }

func (p project) check() error {
	if !regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`).MatchString(p.name) || len(p.name) > 24 {
		return errors.New("NAME must be up to 24 lower-case letters, digits and hyphens, as in NAME=orders")
	}
	if slices.Contains([]string{"e2e", "generate", "internal"}, p.name) {
		return fmt.Errorf("NAME cannot be %s, since skills/%[1]s has another use", p.name)
	}
	if p.only != "" && p.openAPI == "" {
		return errors.New("ONLY picks operations of a document, so it needs OPENAPI")
	}
	if err := module.CheckPath(p.module + "/sdk"); err != nil {
		return fmt.Errorf("MODULE must be a path such as example.com/acme/orders: %w", err)
	}
	if p.dir == "" {
		return errors.New("DIR must name the folder to write, as in DIR=../orders")
	}
	entries, err := os.ReadDir(p.dir)
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; give DIR a new folder", p.dir)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// write writes the whole project, or else nothing. It returns what the generator
// has to say.
func (p project) write(repo fs.FS) (report string, err error) {
	if err := p.check(); err != nil {
		return "", err
	}
	undo := undoer(p.dir)
	if err = p.copy(repo); err == nil && p.openAPI != "" {
		report, err = p.generate()
	}
	if err != nil {
		undo()
	}
	return report, err
}

// undoer returns a function that takes a folder back to being empty, or absent.
func undoer(dir string) func() {
	made := ""
	for at := filepath.Clean(dir); at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Lstat(at); errors.Is(err, fs.ErrNotExist) {
			made = at
		}
	}
	return func() {
		entries, _ := os.ReadDir(dir) // it may not have been made
		for _, entry := range entries {
			os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
		os.RemoveAll(made)
	}
}

func (p project) generate() (string, error) {
	var only []string
	for pattern := range strings.SplitSeq(p.only, ",") {
		if pattern = strings.TrimSpace(pattern); pattern != "" {
			only = append(only, pattern)
		}
	}
	output, err := generator.Project{Dir: p.dir, Name: p.name, Module: p.module}.Start(p.openAPI, only)
	if err != nil {
		return "", err
	}
	return output.Report, output.Write()
}

func (p project) copy(repo fs.FS) error {
	files, err := collect(repo, p.openAPI != "")
	if err != nil {
		return err
	}
	snake := strings.ReplaceAll(p.name, "-", "_")
	rename := strings.NewReplacer("example.com/sigilo.git", p.module, "SIGILO", strings.ToUpper(snake),
		"Sigilo", strings.ToUpper(p.name[:1])+p.name[1:], "sigilo_", snake+"_", "sigilo", p.name)
	for name, text := range files {
		content := []byte(text)
		if name != "LICENSE" && path.Base(name) != "go.sum" {
			content = []byte(rename.Replace(text))
		}
		if path.Ext(name) == ".go" { // other names sort and align in other ways
			if content, err = format.Source(content); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		target := filepath.Join(p.dir, rename.Replace(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// finish drops the dependencies that only our domain needed, starts a git
// repository, and records our commit for "make upgrade". The project works
// without any of these.
func (p project) finish() {
	run := func(dir, program string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = filepath.Join(p.dir, dir), append(os.Environ(), "GOWORK=off")
		if out, err := cmd.CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "new: run `%s` in %s later; it failed: %v\n%s", strings.Join(cmd.Args, " "), cmd.Dir, err, out)
		}
	}
	var tidying sync.WaitGroup
	modules, _ := fs.Glob(os.DirFS(p.dir), "*/go.mod") // the pattern is well formed
	for _, name := range modules {
		tidying.Go(func() { run(path.Dir(name), "go", "mod", "tidy") })
	}
	tidying.Wait()
	run(".", "git", "init", "--quiet")

	commit, err := exec.Command("git", "--git-dir=.git", "rev-parse", "HEAD").Output()
	if err == nil {
		err = os.WriteFile(filepath.Join(p.dir, ".origin"), commit, 0o644)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "new: cannot record which commit this is, so `make upgrade` will need BASE: %v\n", err)
	}
}
