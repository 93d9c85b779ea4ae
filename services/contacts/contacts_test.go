package contacts_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

type args = simtest.Args

var cards = simtest.Files{"contacts/all.vcf": simtest.Card("Jürgen", "Weiß", "TEL;TYPE=CELL:+49 (0)30 123456", "TEL;TYPE=WORK,FAX:555-0100 x12", "BDAY:1980-01-02", "CATEGORIES:Work") +
	simtest.Card("Jurgen", "Weiss", "BDAY:--01-02", "CATEGORIES:Work,Family") +
	simtest.Card("Ines", "Carvalho", "item1.TEL:0171/234 56 78", "item1.X-ABLabel:Boat Phone", "BDAY;X-APPLE-OMIT-YEAR=1604:1604-02-29") +
	simtest.Card("Amara", "Okafor", "ORG:Harbour Café", "ADR:;;1 Pier;;;94103-1234;", "BDAY:1990-07-15")}

func TestSearchAndScope(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "contacts", Files: cards})
	claude := mac.Client()
	mac.Set("contacts.shift", "once")
	for query, name := range map[string]string{
		"030 123456": "Jürgen Weiß", "004930123456": "Jürgen Weiß", "(555) 0100": "Jürgen Weiß", "+49 171 2345678": "Ines Carvalho", "Carvalho, Ines": "Ines Carvalho", "94103-1234": "Amara Okafor", "cafe harbour": "Amara Okafor", "+44 20 7946 0000": "",
		`"harbour cafe"`: "Amara Okafor", `"cafe harbour"`: "", "ines OR amara": "Amara Okafor|Ines Carvalho", "amara -harbour": "", `"Carvalho, Ines"`: "Ines Carvalho",
	} {
		claude.Call("contacts_search", args{"query": query}).Want("contacts.*.name", name)
	}
	claude.Call("contacts_search", args{"query": "123456"}).Get("contacts").Where("name", "Jürgen Weiß").Want("phones.*.label", "mobile|work fax", "groups", "Work")
	claude.Call("contacts_search", args{"query": "ines"}).Want("contacts.0.phones.0.label", "Boat Phone", "contacts.0.birthday", `{"month":2,"day":29}`)
	claude.Call("contacts_search", args{"group": "work"}).Want("total", 2)
	claude.Fail(fault.NotFound, "contacts_search", args{"group": "Wor"})

	mac.Kairos("connection", "add", "agent")
	mac.Kairos("connection", "grant", "agent", "contacts", "Work", "read")
	agent := mac.Connect("agent")
	agent.Call("contacts_search", nil).Want("contacts.*.groups", "Work|Work")
	mac.Kairos("connection", "grant", "agent", "contacts", "all", "read")
	mac.Kairos("connection", "revoke", "agent", "contacts", "Family", "read")
	agent.Call("contacts_search", nil).Want("contacts.*.name", "Amara Okafor|Ines Carvalho|Jürgen Weiß")

	for _, c := range [][3]string{{"true", "false", "true"}, {"false", "false", "false"}, {"false", "true", "true"}} {
		mac.Set("running.contacts", c[0])
		mac.Set("contacts.unsaved", c[1])
		mac.Set("clock", "+31m")
		claude.Call("contacts_search", nil).Want("total", 4)
		mac.Dump().Want("contacts.running", true)
		mac.Wait("2m")
		mac.Dump().Want("contacts.running", c[2])
	}
	mac.Set("contacts.shift", "always")
	mac.Kairos("restart", "contacts")
	claude.Fail(fault.Conflict, "contacts_search", nil)
	mac.Set("permission.contacts", "denied")
	claude.Fail(fault.PermissionNeeded, "contacts_birthdays", nil)
}

