package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/atomicfile"
	"example.com/sigilo.git/cli/internal/batch"
	"example.com/sigilo.git/cli/internal/batch/outputs"
	"example.com/sigilo.git/cli/internal/batch/walk"
	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

type maskOptions struct {
	exclude []string
	output  string
	force   bool
}

func newMask(env *console.Env) *cobra.Command {
	var opts maskOptions
	spec := console.Spec{
		Use:   "mask [PATH...]",
		Short: "Copy files, folders or stdin with their identifiers masked",
		Long: `Copy files and folders or, with no path, stdin, with their identifiers masked.
The copy goes to stdout, or to -o, where files' names are masked too.
Names, dates and addresses stay, unless you add --kinds personal or --column.
Even then, the copy is not guaranteed to be anonymous.`,
		Example: "  sigilo mask notes.txt\n  sigilo mask exports -o masked --kinds personal\n" +
			"  sigilo mask export.csv -o safe.csv --kinds personal --column '*=blank' --column cid=search --column nascimento=year --column cpf=pseudonym",
		Args: cobra.ArbitraryArgs,
	}
	cmd := console.Read(env, spec, func(ctx context.Context, how api.MaskOptions, paths []string) error {
		return mask(ctx, env, paths, how, opts)
	}, api.Mask.Operation, api.MaskNames.Operation)
	addExclude(cmd, &opts.exclude)
	cmd.Flags().StringVarP(&opts.output, "output", "o", "", "Write to this `FILE|DIR`, each file whole or not at all")
	cmd.Flags().BoolVar(&opts.force, "force", false, "Let -o replace files")
	return cmd
}

func mask(ctx context.Context, env *console.Env, paths []string, how api.MaskOptions, opts maskOptions) error {
	files, err := batch.New(ctx, env, paths, opts.exclude, how, opts.output)
	if err != nil {
		return err
	}
	if err := files.MatchTitles(ctx, &how.FindOptions); err != nil {
		return err
	}
	if console.IsTerminal(env.Stderr) || env.JSON && (opts.output == "" || opts.output == "-") {
		files.Left = files.NoteLeft
	}
	if opts.output == "" || opts.output == "-" {
		err = maskToStdout(ctx, env, files, how)
	} else {
		err = maskToFiles(ctx, env, files, how, opts, len(paths) > 1)
	}
	if err == nil {
		files.Summarize("masked")
		if how.Style == api.StyleSurrogate && console.IsTerminal(env.Stderr) {
			env.Notef("a surrogate may be someone's real number, and scan cannot tell it from one")
		}
	}
	return err
}

func maskToStdout(ctx context.Context, env *console.Env, files *batch.Batch, how api.MaskOptions) error {
	if env.Selecting() {
		return errors.New("--fields and --jq select from the report, which is printed only with -o")
	}
	for i, e := range files.Entries {
		if e.Mode.IsDir() {
			return fmt.Errorf("%s is a folder; say where its copy goes with -o DIR", files.Shown[i])
		}
	}
	files.Raw = true
	textOnly := len(files.Entries) > 1 || console.IsTerminal(env.Stdout)
	return files.Run(ctx, func(ctx context.Context, in batch.Input) (api.Report, error) {
		return env.Reader.Mask(ctx, &stdout{env.Stdout, textOnly}, in, how)
	})
}

// stdout can refuse a file that is not text, which would garble a terminal and be
// broken by a file next to it. All but a PDF have a zero among their first bytes.
type stdout struct {
	out      io.Writer
	textOnly bool
}

func (s *stdout) Write(p []byte) (int, error) {
	if s.textOnly && (bytes.IndexByte(p[:min(len(p), 16)], 0) >= 0 || bytes.HasPrefix(p, []byte("%PDF-"))) {
		return 0, errors.New("not plain text, so it needs a file of its own; use -o")
	}
	s.textOnly = s.textOnly && len(p) == 0
	n, err := s.out.Write(p)
	if err != nil {
		err = fmt.Errorf("cannot write the output: %w", api.WithoutPath(err))
	}
	return n, err
}

// A maskedFile is what --json prints for each copy.
type maskedFile struct {
	Path   string `json:"path"`
	Output string `json:"output"`
	api.Report
	Unhandled []batch.Unhandled `json:"unhandled,omitempty"` // with their flags
}

func maskToFiles(ctx context.Context, env *console.Env, files *batch.Batch, how api.MaskOptions, opts maskOptions, several bool) error {
	plan, err := outputs.New(files.Entries, files.Shown, several, opts.output, files.Names.Paths([]string{opts.output})[0])
	if err != nil {
		return err
	}
	if err := plan.Check(givenFiles(env, files), opts.force); err != nil {
		return err
	}
	show, err := console.Printer[maskedFile](env, "") // a wrong --fields stops it before any file is written
	if err != nil {
		return err
	}
	if err := plan.MakeFolders(); err != nil {
		return err
	}
	return files.Run(ctx, func(ctx context.Context, in batch.Input) (api.Report, error) {
		var report api.Report
		out, err := atomicfile.Create(plan.Path(in.Index), in.Info)
		if err == nil {
			defer out.Discard()
			if report, err = env.Reader.Mask(ctx, out, in, how); err == nil {
				err = out.Commit(opts.force)
			}
		}
		if err != nil && api.CodeOf(err) == "" {
			err = fmt.Errorf("cannot write %s: %w", plan.Shown(in.Index), api.WithoutPath(err))
		}
		if err != nil || !env.JSON {
			return report, err
		}
		result := maskedFile{files.Shown[in.Index], plan.Shown(in.Index), report, batch.LeftIn(report).Unhandled}
		return report, in.InTurn(func() error { return show(result) })
	})
}

// givenFiles describes the files and folders that the command line names.
func givenFiles(env *console.Env, files *batch.Batch) (given []fs.FileInfo) {
	for _, e := range files.Entries {
		var info fs.FileInfo
		if e.Path == walk.Stdin {
			info = batch.Stat(env.Stdin)
		} else if e.Depth == 0 {
			info, _ = os.Stat(e.Path) // the run names a path that fails
		}
		if info != nil {
			given = append(given, info)
		}
	}
	return given
}
