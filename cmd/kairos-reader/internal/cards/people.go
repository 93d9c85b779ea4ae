package cards

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/quotedprintable"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-vcard"
	"golang.org/x/text/encoding/htmlindex"

	"kairos/shared/api/result"
	"kairos/shared/content"
	"kairos/shared/text/lazy"
)

// People reads a .vcf file.
func People(source string) (reading content.Reading, err error) {
	var texts []string
	decoder := vcard.NewDecoder(strings.NewReader(modernized(strings.TrimSpace(source))))
	for {
		card, err := decoder.Decode()
		if errors.Is(err, io.EOF) && texts != nil {
			break
		}
		if err != nil {
			return content.Reading{}, content.Damaged("a contact card")
		}
		fields := cardFields(card)
		reading.Contacts = append(reading.Contacts, fields)
		texts = append(texts, describeCard(fields))
	}
	if len(reading.Contacts) > mostAsFields {
		reading.Notes = []string{fmt.Sprintf("contacts has the first %d of %d; the text has all.", mostAsFields, len(reading.Contacts))}
		reading.Contacts = reading.Contacts[:mostAsFields]
	}
	reading.Text = content.Tidy(strings.Join(texts, "\n"))
	return reading, nil
}

var bareType = lazy.Regexp(`(?i);(cell|home|work|voice|fax|pref|internet|jpeg|png)\b`)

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
			line = bareType().ReplaceAllString(head, ";TYPE=$1") + ":" + value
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
	return string(value)
}

// parts joins the pieces of a value such as an address.
func parts(value, separator string) string {
	pieces := strings.Split(strings.ReplaceAll(value, `\;`, ","), ";")
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return strings.TrimSpace(piece) == "" }), separator)
}

func cardFields(card vcard.Card) result.AttachedCard {
	all := func(name string) (values []string) {
		for _, field := range card[name] {
			values = append(values, parts(strings.TrimPrefix(valueOf(field), "tel:"), ", "))
		}
		return values
	}
	one := func(name string) string { return strings.ReplaceAll(valueOf(card.Get(name)), `\;`, ";") }
	family, given, _ := strings.Cut(one(vcard.FieldName), ";")
	fields := result.AttachedCard{
		Organization: strings.Join(all(vcard.FieldOrganization), ", "), JobTitle: one(vcard.FieldTitle), Emails: all(vcard.FieldEmail), Phones: all(vcard.FieldTelephone),
		Addresses: all(vcard.FieldAddress), URLs: all(vcard.FieldURL), Birthday: one(vcard.FieldBirthday), Note: one(vcard.FieldNote),
	}
	fields.Name = cmp.Or(one(vcard.FieldFormattedName), parts(given+";"+family, " "), fields.Organization)
	if day, err := time.Parse("20060102", fields.Birthday); err == nil {
		fields.Birthday = day.Format(time.DateOnly)
	}
	// Apple writes 1604 for a birthday without a year.
	if monthAndDay, found := strings.CutPrefix(fields.Birthday, "1604-"); found {
		fields.Birthday = "--" + monthAndDay
	}
	return fields
}

func describeCard(card result.AttachedCard) string {
	return labelled(
		line{"Name", card.Name},
		line{"Organization", card.Organization},
		line{"Job title", card.JobTitle},
		line{"Email", strings.Join(card.Emails, ", ")},
		line{"Phone", strings.Join(card.Phones, ", ")},
		line{"Address", strings.Join(card.Addresses, "; ")},
		line{"Link", strings.Join(card.URLs, " ")},
		line{"Birthday", card.Birthday},
		line{"Note", card.Note},
	)
}
