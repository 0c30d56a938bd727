// Package textfile reads the files that people edit by hand, whatever their
// editor did to them. It knows encodings and JSON with comments, and nothing
// of what a file means. Its errors give a position and never quote the file,
// which may hold secrets.
package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSize = 128 << 20

// Read returns the file as UTF-8 without a byte order mark. It also accepts
// what Windows tools write: UTF-16 and Windows-1252.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxSize>>20)
	}
	data = TrimBOM(data)
	data, _, err = transform.Bytes(unicode.BOMOverride(unmarked(data).NewDecoder()), data)
	return data, err
}

// unmarked is the encoding of a file that has no byte order mark. The libraries
// that guess one look only at a file's start, and would miss a late accent.
func unmarked(data []byte) encoding.Encoding {
	switch {
	case len(data) > 1 && data[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case len(data) > 1 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data):
		return charmap.Windows1252
	}
	return encoding.Nop
}

// TrimBOM removes the byte order mark that Windows tools put before UTF-8.
func TrimBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

var position = regexp.MustCompile(`line \d+, column \d+`)

// JSON returns text as standard JSON, less any comments and trailing commas.
func JSON(text []byte) ([]byte, error) {
	if json.Valid(text) {
		return text, nil
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty")
	}
	// hujson recurses without a limit, so a file too deep for the standard
	// library must not reach it.
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > 1<<20 {
		return nil, errors.New("not valid JSON")
	}
	// A line comment needs its line end, which editors leave off the last line.
	text, err := hujson.Standardize(append(bytes.Clone(text), '\n'))
	if err != nil {
		return nil, fmt.Errorf("not valid JSON at %s: look for a missing comma, quote or bracket, or a single backslash", position.FindString(err.Error()))
	}
	if !json.Valid(text) {
		return nil, errors.New("the JSON is nested too deeply")
	}
	return text, nil
}
