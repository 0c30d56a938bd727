package pdf

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
)

// A masked page is an image with invisible text, as a scan is after OCR. What sets
// it apart is that its text is known to be all that the image shows, and that holds
// only while nothing changes. So a masked file ends with a digest of all of it, and
// is taken for a scan like any other if the digest does not match.

const (
	sealPrefix = "%sigilo sha256 "
	// uninspectedKey marks a masked page that shows more than its text.
	uninspectedKey = "SigiloUninspected"
)

func sealOf(file []byte) []byte { return fmt.Appendf(nil, "%s%x\n", sealPrefix, sha256.Sum256(file)) }

// seal puts the digest after the trailer, where it moves no object.
func seal(file []byte) []byte {
	return slices.Insert(file, bytes.LastIndex(file, []byte("startxref")), sealOf(file)...)
}

// unseal returns a file without its seal, if it has one that matches.
func unseal(file []byte) (_ []byte, sealed bool) {
	start := bytes.LastIndex(file, []byte(sealPrefix))
	if start < 0 {
		return file, false
	}
	end := start + bytes.IndexByte(file[start:], '\n') + 1
	if rest := slices.Concat(file[:start], file[end:]); bytes.Equal(file[start:end], sealOf(rest)) {
		return rest, true
	}
	return file, false
}
