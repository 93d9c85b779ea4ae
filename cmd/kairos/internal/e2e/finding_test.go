package e2e

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
	"kairos/shared/text/rawjson"
)

func TestFindingAtTheFirstTry(t *testing.T) {
	t.Parallel()
	related := func(label, name string) string {
		return fmt.Sprintf("%[3]s.X-ABRELATEDNAMES:%[2]s\n%[3]s.X-ABLabel:%[1]s", label, name, "item"+name[:1])
	}
	lease := rawjson.Of(simtest.PDF("The boiler is serviced in October"))
	mac := simtest.Start(t, simtest.Setup{Now: "2027-03-09T12:00:00+01:00", Files: simtest.Files{
		"notes/iCloud/Notes/a.md": "Packing Tokyo\nSocks, passport",
		"notes/iCloud/Notes/b.md": "Flat\nRent rises. The invoice for the Wi-Fi was 1,460, says Müller.",
		"notes/iCloud/Notes/c.md": "Current parents\nA restaurant for the class",
		"notes/iCloud/Notes/d.md": "Papers\nSigned",
		"world.json": `{"contacts":{"me":"Noor Haddad"},"notes":{"notes":{"iCloud/Notes/d.md":{"attachments":[` +
			`{"name":"lease.pdf","content":` + string(lease) + `},{"name":"tune.mid","content":"MThd\u0000\u0000\u0001"}]}}}}`,
		"contacts/all.vcf": simtest.Card("Noor", "Haddad", related("_$!<Mother>!$_", "Rania Haddad"), related("_$!<Sister>!$_", "Lina Haddad"), related("_$!<Sister>!$_", "Maya Haddad"),
			related("_$!<Brother>!$_", "Otto Berg"), related("_$!<Brother>!$_", "Sami Haddad"), related("_$!<Spouse>!$_", "Eva Lund"), related("_$!<Manager>!$_", "Kim")) +
			simtest.Card("Kim", "Holm", "EMAIL:holm@example.com") +
			simtest.Card("Rania", "Haddad", "NICKNAME:Mama", "EMAIL:rania@example.com") + simtest.Card("Lina", "Haddad") + simtest.Card("Maya", "Haddad") +
			simtest.Card("Otto", "Berg", "NOTE:Plumber that the landlord sends", "TEL:0171 5550100"),
		"calendars/iCloud/Home.ics": simtest.Events("a|Dentist|20250110T090000", "b|Dentist|20251110T090000", "c|Dentist|20270423T090000", "d|Dentist|20271020T090000",
			"e|Wedding of Ada|20290602T140000", "f|Boiler service|20270310T090000"),
		"reminders/iCloud/Tasks.ics": simtest.Reminders("a|Renew passports|20270320T090000"),
		"mail/iCloud/INBOX/a.eml":    simtest.Message("a", "Eva Lund <eva@example.com>", "Tonight", "8 Mar 2027 19:00 +0100", "Hello"),
		"music/library.json":         `[{"id":"A","name":"Harbour Lights","artist":"The Larks"}]`,
	}})
	claude := mac.Client()
	run := func(name string, test func(claude *simtest.Client)) {
		t.Run(name, func(t *testing.T) { test(claude.For(t)) })
	}
	run("a word too many", func(claude *simtest.Client) {
		claude.Call("notes_search", args{"query": "packing list Tokyo"}).Want("total", 0, "near.0.title", "Packing Tokyo", "near.0.missing", "list")
		claude.Call("kairos_search", args{"query": "packing list Tokyo"}).Want("total", 0, "near.0.title", "Packing Tokyo", "near.0.missing", "list")
	})
	for query, title := range map[string]string{
		"invoices": "Flat", "passport?": "Packing Tokyo", "wifi": "Flat", "1460": "Flat", "restaraunt": "Current parents", "Mueller": "Flat",
		"How much was the invoice for our wifi?": "Flat",
	} {
		run(query, func(claude *simtest.Client) {
			claude.Call("notes_search", args{"query": query}).Want("total", 0, "near.0.title", title, "near.0.matched_in", "text", "near.0.missing", "")
		})
	}
	run("a whole word is above parts of words", func(claude *simtest.Client) {
		claude.Call("notes_search", args{"query": "rent"}).Want("notes.*.title", "Flat|Current parents")
		claude.Call("kairos_search", args{"query": "rent", "apps": "notes"}).Want("results.*.title", "Flat|Current parents")
	})
	run("a word in a note's PDF", func(claude *simtest.Client) {
		claude.Call("notes_search", args{"query": "boiler october"}).
			Want("notes.*.title", "Papers", "notes.0.matched_in", "attachment", "notes.0.from_others", true).
			Mentions("notes.0.snippet", "lease.pdf", "serviced in October").Mentions("not_searched", "cannot read (1)")
	})
	run("near fills up what all apps leave, best first", func(claude *simtest.Client) {
		claude.Call("kairos_search", args{"query": "boiler serviced"}).Want("results.*.title", "Papers", "near.*.title", "Boiler service")
	})
	run("every app has near", func(claude *simtest.Client) {
		claude.Call("reminders_read", args{"search": "passport renewal"}).Want("total", 0, "near.*.title", "Renew passports")
		claude.Call("music_search", args{"query": "harbor lights"}).Want("total", 0, "near.*.name", "Harbour Lights")
		claude.Call("contacts_search", args{"query": "Rania Hadad"}).Want("total", 0, "near.0.name", "Rania Haddad")
		claude.Call("calendar_read", args{"search": "dentists"}).Want("total", 0, "near.0.title", "Dentist")
	})
	run("a relation on the user's own card", func(claude *simtest.Client) {
		for _, person := range []string{"my mother", "Mom", "Mama", "meine Mutter"} {
			claude.Call("kairos_context", args{"person": person}).Want("people.*.contact.name", "Rania Haddad")
		}
		claude.Fail(fault.Ambiguous, "kairos_context", args{"person": "my sister"}).Mentions("fix", "Lina", "Maya")
	})
	run("a relative without a card still counts", func(claude *simtest.Client) {
		claude.Fail(fault.Ambiguous, "kairos_context", args{"person": "my brother"}).Mentions("fix", "Otto Berg", "Sami Haddad")
		claude.Call("mail_search", args{"from": "my wife"}).Want("messages.*.subject", "Tonight", "people.0.name", "Eva Lund")
		claude.Call("kairos_context", args{"person": "my wife"}).Want("people.0.mail.*.subject", "Tonight")
		claude.Call("contacts_search", args{"query": "my wife"}).Want("total", 0)
	})
	run("a relative's first name picks no recipient", func(claude *simtest.Client) {
		claude.Call("kairos_context", args{"person": "my boss"}).Want("people.*.contact.name", "Kim Holm")
		claude.Fail(fault.InvalidInput, "mail_create_draft", args{"to": "my boss", "subject": "Hello"}).Want("candidates.0", "Kim Holm")
	})
	run("near reaches as far as the calendar's search", func(claude *simtest.Client) {
		claude.Call("calendar_read", args{"search": "weddings"}).Want("total", 0, "near.*.title", "Wedding of Ada")
		claude.Call("kairos_search", args{"query": "When is Ada's weding?"}).Want("near.0.title", "Wedding of Ada")
	})
	run("nobody is not an empty card", func(claude *simtest.Client) {
		claude.Fail(fault.NotFound, "kairos_context", args{"person": "landlord"}).Want("candidates", "Otto Berg")
	})
	run("a card by its note, and by other digits", func(claude *simtest.Client) {
		claude.Call("contacts_search", args{"query": "plumber"}).Want("contacts.*.name", "Otto Berg", "contacts.0.matched_in", "note")
		claude.Call("contacts_search", args{"query": "٠١٧١"}).Want("contacts.*.name", "Otto Berg")
		claude.Call("contacts_search", args{"query": "٠١٧"}).Want("contacts.*.name", "Otto Berg")
	})
	run("the calendar without dates gives the last and the next", func(claude *simtest.Client) {
		claude.Call("calendar_read", args{"search": "Dentist"}).Want("events.*.start", "Mon 2025-11-10 09:00|Fri 2027-04-23 09:00", "other_matches", 2)
		claude.Call("kairos_search", args{"query": "wedding"}).Want("results.*.date", "Sat 2029-06-02 14:00")
	})
	run("a locked note's file leaves the index", func(claude *simtest.Client) {
		mac.Add(simtest.Files{"world.json": `{"notes":{"notes":{"iCloud/Notes/d.md":{"locked":true}}}}`})
		mac.Set("clock", "+1m")
		if found := claude.Call("kairos_search", args{"query": "october"}); strings.Contains(found.String(), "lease.pdf") || found.Int("total") > 0 {
			claude.Errorf("got %s", found)
		}
	})
}
