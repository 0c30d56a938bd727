package document

import (
	"context"
	"io"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/zipfile"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// Files within files share the limits of one zip file, however they nest.
const (
	maxNesting  = 3
	maxMembers  = zipfile.MaxMembers
	maxUnpacked = zipfile.MaxUnpacked
)

// A budget is how much the files within one upload have used of the limits.
type budget struct{ members, unpacked int64 }

// spend accounts for more of them.
func (b *budget) spend(members, size int64) error {
	b.members, b.unpacked = b.members+members, b.unpacked+size
	return b.check()
}

func (b *budget) check() error {
	switch {
	case b.members > maxMembers:
		return api.Errorf(api.CodeTooLarge, "the input holds over %d files; unpack it, and give the folder", maxMembers)
	case b.unpacked > maxUnpacked:
		return api.Errorf(api.CodeTooLarge, "the files in the input unpack to over %d MB; unpack it, and give the folder", maxUnpacked>>20)
	}
	return nil
}

// inner processes a file within f: an archive's member, or an attachment. What is
// reported of it gets its name. If the fault is the inner file's own, so that the
// others can go on, it is the refusal.
func (f file) inner(ctx context.Context, name string, dst io.Writer, src io.Reader) (refusal, err error) {
	if f.nesting++; f.nesting > maxNesting {
		return api.Errorf(api.CodeTooLarge, "it is nested in over %d archives or mails; unpack it first", maxNesting), nil
	}
	ctx, release := memory.Scope(ctx)
	defer release()
	job := f.job
	emit, plan, uninspected, leftOut, unread := job.Emit, job.Plan, job.Uninspected, job.LeftOut, job.Searcher.Unread
	job.Plan, job.Uninspected, job.LeftOut, job.Searcher.Unread = plan.NewPlan(), nil, nil, false
	if emit != nil {
		job.Emit = func(found api.Finding) error {
			found.Part = within(name, found.Part)
			err = emit(found)
			return err
		}
	}
	f.depth, f.upload = 0, nil
	refusal = f.process(ctx, dst, src)
	if refusal == nil {
		for _, what := range job.Uninspected {
			uninspected = append(uninspected, within(name, what))
		}
		for _, what := range job.LeftOut {
			leftOut = append(leftOut, within(name, what))
		}
	}
	job.Emit, job.Plan, job.Uninspected, job.LeftOut, job.Searcher.Unread = emit, plan, uninspected, leftOut, unread

	switch code := api.CodeOf(refusal); {
	case err != nil:
		return nil, err
	case refusal != nil && code != api.CodeUnreadable && code != api.CodeTooLarge:
		return nil, refusal
	}
	return refusal, f.used.check()
}

func within(name, part string) string {
	if part == "" {
		return name
	}
	return name + ":" + part
}
