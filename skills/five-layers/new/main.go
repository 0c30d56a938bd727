// New writes a repository with the five layers: this one's plumbing, read from
// its live files so that it cannot drift, around the small domain in _sample.
// "make new" runs it from the top of the repository.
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
	"strings"

	"golang.org/x/mod/module"
)

func main() {
	var p project
	flag.StringVar(&p.name, "name", "", "the project's name, and its CLI's")
	flag.StringVar(&p.module, "module", "", "the prefix of its module paths")
	flag.StringVar(&p.dir, "dir", "", "the folder to write, which must be empty or new")
	flag.Parse()
	if err := p.write(os.DirFS(".")); err != nil {
		fmt.Fprintln(os.Stderr, "new:", err)
		os.Exit(2)
	}
	p.finish()
	fmt.Printf("Wrote %s. Next: cd %[1]s && make demo && make test\n", p.dir)
}

type project struct{ name, module, dir string }

func (p project) check() error {
	if !regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`).MatchString(p.name) || len(p.name) > 24 {
		return errors.New("NAME must be up to 24 lower-case letters, digits and hyphens, as in NAME=orders")
	}
	if p.name == "e2e" {
		return errors.New("skills/e2e holds the tests; choose another NAME")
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

func (p project) write(repo fs.FS) error {
	if err := p.check(); err != nil {
		return err
	}
	files, err := collect(repo)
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

// finish drops the dependencies that only our domain needed, and starts a git
// repository. The project works without either.
func (p project) finish() {
	run := func(dir, program string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = filepath.Join(p.dir, dir), append(os.Environ(), "GOWORK=off")
		if out, err := cmd.CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "new: run `%s` in %s later; it failed: %v\n%s", strings.Join(cmd.Args, " "), cmd.Dir, err, out)
		}
	}
	for _, layer := range layers {
		run(layer, "go", "mod", "tidy")
	}
	run(".", "git", "init", "--quiet")
}
