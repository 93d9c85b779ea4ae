package cards

import (
	"errors"
	"fmt"
	"io"
	"mime/quotedprintable"
	"strings"

	"github.com/emersion/go-vcard"
	"golang.org/x/text/encoding/htmlindex"

	"kairos/shared/reader"
)

// People reads a .vcf file.
func People(source string) (reading reader.Reading, err error) {
	var texts []string
	decoder := vcard.NewDecoder(strings.NewReader(modernized(strings.TrimSpace(source))))
	for {
		card, err := decoder.Decode()
		if errors.Is(err, io.EOF) && texts != nil {
			break
		}
		if err != nil {
			return reader.Reading{}, reader.Damaged("a contact card")
		}
		p := newPerson(card)
		fields := p.fields()
		reading.Contacts = append(reading.Contacts, fields)
		texts = append(texts, p.describe(fields))
	}
	if len(reading.Contacts) > mostAsFields {
		reading.Notes = []string{fmt.Sprintf("contacts has the first %d of %d; the text has all.", mostAsFields, len(reading.Contacts))}
		reading.Contacts = reading.Contacts[:mostAsFields]
	}
	reading.Text = reader.Tidy(strings.Join(texts, "\n"))
	return reading, nil
}

// namedParameters gives each bare parameter of a line's head its name.
func namedParameters(head string) string {
	pieces := strings.Split(head, ";")
	for i := 1; i < len(pieces); i++ {
		if strings.EqualFold(pieces[i], "QUOTED-PRINTABLE") {
			pieces[i] = "ENCODING=" + pieces[i]
		} else if !strings.ContainsAny(pieces[i], `="`) {
			pieces[i] = "TYPE=" + pieces[i]
		}
	}
	return strings.Join(pieces, ";")
}

// modernized rewrites what phones still export as vCard 2.1: types without TYPE=, and lines
// that are continued by an equals sign.
func modernized(source string) string {
	var out strings.Builder
	isQuoted := false
	continues := false
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, "\r\n")
		if head, value, found := strings.Cut(line, ":"); found && !continues && !strings.HasPrefix(line, " ") {
			isQuoted = strings.Contains(strings.ToUpper(head), "QUOTED-PRINTABLE")
			line = namedParameters(head) + ":" + value
		}
		if continues = isQuoted && strings.HasSuffix(line, "="); continues {
			out.WriteString(line[:len(line)-1])
		} else {
			out.WriteString(line + "\r\n")
		}
	}
	return out.String()
}

func valueOf(field *vcard.Field) string {
	if field == nil {
		return ""
	}
	if !strings.EqualFold(field.Params.Get("ENCODING"), "quoted-printable") {
		return field.Value
	}
	decoded := io.Reader(quotedprintable.NewReader(strings.NewReader(field.Value)))
	if encoding, err := htmlindex.Get(field.Params.Get("CHARSET")); err == nil {
		decoded = encoding.NewDecoder().Reader(decoded)
	}
	value, _ := io.ReadAll(decoded) // as far as it can be read
	return strings.ReplaceAll(string(value), "\r\n", "\n")
}
