package pdf

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"

	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// An output is the masked file's pages so far.
type output struct {
	pages []*object.Ref
	fonts fonts
	size  int
}

func newOutput() *output { return &output{fonts: fonts{}} }

func (o *output) addPage(ctx context.Context, original *page, c *canvas, spans []span, uninspected bool) error {
	b := c.bounds
	content := fmt.Appendf(nil, "q %.3f 0 0 %.3f %.3f %.3f cm /Page Do Q\n", b.width(), b.height(), b.left, b.bottom)
	used := object.Dict{}
	text := object.Pack(object.Dict{}, o.fonts.appendText(content, spans, used))
	picture := packImage(c.RGBA, original.artwork.pictures > 0)
	page := object.Dict{
		"MediaBox":  b.rectangle(),
		"Contents":  &object.Ref{Value: text},
		"Resources": object.Dict{"Font": used, "XObject": object.Dict{"Page": &object.Ref{Value: picture}}},
	}
	if rotation := int(object.As[float64](original.dict["Rotate"])) / 90 % 4; rotation != 0 {
		page["Rotate"] = float64((rotation + 4) % 4 * 90)
	}
	if unit := object.As[float64](original.dict["UserUnit"]); unit > 0 {
		page["UserUnit"] = unit
	}
	if uninspected {
		page[uninspectedKey] = 1.0
	}
	o.pages = append(o.pages, &object.Ref{Value: page})
	const overhead = 4 << 10
	size := len(text.Data) + len(picture.Data) + overhead
	if o.size += size; o.size > maxSize {
		return object.TooLarge(maxSize>>20, "MB once masked")
	}
	return memory.Reserve(ctx, 2*int64(size)) // as objects, and then as a file
}

// packImage uses JPEG for a page with pictures. Print needs sharp edges but few
// shades, so any other page gets 16 of each colour, or of grey.
func packImage(picture *image.RGBA, hasPictures bool) *object.Stream {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	dict := object.Dict{
		"Subtype": object.Name("Image"), "Width": float64(width), "Height": float64(height),
		"ColorSpace": object.Name("DeviceRGB"), "BitsPerComponent": 4.0,
	}
	if hasPictures {
		var packed bytes.Buffer
		_ = jpeg.Encode(&packed, picture, &jpeg.Options{Quality: 85}) // the size is within its limit
		dict["Filter"], dict["BitsPerComponent"] = object.Name("DCTDecode"), 8.0
		return &object.Stream{Dict: dict, Data: packed.Bytes()}
	}
	channels := 3
	if isGrey(picture) {
		channels, dict["ColorSpace"] = 1, object.Name("DeviceGray")
	}
	stride := (width*channels + 1) / 2
	samples := make([]byte, stride*height)
	for y := range height {
		from, to, n := picture.Pix[y*picture.Stride:], samples[y*stride:], 0
		for x := range width {
			for _, shade := range from[4*x:][:channels] {
				to[n/2] |= byte((uint(shade)+8)/17) << (4 * (1 - uint(n)%2))
				n++
			}
		}
	}
	return object.Pack(dict, samples)
}

func isGrey(picture *image.RGBA) bool {
	for p := picture.Pix; len(p) >= 4; p = p[4:] {
		if p[0] != p[1] || p[1] != p[2] {
			return false
		}
	}
	return true
}
