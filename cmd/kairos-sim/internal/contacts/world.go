package contacts

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-vcard"

	"kairos/cmd/kairos-sim/internal/mac"
)

const noYear = 1604

// Load implements mac.App. A card's CATEGORIES are its groups.
func (a *App) Load(world mac.World) error {
	settings := struct {
		Me *string `json:"me"`
	}{&a.me}
	if err := world.Section("contacts", &settings); err != nil {
		return err
	}
	known := map[string]*person{}
	for _, p := range a.people {
		known[p.ID] = p
	}
	return world.Files("contacts", ".vcf", func(file string, data []byte) error {
		decoder := vcard.NewDecoder(bytes.NewReader(bytes.ReplaceAll(data, []byte("\r"), nil)))
		for place := 0; ; place++ {
			card, err := decoder.Decode()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			p := parseCard(card)
			p.ID = idOf(cmp.Or(card.Value(vcard.FieldUID), card.Value("X-ABUID"), fmt.Sprint(file, place, p.Name)), "ABPerson")
			p.modified = revised(card, a.mac.Now())
			p.created = p.modified
			if earlier := known[p.ID]; earlier != nil {
				p.created = earlier.created
				p.modified = a.mac.Now().Truncate(time.Second)
				*earlier = *p
				p = earlier
				a.leaveGroups(p)
			} else {
				known[p.ID] = p
				a.people = append(a.people, p)
			}
			a.adopt(p)
			for _, name := range card.Categories() {
				a.join(p, name)
			}
		}
	})
}

// revised is the card's REV, in either of its spellings.
func revised(card vcard.Card, otherwise time.Time) time.Time {
	compact := strings.NewReplacer("-", "", ":", "").Replace(card.Value(vcard.FieldRevision))
	if at, err := time.Parse("20060102T150405Z", compact); err == nil {
		return at
	}
	return otherwise.Truncate(time.Second)
}

func idOf(source, kind string) string {
	sum := sha256.Sum256([]byte(source))
	return fmt.Sprintf("%X-%X-%X-%X-%X:%s", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16], kind)
}

func (a *App) leaveGroups(p *person) {
	for _, g := range a.groups {
		g.members = slices.DeleteFunc(g.members, func(member *person) bool { return member == p })
	}
}

func (a *App) join(p *person, name string) {
	if name == "" {
		return
	}
	at := slices.IndexFunc(a.groups, func(g *group) bool { return g.name == name })
	if at < 0 {
		at = len(a.groups)
		a.groups = append(a.groups, &group{id: idOf(name, "ABGroup"), name: name})
	}
	a.groups[at].members = append(a.groups[at].members, p)
}

var unescape = strings.NewReplacer(`\:`, ":", `\;`, ";", `\"`, `"`).Replace

func parseCard(card vcard.Card) *person {
	value := func(field string) string { return unescape(card.Value(field)) }
	p := &person{Nickname: value(vcard.FieldNickname), Job: value(vcard.FieldTitle), Note: value(vcard.FieldNote), values: map[string][]*labelled{}}
	p.phoneticFirst = value("X-PHONETIC-FIRST-NAME")
	p.phoneticMiddle = value("X-PHONETIC-MIDDLE-NAME")
	p.phoneticLast = value("X-PHONETIC-LAST-NAME")
	p.maiden = value("X-MAIDENNAME")
	p.Organization, p.Department, _ = strings.Cut(card.Value(vcard.FieldOrganization), ";")
	if name := card.Name(); name != nil {
		p.First = name.GivenName
		p.Last = name.FamilyName
	}
	p.Name = cmp.Or(strings.TrimSpace(value(vcard.FieldFormattedName)), strings.TrimSpace(p.First+" "+p.Last), p.Organization)
	p.company = p.First+p.Last == ""
	if day := strings.Replace(value(vcard.FieldBirthday), "--", fmt.Sprint(noYear), 1); day != "" {
		day, _, _ = strings.Cut(day, "T")
		p.born, _ = time.Parse("20060102", strings.ReplaceAll(day, "-", ""))
	}
	for plural, name := range map[string]string{"phones": "TEL", "emails": "EMAIL", "urls": "URL", "relatedNames": "X-ABRELATEDNAMES", "addresses": "ADR"} {
		for _, field := range card[name] {
			parts := map[string]string{"value": unescape(field.Value)}
			if name == "ADR" {
				parts = parseAddress(field.Value)
			}
			p.values[plural] = append(p.values[plural], &labelled{class: labelledClasses[plural], plural: plural, label: labelOf(card, field), parts: parts})
		}
	}
	return p
}

