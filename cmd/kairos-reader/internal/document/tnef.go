package document

import (
	"cmp"
	"encoding/binary"
	"slices"

	"kairos/shared/reader"
)

// tnef is a winmail.dat, for which Go has no kept library.
type tnef struct {
	body        string
	page        []byte
	hasRichText bool
	members     []member
	isCut       bool
}

// fields reads little-endian values. Past the end it gives zeros, and sets isCut.
type fields struct {
	rest  []byte
	isCut bool
}

func (f *fields) take(count int) []byte {
	if count < 0 || count > len(f.rest) {
		f.isCut = true
		f.rest = nil
		return nil
	}
	taken := f.rest[:count:count]
	f.rest = f.rest[count:]
	return taken
}

func (f *fields) number(size int) int {
	var padded [4]byte
	copy(padded[:], f.take(size))
	return int(binary.LittleEndian.Uint32(padded[:]))
}

// padded takes bytes that are filled up to a multiple of four.
func (f *fields) padded(count int) []byte {
	taken := f.take(count)
	f.take(min(-count&3, len(f.rest)))
	return taken
}

func parseTNEF(data []byte) (t tnef) {
	const body, fileBegins, fileTitle, fileData, messageProperties, fileProperties = 0x800C, 0x9002, 0x8010, 0x800F, 0x9003, 0x9005
	f := fields{rest: data}
	f.take(len(tnefMagic) + 2)
	files := []reader.File{{}} // the first takes what comes before any file
	// Less than an attribute's frame is padding.
	for len(f.rest) >= 11 {
		f.take(1)
		id := f.number(4) & 0xFFFF
		value := f.take(f.number(4))
		f.take(2)
		switch file := &files[len(files)-1]; id {
		case body:
			t.body = textOfType(narrowType, value)
		case fileBegins:
			files = append(files, reader.File{Name: "attachment"})
		case fileTitle:
			file.Name = cmp.Or(textOfType(narrowType, value), file.Name)
		case fileData:
			file.Data = value
		case messageProperties, fileProperties:
			eachProperty(value, func(property, kind int, value []byte) { t.take(file, property, kind, value) })
		}
	}
	t.isCut = f.isCut
	for _, file := range files[1:min(len(files), mostMembers)] {
		t.members = append(t.members, memberOf(file))
	}
	return t
}

func (t *tnef) take(file *reader.File, property, kind int, value []byte) {
	const identifierBytes = 16
	switch {
	case property == longNameProperty:
		file.Name = cmp.Or(textOfType(kind, value), file.Name)
	case property == dataProperty && kind == objectType:
		file.Data = value[min(len(value), identifierBytes):]
	case property == dataProperty:
		file.Data = value
	case property == bodyProperty:
		t.body = textOfType(kind, value)
	case property == htmlProperty:
		t.page = value
	case property == richBodyProperty:
		t.hasRichText = true
	}
}

// eachProperty visits those with a text or bytes, and steps over the others.
func eachProperty(data []byte, visit func(property, kind int, value []byte)) {
	const several, firstNamed, identifierBytes = 0x1000, 0x8000, 16
	sizes := map[int]int{0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: identifierBytes}
	f := fields{rest: data}
	for count := f.number(4); count > 0 && !f.isCut; count-- {
		kind, property := f.number(2), f.number(2)
		if property >= firstNamed {
			f.take(identifierBytes)
			if isText, length := f.number(4) == 1, f.number(4); isText {
				f.padded(length)
			}
		}
		hasLength := slices.Contains([]int{objectType, narrowType, wideType, bytesType}, kind&^several)
		values := 1
		if hasLength || kind&several != 0 {
			values = f.number(4)
		}
		for ; values > 0 && !f.isCut; values-- {
			if hasLength {
				visit(property, kind, f.padded(f.number(4)))
			} else {
				f.take(cmp.Or(sizes[kind&^several], 4))
			}
		}
	}
}

func (o *opener) readTNEF(file reader.File) (reader.Reading, error) {
	t := parseTNEF(file.Data)
	reading := outlookBody(t.body, t.page, t.hasRichText)
	if t.isCut {
		reading.Missing = append(reading.Missing, reader.Gap{What: "its last files", Why: "The file breaks off."})
	}
	return o.withMembers(reading, t.members)
}
