package index

import (
	"bytes"
	"compress/flate"
	"io"
	"strings"
	"sync"
)

// packed is a compressed text. The index needs a note as it was typed only for the few
// excerpts that a result shows, and would otherwise hold the library twice.
type packed string

var packers = sync.Pool{New: func() any {
	packer, _ := flate.NewWriter(nil, flate.BestSpeed)
	return packer
}}

// Neither direction can fail, since both work in memory.
func pack(text string) packed {
	packer := packers.Get().(*flate.Writer)
	defer packers.Put(packer)
	var out bytes.Buffer
	packer.Reset(&out)
	_, _ = io.WriteString(packer, text)
	_ = packer.Close()
	return packed(out.String())
}

var unpackers = sync.Pool{New: func() any { return flate.NewReader(strings.NewReader("")) }}

func (p packed) String() string {
	unpacker := unpackers.Get().(io.Reader)
	defer unpackers.Put(unpacker)
	_ = unpacker.(flate.Resetter).Reset(strings.NewReader(string(p)), nil)
	text, _ := io.ReadAll(unpacker)
	return string(text)
}