// parseAddress puts the post box and the extended address into the street.
func parseAddress(value string) map[string]string {
	fields := append(strings.Split(value, ";"), make([]string, 7)...)
	parts := map[string]string{}
	for i, name := range addressParts {
		parts[name] = fields[2+i]
	}
	parts["street"] = strings.Join(slices.DeleteFunc(fields[:3], func(line string) bool { return line == "" }), "\n")
	return parts
}

// adopt ties a loaded card to the app, and its numbers and addresses to the card.
func (a *App) adopt(p *person) {
	p.app = a
	for plural, all := range p.values {
		for i, l := range all {
			l.owner = p
			l.id = fmt.Sprintf("%.24s%s-%d", p.ID, strings.ToUpper(plural), i)
		}
	}
}

// labelOf gives built-in labels as Apple's tokens.
func labelOf(card vcard.Card, field *vcard.Field) string {
	for _, custom := range card["X-ABLABEL"] {
		if custom.Group == field.Group && field.Group != "" {
			return custom.Value
		}
	}
	for _, known := range [][2]string{{"cell", "Mobile"}, {"pager", "Pager"}, {"main", "Main"}, {"home", "Home"}, {"work", "Work"}, {"other", "Other"}} {
		if field.Params.HasType(known[0]) && field.Params.HasType("fax") {
			return "_$!<" + known[1] + "FAX>!$_"
		} else if field.Params.HasType(known[0]) {
			return "_$!<" + known[1] + ">!$_"
		}
	}
	return ""
}

// Generate invents cards, the first of them for mac.People.
func Generate(g mac.Generator) error {
	var cards strings.Builder
	for i := range g.Count(40, 10_000) {
		who := mac.Person{
			First: g.Pick("Ada", "Bruno", "Chloé", "Dmitri", "Elif", "Farid", "Greta", "Hugo", "Imani", "Joon"),
			Last:  g.Pick("Alder", "Berg", "Castro", "Dunn", "Eze", "Falk", "Gómez", "Holm") + g.Pick("", "son", "ova", "ini", "berg"), Address: fmt.Sprintf("person%d@example.com", i),
		}
		if i < len(mac.People) {
			who = mac.People[i]
		}
		fmt.Fprintf(&cards, "BEGIN:VCARD\nVERSION:3.0\nUID:card-%d\nN:%s;%s;;;\nTEL;TYPE=CELL:+1 555 %07d\n", i, who.Last, who.First, 100+i)
		sometimes := func(oneIn int, line string) {
			if i%oneIn == 0 || i < len(mac.People) && oneIn < 10 {
				cards.WriteString(line + "\n")
			}
		}
		sometimes(2, "EMAIL;TYPE=WORK:"+who.Address)
		sometimes(3, "ORG:"+g.Pick("Acme", "Northwind", "Harbour Café"))
		sometimes(4, "BDAY:"+g.Today.AddDate(-20-g.IntN(50), 0, i%365).Format(time.DateOnly))
		sometimes(5, fmt.Sprintf("ADR;TYPE=HOME:;;%d Mill Lane;Springfield;;;", i+1))
		sometimes(6, "CATEGORIES:"+g.Pick("Family", "Work", "Choir"))
		sometimes(25, "URL:https://example.org/"+who.First)
		sometimes(30, "X-ABRELATEDNAMES:"+g.Pick("Ada", "Hugo"))
		cards.WriteString("END:VCARD\n")
	}
	return g.Write("contacts/people.vcf", cards.String())
}
