package stream

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/find"
)

// A pseudonym has a colon, which Windows allows in no name, and base64 may have a slash.
var forbiddenInNames = strings.NewReplacer(":", "-", "/", "_")

// MaskName reports the findings in the name of a file, as those of a part. If the job
// masks, it also returns the name masked.
func (j *Job) MaskName(part string, name []byte) (masked string, found bool, err error) {
	findings := j.FindInName(name)
	if len(findings) == 0 || j.Placeholder == nil {
		return string(name), len(findings) > 0, j.Report(part, findings)
	}
	text, err := Replace(name, findings, func(dst, text []byte, m find.Match) ([]byte, error) {
		spelled, err := j.Placeholder(dst, text, m)
		if bytes.Contains(spelled[min(len(dst), len(spelled)):], []byte("*")) { // asterisks make a poor name
			return Redact(dst, text, m)
		}
		return spelled, err
	})
	return forbiddenInNames.Replace(charset.String(text)), true, errors.Join(err, j.Report(part, findings))
}

// FindInName searches the pieces between dots alone too. In text, a number before
// ".7z" or ".1" is part of a decimal, and in a name it is not.
func (j *Job) FindInName(name []byte) []decode.Finding {
	findings := j.Find(name, 0)
	start := 0
	for piece := range bytes.SplitSeq(name, []byte(".")) {
		end := start + len(piece)
		if len(piece) < len(name) && !slices.ContainsFunc(findings, func(f decode.Finding) bool { return f.Start < end && start < f.End }) {
			findings = j.Searcher.AppendRange(findings, name[:end], start, start, end)
		}
		start = end + 1
	}
	slices.SortStableFunc(findings, func(a, b decode.Finding) int { return a.Start - b.Start })
	return findings
}

// SafePath is [Job.SafeName] for each name in a path.
func (j *Job) SafePath(path string) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		names[i] = j.SafeName(name)
	}
	return strings.Join(names, "/")
}