func TestAFailedReadCostsOnlyItsPart(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "contacts", Files: cards})
	claude := mac.Client()
	with := func(t *testing.T, key, value string) *simtest.Client {
		mac.Set(key, value)
		mac.Kairos("restart", "contacts")
		return claude.For(t)
	}
	t.Run("one card's property", func(t *testing.T) {
		with(t, "contacts.broken", "birthDate:Ines Carvalho").Call("contacts_birthdays", args{"days": 366}).
			Want("total", 2, "incomplete.*.what", "the birthdays of some cards")
	})
	t.Run("a whole column", func(t *testing.T) {
		with(t, "contacts.broken", "note").Call("contacts_search", nil).Want("total", 4, "incomplete.*.what", "the notes of some cards")
		claude.For(t).Call("contacts_birthdays", nil).Want("incomplete", "")
	})
	t.Run("a group that may be revoked", func(t *testing.T) {
		with(t, "contacts.broken", "group:Family").Call("contacts_search", args{"group": "Work"}).Want("total", 2, "incomplete.*.what", "the members of some groups")
		mac.Kairos("connection", "add", "agent")
		mac.Kairos("connection", "grant", "agent", "contacts", "all", "read")
		mac.Kairos("connection", "revoke", "agent", "contacts", "Family", "read")
		mac.Connect("agent").For(t).Fail(fault.Unavailable, "contacts_search", nil)
		mac.Set("contacts.broken", "none")
	})
	t.Run("a closed app that no event launches", func(t *testing.T) {
		mac.Set("running.contacts", "false")
		with(t, "contacts.launch", "refused").Call("contacts_search", nil).Want("total", 4, "incomplete", "")
		mac.Wait("2m")
		mac.Dump().Want("contacts.running", false)
	})
}

func TestBirthdaysInFarZones(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "contacts", Files: cards})
	claude := mac.Client()
	for zone, offset := range map[string]string{"Pacific/Auckland": "+13:00", "Pacific/Kiritimati": "+14:00", "Pacific/Pago_Pago": "-11:00"} {
		for _, stored := range []string{"local-noon", "utc-noon", "local-midnight"} {
			mac.Set("zone", zone)
			mac.Set("contacts.birthday", stored)
			mac.Set("clock", "2026-12-30T00:10:00"+offset)
			mac.Kairos("restart", "contacts")
			claude.Call("contacts_birthdays", args{"days": 200}).Want("birthdays.*.date", "01-02|02-29|07-15", "birthdays.*.days_until", "3|60|197", "birthdays.*.turning", "47||37")
		}
	}
}

func TestPublicCards(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob(simtest.Reference(t, "samples/contacts/*.vcf"))
	world := simtest.Files{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		world["contacts/"+filepath.Base(file)] = string(data)
	}
	claude := simtest.StartFromDownload(t, simtest.Setup{Apps: "contacts", Files: world}).Client()
	for query, total := range map[string]int{"": 6, "doe john": 3, "+1 (905) 555 1234": 3, "john.doe@ibm.com": 3, "silicon alley": 2, "Beatle": 1, "dwhite@gmail.com": 1} {
		claude.Call("contacts_search", args{"query": query}).Want("total", total, "incomplete", "")
	}
	claude.Call("contacts_search", args{"query": "dwhite@gmail.com"}).Want("contacts.0.name", "Doug White")
	claude.Call("contacts_search", args{"query": "doe john"}).
		Want("contacts.*.organization", "IBM|IBM|IBM", "contacts.*.job_title", "Money Counter|Money Counter|Money Counter", "contacts.*.birthday.month", "6|3|6")
}

func TestASimulatedCardHasItsDatesAndOtherNames(t *testing.T) {
	t.Parallel()
	card := simtest.Card("Yui", "Sato", "REV:2026-03-09T10:00:00Z", "X-PHONETIC-FIRST-NAME:ゆい", "X-PHONETIC-LAST-NAME:さとう", "X-MAIDENNAME:Mori")
	mac := simtest.Start(t, simtest.Setup{Apps: "contacts", Files: simtest.Files{"contacts/yui.vcf": card}})
	got := mac.Script(`const card = Application("Contacts").people[0];
		[card.phoneticFirstName(), card.phoneticLastName(), card.maidenName(), card.creationDate().toISOString(), card.modificationDate().toISOString()].join()`)
	if strings.TrimSpace(got) != "ゆい,さとう,Mori,2026-03-09T10:00:00.000Z,2026-03-09T10:00:00.000Z" {
		t.Errorf("the card is %s", got)
	}
}
