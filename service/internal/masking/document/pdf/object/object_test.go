package object

import (
	"bytes"
	"compress/lzw"
	"reflect"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

func TestParserReadsEachKindOfValue(t *testing.T) {
	for text, want := range map[string]Value{
		`(a(b)\)\061\0622\n\q` + "\\\r\nc)": String("a(b))122\nqc"),
		"<35 3>":                            String("50"),
		"/A#20b#":                           Name("A b#"),
		"[-.5 true null%note\n/N]":          Array{-.5, true, nil, Name("N")},
		"<</A(1)/A(2)(3)>>":                 Dict{"A": String("2"), "Spare": Array{String("1"), String("3"), nil}},
		"T*":                                Keyword("T*"),
	} {
		p := NewParser([]byte(text))
		if got := p.Next(); !reflect.DeepEqual(got, want) || p.More() || p.Err != nil {
			t.Errorf("%q gave %#v and %v", text, got, p.Err)
		}
	}
}

func TestUnpack(t *testing.T) {
	const text = "BT (a) Tj ET"
	var short bytes.Buffer // so short that the variants of LZW agree
	w := lzw.NewWriter(&short, lzw.MSB, 8)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	for filter, data := range map[Name][]byte{
		"FlateDecode":    Pack(Dict{}, []byte(text)).Data,
		"LZWDecode":      short.Bytes(),
		"ASCII85Decode":  []byte("6<#'U@4<<uC*5rE~>"),
		"ASCIIHexDecode": []byte("4254 20286129 20546a204554>"),
	} {
		f := &File{ctx: t.Context(), unpacked: map[*Stream][]byte{}}
		if got, err := f.Unpack(&Stream{Dict{"Filter": Array{filter}}, data}); string(got) != text || err != nil {
			t.Errorf("%s gave %q and %v", filter, got, err)
		}
		f.size = maxUnpacked - 1
		if _, err := f.Unpack(&Stream{Dict{"Filter": filter}, data}); api.CodeOf(err) != api.CodeTooLarge {
			t.Errorf("past the limit, %s gave %v", filter, err)
		}
	}
}

const (
	packedObjects = "%PDF-1.5\n1 0 obj<</Type/ObjStm/First 8/Length 9 0 R>>stream\n2 0 3 6 (old) [2 0 R]\nendstream endobj\n" +
		"4 0 obj<</Type/XRef/Root 3 0 R/Length 0>>stream\nendstream endobj startxref 0 %%EOF\n"
	update = "2 0 obj(new)endobj\ntrailer<<>>startxref 0 %%EOF\n"
)

func TestReadTakesTheLaterDefinition(t *testing.T) {
	for file, want := range map[string]String{packedObjects: "old", packedObjects + update: "new"} {
		f, err := Read(t.Context(), []byte(file))
		if err != nil {
			t.Fatal(err)
		}
		if got := As[String](As[Array](f.Trailer["Root"])[0]); got != want || f.Revised != (want == "new") || f.Stray {
			t.Errorf("got %q, revised %t and stray %t, want %q", got, f.Revised, f.Stray, want)
		}
	}
}

// FuzzRead holds that whatever is read can be written, and then reads the same.
func FuzzRead(f *testing.F) {
	f.Add([]byte(packedObjects + update))
	f.Add([]byte("1 0 obj<</Pages 2 0 R/A#00(\\051)>>endobj 2 0 obj<</Kids[3 0 R]>>endobj 3 0 obj<</Length 2>>stream\nab\nendstream trailer<</Root 1 0 R>>%%EOF"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read(t.Context(), data)
		if err != nil {
			if api.CodeOf(err) == "" {
				t.Fatalf("an error with no code: %v", err)
			}
			return
		}
		_, _ = file.Pages()
		for _, ref := range file.Objects {
			if stream, ok := ref.Value.(*Stream); ok {
				_, _ = file.Unpack(stream)
				delete(stream.Dict, "Type") // or its objects would be read as the copy's
			}
		}
		rewrite := func(from []byte) []byte {
			again, err := Read(t.Context(), from)
			if err != nil || again.Revised || again.Stray {
				t.Fatalf("%q reads as %+v, %v", from, again, err)
			}
			return Write(again.Trailer.Sub("Root"))
		}
		if once := rewrite(Write(file.Trailer.Sub("Root"))); !bytes.Equal(rewrite(once), once) {
			t.Fatalf("%q changes when it is written again", once)
		}
	})
}
