package object

import (
	"bytes"
	"encoding/ascii85"
	"io"

	"github.com/klauspost/compress/zlib"
	"golang.org/x/image/tiff/lzw"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// maxUnpacked is for all the streams of a file together.
const maxUnpacked = 128 << 20

// Unpack returns a stream's content. It is not for pictures, which have filters of
// their own.
func (f *File) Unpack(s *Stream) ([]byte, error) {
	if data, ok := f.unpacked[s]; ok {
		return data, nil
	}
	for _, parameters := range List(s.Dict["DecodeParms"]) {
		if As[float64](As[Dict](parameters)["Predictor"]) > 1 {
			return nil, unknownFilter()
		}
	}
	data := s.Data
	for _, filter := range List(s.Dict["Filter"]) {
		if len(bytes.TrimSpace(data)) == 0 {
			break
		}
		r, err := decoder(As[Name](filter), data)
		if err != nil {
			return nil, err
		}
		if data, err = io.ReadAll(io.LimitReader(r, int64(maxUnpacked-f.size+1))); err != nil {
			return nil, Damaged()
		}
		if f.size += len(data); f.size > maxUnpacked {
			return nil, TooLarge(maxUnpacked>>20, "MB once unpacked")
		}
		if err := memory.Reserve(f.ctx, int64(len(data))); err != nil {
			return nil, err
		}
	}
	f.unpacked[s] = data
	return data, f.ctx.Err()
}

func decoder(filter Name, data []byte) (io.Reader, error) {
	switch filter {
	case "FlateDecode":
		r, err := zlib.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, Damaged()
		}
		return r, nil
	case "LZWDecode":
		return lzw.NewReader(bytes.NewReader(data), lzw.MSB, 8), nil
	case "ASCII85Decode":
		data, _, _ = bytes.Cut(data, []byte("~"))
		return ascii85.NewDecoder(bytes.NewReader(data)), nil
	case "ASCIIHexDecode":
		return bytes.NewReader(unhex(data)), nil
	}
	return nil, unknownFilter()
}

func unknownFilter() error {
	return api.Errorf(api.CodeUnreadable, "cannot read a PDF whose text has a rare kind of compression; rewrite it with qpdf, or print it to a new PDF")
}

// Pack returns a stream that holds data compressed. It adds the filter to dict.
func Pack(dict Dict, data []byte) *Stream {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data) // a buffer takes everything
	_ = w.Close()
	dict["Filter"] = Name("FlateDecode")
	return &Stream{dict, packed.Bytes()}
}
