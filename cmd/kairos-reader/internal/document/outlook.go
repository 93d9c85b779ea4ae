package document

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"
	"golang.org/x/text/encoding/unicode"

	"kairos/shared/reader"
)

// compound is a file in Office's old format: its streams, by their paths.
type compound map[string][]byte

func parseCompound(data []byte) (compound, error) {
	file, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, reader.Damaged("an old Office document")
	}
	streams := compound{}
	// Streams can share their sectors, and so claim more than the file has.
	room := int64(len(data))
	for entry, err := file.Next(); err == nil && len(streams) < 20*mostMembers; entry, err = file.Next() {
		stream, _ := io.ReadAll(io.LimitReader(entry, room))
		room -= int64(len(stream))
		streams[strings.Join(append(slices.Clone(entry.Path), entry.Name), "/")] = stream
	}
	return streams, nil
}

func (c compound) has(name string) bool {
	_, has := c[name]
	return has
}

// The numbers of the properties of an Outlook message, and of its files.
const (
	subjectProperty       = 0x0037
	senderProperty        = 0x0C1A
	senderAddressProperty = 0x5D01
	ccProperty            = 0x0E03
	toProperty            = 0x0E04
	bodyProperty          = 0x1000
	richBodyProperty      = 0x1009
	htmlProperty          = 0x1013
	dataProperty          = 0x3701
	shortNameProperty     = 0x3704
	longNameProperty      = 0x3707
	displayNameProperty   = 0x3001
)

// The types of properties that hold a text or bytes.
const (
	objectType = 0x000D
	narrowType = 0x001E
	wideType   = 0x001F
	bytesType  = 0x0102
)

func textOfType(kind int, data []byte) string {
	if kind == wideType {
		data, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	}
	text, _ := decoded(reader.File{Data: bytes.TrimRight(data, "\x00")})
	return text
}

func (c compound) bytes(folder string, property, kind int) []byte {
	return c[fmt.Sprintf("%s__substg1.0_%04X%04X", folder, property, kind)]
}

func (c compound) text(folder string, property int) string {
	return cmp.Or(textOfType(wideType, c.bytes(folder, property, wideType)), textOfType(narrowType, c.bytes(folder, property, narrowType)))
}

// members are the files of an Outlook message. One that is a message itself has no bytes.
func (c compound) members() (members []member) {
	for _, path := range slices.Sorted(maps.Keys(c)) {
		if folder := path + "/"; strings.HasPrefix(path, "__attach_version1.0_") && !strings.Contains(path, "/") {
			name := cmp.Or(c.text(folder, longNameProperty), c.text(folder, shortNameProperty), c.text(folder, displayNameProperty), "attachment")
			data := c.bytes(folder, dataProperty, bytesType)
			members = append(members, member{name, func() (reader.File, error) {
				if data == nil {
					return reader.File{}, reader.OtherKind("an Outlook item inside another")
				}
				return reader.File{Name: name, Data: data}, nil
			}})
		}
	}
	return members
}

func (o *opener) readCompound(file reader.File) (reader.Reading, error) {
	if bytes.Contains(file.Data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")) {
		return reader.Reading{}, reader.Locked() // Office wraps a locked document in its old format
	}
	c, _ := parseCompound(file.Data)
	switch ending := endingOf(file.Name); {
	case c.has("__properties_version1.0"):
	case c.has("WordDocument") || ending == ".doc":
		return reader.Reading{}, reader.OtherKind("a Word document in the format before 2007 (doc)")
	case c.has("Workbook") || c.has("Book") || ending == ".xls":
		return reader.Reading{}, reader.OtherKind("an Excel workbook in the format before 2007 (xls)")
	case c.has("PowerPoint Document") || ending == ".ppt":
		return reader.Reading{}, reader.OtherKind("a PowerPoint presentation in the format before 2007 (ppt)")
	case ending == ".msg":
		return reader.Reading{}, reader.OtherKind("an Outlook message (msg) in a form that is not known")
	default:
		return reader.Reading{}, reader.OtherKind("in one of Office's formats before 2007")
	}
	var head strings.Builder
	for _, line := range [][2]string{
		{"From", strings.TrimSpace(c.text("", senderProperty) + " " + c.text("", senderAddressProperty))},
		{"To", c.text("", toProperty)}, {"Cc", c.text("", ccProperty)}, {"Subject", c.text("", subjectProperty)},
	} {
		if line[1] != "" {
			head.WriteString(line[0] + ": " + line[1] + "\n")
		}
	}
	reading := outlookBody(c.text("", bodyProperty), c.bytes("", htmlProperty, bytesType), c.bytes("", richBodyProperty, bytesType) != nil)
	reading.Text = reader.Tidy(head.String() + "\n" + reading.Text)
	return o.withMembers(reading, c.members())
}

func outlookBody(plain string, page []byte, hasRichText bool) reader.Reading {
	if page != nil {
		markup, _ := decoded(reader.File{Data: page})
		if reading, err := readPage(markup); err == nil && reading.Text != "" {
			return reading
		}
	}
	if plain == "" && hasRichText {
		return reader.Reading{Missing: []reader.Gap{{What: "its own text", Why: "That is in Outlook's packed rich text. The message around it mostly has the same."}}}
	}
	return reader.Reading{Text: reader.Tidy(plain)}
}
