package document

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"kairos/shared/reader"
	"kairos/shared/text/lazy"
)

// pass is Wallet's pass.json. One of its kinds is set.
type pass struct {
	OrganizationName, Description, LogoText string
	RelevantDate, ExpirationDate            string
	Voided                                  bool
	Barcode                                 barcode
	Barcodes                                []barcode
	BoardingPass, Coupon, EventTicket       passFields
	Generic, StoreCard                      passFields
}

type barcode struct{ Message, AltText string }

type passFields struct {
	HeaderFields, PrimaryFields, SecondaryFields, AuxiliaryFields, BackFields []passField
}

type passField struct {
	Key, Label, CurrencyCode string
	// Value is a text or a number.
	Value any
}

var translation = lazy.Regexp(`"((?:[^"\\]|\\.)*)"\s*=\s*"((?:[^"\\]|\\.)*)"\s*;`)

// translationsOf gives a pass's texts by their keys, in English or else in its first language.
func translationsOf(zipped *zip.Reader) map[string]string {
	texts := map[string]string{}
	tables, _ := fs.Glob(zipped, "*.lproj/pass.strings")
	if len(tables) == 0 {
		return texts
	}
	data, _ := fs.ReadFile(zipped, tables[max(0, slices.IndexFunc(tables, func(name string) bool { return strings.HasPrefix(name, "en") }))])
	table, _ := decoded(reader.File{Data: data})
	unescape := strings.NewReplacer(`\"`, `"`, `\n`, "\n", `\\`, `\`)
	for _, match := range translation().FindAllStringSubmatch(table, -1) {
		texts[unescape.Replace(match[1])] = unescape.Replace(match[2])
	}
	return texts
}

func readPass(zipped *zip.Reader) (reader.Reading, error) {
	var p pass
	data, err := fs.ReadFile(zipped, "pass.json")
	if err == nil {
		source, _ := decoded(reader.File{Data: data})
		// Wallet accepts a comma before a closing bracket.
		data, err = hujson.Standardize([]byte(strings.TrimPrefix(source, "\ufeff")))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err == nil {
		err = decoder.Decode(&p)
	}
	if _, isOddValue := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !isOddValue {
		return reader.Reading{}, reader.Damaged("a Wallet pass")
	}
	texts := translationsOf(zipped)
	var text strings.Builder
	text.WriteString("[Wallet pass]\n")
	add := func(label, value string) {
		if value != "" {
			text.WriteString(cmp.Or(texts[label], label) + ": " + cmp.Or(texts[value], value) + "\n")
		}
	}
	add("From", p.OrganizationName)
	add("Title", p.LogoText)
	add("Description", p.Description)
	if p.Voided {
		add("State", "void")
	}
	for _, kind := range []passFields{p.BoardingPass, p.Coupon, p.EventTicket, p.Generic, p.StoreCard} {
		for _, field := range slices.Concat(kind.HeaderFields, kind.PrimaryFields, kind.SecondaryFields, kind.AuxiliaryFields, kind.BackFields) {
			if field.Value != nil {
				add(cmp.Or(field.Label, field.Key), strings.TrimSpace(fmt.Sprint(field.Value, " ", field.CurrencyCode)))
			}
		}
	}
	add("When", p.RelevantDate)
	add("Expires", p.ExpirationDate)
	code := append(p.Barcodes, p.Barcode)[0]
	add("Barcode", cmp.Or(code.AltText, code.Message))
	return reader.Reading{Text: reader.Tidy(text.String())}, nil
}
