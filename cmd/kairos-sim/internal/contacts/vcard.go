package contacts

import (
	"strings"
	"time"
)

var vcardNames = [][2]string{{"phones", "TEL"}, {"emails", "EMAIL"}, {"addresses", "ADR"}, {"urls", "URL"}, {"relatedNames", "X-ABRELATEDNAMES"}}

func (p *person) vcard() string {
	card := "BEGIN:VCARD\nVERSION:3.0\n" + p.content() + "REV:" + p.modified.UTC().Format(time.RFC3339) + "\nEND:VCARD\n"
	return strings.ReplaceAll(card, "\n", "\r\n")
}

// content is the lines of the vCard that hold what the card says.
func (p *person) content() string {
	var card strings.Builder
	line := func(name, value string) {
		if strings.Trim(value, ";") != "" {
			card.WriteString(name + ":" + strings.ReplaceAll(value, "\n", `\n`) + "\n")
		}
	}
	line("N", p.Last+";"+p.First+";;;")
	line("FN", p.Name)
	line("NICKNAME", p.Nickname)
	line("ORG", p.Organization+";"+p.Department)
	line("TITLE", p.Job)
	line("NOTE", p.Note)
	for _, names := range vcardNames {
		for _, l := range p.values[names[0]] {
			line(names[1], l.formatted())
			line("X-ABLabel", l.label)
		}
	}
	if p.born.Year() == noYear {
		line("BDAY;X-APPLE-OMIT-YEAR=1604", p.born.Format(time.DateOnly))
	} else if !p.born.IsZero() {
		line("BDAY", p.born.Format(time.DateOnly))
	}
	if p.company {
		line("X-ABShowAs", "COMPANY")
	}
	for _, g := range p.app.groups {
		if g.has(p) {
			line("CATEGORIES", g.name)
		}
	}
	return card.String()
}
