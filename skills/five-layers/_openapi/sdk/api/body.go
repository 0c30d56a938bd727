package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A body is a run of texts and open files. Its size is known beforehand, since
// many servers refuse a request without one.
type body struct {
	text  bytes.Buffer // what follows the last part
	parts []io.Reader
	files []*os.File
	size  int64
}

// setBody gives a request its fields, in a body of that media type.
func setBody(req *http.Request, mediaType string, fields []given) (err error) {
	b := &body{}
	switch {
	case mediaType == "application/x-www-form-urlencoded":
		err = b.form(fields)
	case mediaType == "multipart/form-data":
		mediaType, err = b.multipart(fields)
	case len(fields) == 1 && fields[0].field.Style == StyleWhole:
		err = b.whole(fields[0], strings.Contains(mediaType, "json"))
	case strings.Contains(mediaType, "json"):
		err = b.object(fields)
	}
	if err != nil {
		b.Close()
		return err
	}
	req.Header.Set("Content-Type", mediaType)
	req.ContentLength = b.size + int64(b.text.Len())
	switch {
	case req.ContentLength == 0:
		return b.Close()
	case b.files == nil:
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(b.text.Bytes())), nil }
		req.Body, _ = req.GetBody()
	default:
		req.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(append(b.parts, &b.text)...), b}
	}
	return nil
}

func (b *body) whole(g given, asJSON bool) error {
	switch {
	case g.files != nil:
		return b.addFile(g.field, string(g.files[0]))
	case asJSON:
		b.text.Write(g.value)
	default:
		b.text.WriteString(scalar(g.value))
	}
	return nil
}

func (b *body) object(fields []given) error {
	members := map[string]json.RawMessage{}
	for _, g := range fields {
		members[g.field.Wire] = g.value
	}
	data, err := json.Marshal(members)
	b.text.Write(data)
	return err
}

func (b *body) form(fields []given) error {
	values := url.Values{}
	for _, g := range fields {
		if err := g.addTo(values); err != nil {
			return err
		}
	}
	b.text.WriteString(values.Encode())
	return nil
}

// multipart sends an object as a part of JSON, and puts the files last, where
// servers that stream them want them. Its writer cannot fail: it writes to memory.
func (b *body) multipart(fields []given) (mediaType string, err error) {
	w, values := multipart.NewWriter(&b.text), url.Values{}
	for _, g := range fields {
		if _, members := split(g.value); members != nil && g.field.Style == "" {
			part, _ := w.CreatePart(textproto.MIMEHeader{
				"Content-Disposition": {fmt.Sprintf("form-data; name=%q", g.field.Wire)},
				"Content-Type":        {"application/json"},
			})
			_, _ = part.Write(g.value)
		} else if g.files == nil {
			err = cmp.Or(err, g.addTo(values))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			_ = w.WriteField(name, value)
		}
	}
	for _, g := range fields {
		for _, file := range g.files {
			path := string(file)
			_, _ = w.CreatePart(textproto.MIMEHeader{
				"Content-Disposition": {multipart.FileContentDisposition(g.field.Wire, filepath.Base(path))},
				"Content-Type":        {cmp.Or(mime.TypeByExtension(filepath.Ext(path)), "application/octet-stream")},
			})
			err = cmp.Or(err, b.addFile(g.field, path))
		}
	}
	return w.FormDataContentType(), cmp.Or(err, w.Close())
}

func (b *body) addFile(f Field, path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() { // a pipe has no size, and opening one can block
		return Invalidf(f.Name, "must be the path of a file, not of a folder or a pipe")
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(path)
	}
	if err != nil {
		return Invalidf(f.Name, "must be the path of a file: %w", WithoutPath(err))
	}
	b.size += int64(b.text.Len()) + info.Size()
	b.parts, b.files = append(b.parts, strings.NewReader(b.text.String()), file), append(b.files, file)
	b.text.Reset()
	return nil
}

func (b *body) Close() error {
	for _, file := range b.files {
		file.Close()
	}
	return nil
}

// Files returns the files that a field of an input names.
func (f Field) Files(in any) []File {
	switch value := reflect.ValueOf(in).FieldByIndex(f.index).Interface().(type) {
	case File:
		return []File{value}
	case *File:
		if value != nil {
			return []File{*value}
		}
	case []File:
		return value
	}
	return nil
}
