// Package picture brings a picture to a kind and size that MCP clients take.
package picture

import (
	"bytes"
	"image"
	_ "image/gif" // each of these adds a kind to image.Decode
	"image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"kairos/shared/api/result"
	"kairos/shared/reader"
)

const (
	mostMegapixels = 64
	longestSide    = 1568
	// mostBytes stays, in base64, under the 1 MB at which clients refuse a result.
	mostBytes = 600 << 10
)

// Is reports whether the bytes start as a picture does.
func Is(data []byte) bool {
	_, _, err := image.DecodeConfig(bytes.NewReader(data))
	return err == nil
}

// Read gives the picture as it is if it is small enough, and otherwise as a smaller JPEG.
func Read(data []byte) (reader.Reading, error) {
	size, kind, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && int64(size.Width)*int64(size.Height) > mostMegapixels*1e6 {
		return reader.Reading{}, reader.PastLimit(mostMegapixels, "megapixels")
	}
	whole, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || whole.Bounds().Empty() {
		return reader.Reading{}, reader.Damaged("a picture")
	}
	side := max(size.Width, size.Height)
	turn := orientation(data)
	isTaken := kind != "tiff" && kind != "bmp" && turn == upright
	if isTaken && side <= longestSide && len(data) <= mostBytes {
		return reader.Reading{Picture: &result.Picture{Type: "image/" + kind, Width: size.Width, Height: size.Height, Data: data}}, nil
	}
	for wanted := min(side, longestSide); ; wanted = wanted * 3 / 4 {
		small := turned(scaled(whole, max(1, size.Width*wanted/side), max(1, size.Height*wanted/side)), turn)
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, small, &jpeg.Options{Quality: 80}); err != nil {
			return reader.Reading{}, err
		}
		if encoded.Len() <= mostBytes {
			return reader.Reading{Picture: &result.Picture{Type: "image/jpeg", Width: small.Bounds().Dx(), Height: small.Bounds().Dy(), Data: encoded.Bytes()}}, nil
		}
	}
}

// scaled draws on white, since JPEG has no transparency.
func scaled(whole image.Image, width, height int) *image.RGBA {
	small := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(small, small.Bounds(), image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(small, small.Bounds(), whole, whole.Bounds(), draw.Over, nil)
	return small
}

// Exif's orientations, of which the mirrored ones are left alone.
const (
	upright    = 1
	upsideDown = 3
	turnRight  = 6
	turnLeft   = 8
)

// orientation finds Exif's entry by its fixed start, in either byte order. A phone stores an
// upright photo on its side, and encoding it anew loses the entry.
func orientation(data []byte) byte {
	_, exif, _ := bytes.Cut(data[:min(len(data), 4096)], []byte("Exif\x00\x00"))
	for _, entry := range []string{"\x01\x12\x00\x03\x00\x00\x00\x01\x00", "\x12\x01\x03\x00\x01\x00\x00\x00"} {
		if _, value, _ := bytes.Cut(exif, []byte(entry)); len(value) > 0 && bytes.IndexByte([]byte{upsideDown, turnRight, turnLeft}, value[0]) >= 0 {
			return value[0]
		}
	}
	return upright
}

func turned(picture *image.RGBA, turn byte) *image.RGBA {
	quarters := map[byte]int{turnRight: 1, upsideDown: 2, turnLeft: 3}[turn]
	for range quarters {
		size := picture.Bounds().Size()
		next := image.NewRGBA(image.Rect(0, 0, size.Y, size.X))
		for y := range size.Y {
			for x := range size.X {
				next.SetRGBA(size.Y-1-y, x, picture.RGBAAt(x, y))
			}
		}
		picture = next
	}
	return picture
}
