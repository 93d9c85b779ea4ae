package contacts_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func writableMac(t *testing.T, switches map[string]string) *simtest.Mac {
	return simtest.Start(t, simtest.Setup{Apps: "contacts", Switches: switches, Files: simtest.Files{"contacts/all.vcf": "" +
		simtest.Card("Ines", "Meyer", "UID:ines", "TEL;TYPE=HOME:+1 617 555 0199", "EMAIL;TYPE=WORK:ines@example.com", "TITLE:Judge", "BDAY:1980-02-03", "CATEGORIES:Choir") +
		simtest.Card("Otto", "Berg", "ADR;TYPE=HOME:;;1 Mill Lane;Leeds;;LS1;UK", "CATEGORIES:Family"),
	}})
}

func savedCards(mac *simtest.Mac) string {
	return mac.Dump().Want("contacts.unsaved", false).Text("contacts.people.*.card")
}

func TestWritingCards(t *testing.T) {
	t.Parallel()
	mac := writableMac(t, nil)
	claude := mac.Client()
	before := savedCards(mac)
	ines := claude.Call("contacts_search", args{"query": "ines"}).Text("contacts.0.id")
	run := func(name string, test func(t *testing.T, claude *simtest.Client)) {
		t.Run(name, func(t *testing.T) {
			test(t, claude.For(t))
			if after := savedCards(mac); after != before {
				t.Errorf("the cards were\n%s\nand are\n%s", before, after)
			}
		})
	}
	run("add her new number: a search, a preview and a yes", func(_ *testing.T, claude *simtest.Client) {
		asked := args{"id": ines, "add_phone": "+49 171 2345678", "label": "mobile"}
		preview := claude.Call("contacts_update", asked).Want("changes.*.to", "mobile: +49 171 2345678")
		done := claude.Call("contacts_update", simtest.Confirmed(asked, preview)).Want("updated.phones.*.label", "home|mobile", "adjusted", "")
		claude.Call("contacts_search", args{"query": "0171 2345678"}).Want("contacts.*.id", ines)
		claude.Undo(done)
	})
	run("a new card has every field, and warns of twins", func(_ *testing.T, claude *simtest.Client) {
		done := claude.Call("contacts_create", args{
			"first_name": "Inés", "last_name": "Meyer", "organization": `A "B" & C`, "birthday": "29 February", "note": "One\nTwo", "add_group": "family",
			"add_phone": []string{"(617) 555-0199", "Boat: 555 0100"}, "add_email": "Ines <i@example.org>", "add_address": "home: 1 Mill Lane; Leeds; ; LS1; UK",
		})
		done.Want("created.phones.*.label", "other|Boat", "created.birthday.day", 29, "created.birthday.year", "", "created.groups", "Family", "adjusted", "",
			"possible_duplicates.*.name", "Ines Meyer|Otto Berg", "possible_duplicates.0.same", "name|phone", "possible_duplicates.1.same", "address")
		claude.Undo(done)
		claude.Call("contacts_search", nil).Want("total", 2)
	})
	run("a label can follow in brackets", func(_ *testing.T, claude *simtest.Client) {
		claude.Undo(claude.Call("contacts_create", args{
			"first_name": "Bo", "add_phone": []string{"(030) 555 0177 (Work)", "+1 202 555 0100,,123456789#"}, "add_email": "bo@example.com (old job)", "add_address": "2 Quay (rear)",
		}).Want("created.phones.*.label", "work|other", "created.phones.0.number", "(030) 555 0177", "created.emails.0.label", "old job", "created.addresses.0.address", "2 Quay (rear)"))
	})
	run("a label is never stored inside a value", func(_ *testing.T, claude *simtest.Client) {
		claude.Undo(claude.Call("contacts_create", args{
			"first_name": "Bo", "add_email": "Job 2: bo@example.com", "add_address": []string{"Holiday home: 2 Quay", "Attn: Bo, 3 Quay"},
			"add_phone": []string{"Office 2: +49 30 5550101", "mobile +49 171 5550102", "030 5550103 work", "030 5550104 (Line 2)", "1-800-FLOWERS", "030 5550105 ext. 12"},
		}).Want(
			"created.phones.*.label", "Office 2|mobile|work|Line 2|other|other",
			"created.phones.*.number", "+49 30 5550101|+49 171 5550102|030 5550103|030 5550104|1-800-FLOWERS|030 5550105 ext. 12",
			"created.emails.0.label", "Job 2", "created.addresses.*.label", "Holiday home|other", "created.addresses.*.address", "2 Quay|Attn: Bo, 3 Quay",
		))
	})
	run("an address is never removed by a part of it", func(_ *testing.T, claude *simtest.Client) {
		otto := claude.Call("contacts_search", args{"query": "otto"})
		for _, part := range []string{"1 Mill Lane West, York", "1 Mill Lane", "Leeds"} {
			claude.Fail(fault.NotFound, "contacts_update", args{"id": otto.Text("contacts.0.id"), "remove_address": []string{part}})
		}
		whole := []string{otto.Text("contacts.0.addresses.0.address")}
		claude.Call("contacts_update", args{"id": otto.Text("contacts.0.id"), "remove_address": whole}).Want("changes.*.field", "address")
	})
	run("a note that a list has cut is not written back", func(_ *testing.T, claude *simtest.Client) {
		claude.Fail(fault.InvalidInput, "contacts_update", args{"id": ines, "note": "Met at the [cut]…"})
	})
	run("a key writes once", func(_ *testing.T, claude *simtest.Client) {
		done := claude.Call("contacts_create", args{"organization": "Acme", "key": "k"})
		claude.Call("contacts_create", args{"organization": "Acme", "key": "k"}).Want("repeated", true, "created.name", "Acme")
		claude.Undo(done)
	})
	run("what the card has already is not added again", func(_ *testing.T, claude *simtest.Client) {
		claude.Call("contacts_update", args{"id": ines, "add_phone": "617-555-0199", "add_email": "INES@example.com"}).Want("changed", false, "confirmation", "")
	})
	run("bad input is refused", func(_ *testing.T, claude *simtest.Client) {
		for _, bad := range []args{
			{"add_phone": "soon"}, {"add_phone": "try 555 0100 at night"}, {"add_phone": "555 0100, 555 0101"}, {"add_phone": "+1 617 555 0100 or +1 617 555 0101"},
			{"add_email": "a@b, c@d"}, {"add_address": "a; b; c"}, {"birthday": "03/04/1990"}, {"clear": "first_name,last_name"},
		} {
			bad["id"] = ines
			claude.Fail(fault.InvalidInput, "contacts_update", bad)
		}
		claude.Fail(fault.NotFound, "contacts_update", args{"id": ines, "remove_phone": "+1 317 555 0199"}).Mentions("fix", "617 555 0199")
		claude.Fail(fault.InvalidInput, "contacts_create", args{"note": "Nobody"})
	})
	run("half-typed edits are never saved", func(_ *testing.T, claude *simtest.Client) {
		asked := args{"id": ines, "job_title": "Baker"}
		preview := claude.Call("contacts_update", asked)
		mac.Set("contacts.unsaved", "true")
		claude.Fail(fault.Conflict, "contacts_update", simtest.Confirmed(asked, preview)).Mentions("message", "not saved")
		claude.Fail(fault.Conflict, "contacts_create", args{"first_name": "Ada"})
		mac.Set("contacts.unsaved", "false")
	})
	run("a part that Contacts drops is named, and the rest is undone", func(_ *testing.T, claude *simtest.Client) {
		mac.Set("fault.contacts", "ignore")
		claude.Undo(claude.Do("contacts_update", args{"id": ines, "job_title": "Baker", "add_phone": "555 0123"}).
			Want("updated.job_title", "Judge", "updated.phones.#", 2, "incomplete.*.what", "the change to job_title"))
	})
	run("a card that is read only", func(_ *testing.T, claude *simtest.Client) {
		mac.Set("contacts.read-only", "Ines Meyer")
		claude.TryDo("contacts_update", args{"id": ines, "job_title": "Baker"}).Want("error.code", fault.NotApplied)
		mac.Set("contacts.read-only", "none")
	})
	run("a closed Contacts is closed again", func(_ *testing.T, claude *simtest.Client) {
		mac.Set("contacts.launch", "refused")
		mac.Set("running.contacts", "false")
		claude.Undo(claude.Do("contacts_update", args{"id": ines, "clear": "job_title"}).Want("updated.job_title", ""))
		mac.Wait("2m")
		mac.Dump().Want("contacts.running", false)
		mac.Set("running.contacts", "true")
	})
	run("rights go by groups", func(t *testing.T, _ *simtest.Client) {
		mac.Kairos("connection", "add", "choir")
		mac.Kairos("connection", "grant", "choir", "contacts", "Choir", "read,create,edit")
		choir := mac.Connect("choir").For(t)
		choir.Fail(fault.NotAllowed, "contacts_create", args{"first_name": "Ada"})
		choir.Fail(fault.NotFound, "contacts_update", args{"id": ines, "add_group": "Family"})
		choir.Undo(choir.Call("contacts_create", args{"first_name": "Otto", "last_name": "Berg", "add_group": "Choir"}).Want("possible_duplicates", ""))
		choir.Undo(choir.Do("contacts_update", args{"id": ines, "remove_group": "Choir"}))
	})
	run("a revoke on any of a card's groups hides its changes", func(t *testing.T, claude *simtest.Client) {
		joined := claude.Do("contacts_update", args{"id": ines, "add_group": "Family"})
		changed := claude.Do("contacts_update", args{"id": ines, "job_title": "Baker"})
		mac.Kairos("connection", "add", "most")
		mac.Kairos("connection", "grant", "most", "contacts", "all", "all")
		most := mac.Connect("most").For(t)
		for _, group := range []string{"Choir", "Family"} {
			mac.Kairos("connection", "revoke", "most", "contacts", group, "read")
			most.Fail(fault.NotFound, "kairos_undo", args{"id": changed.Text("activity_id")})
			if activity := most.Call("kairos_activity", nil).String(); strings.Contains(activity, changed.Text("activity_id")) {
				t.Errorf("without %s it sees %s", group, activity)
			}
			mac.Kairos("connection", "grant", "most", "contacts", group, "read")
		}
		claude.Undo(changed)
		claude.Undo(joined)
	})
	for _, outcome := range []struct{ user, status string }{{"quit", "failed"}, {"save", "done"}} {
		run("an interrupted write is "+outcome.status+" once the user has chosen to "+outcome.user, func(_ *testing.T, claude *simtest.Client) {
			mac.Set("fault.contacts", "die-after")
			id := claude.Fail(fault.OutcomeUnknown, "contacts_create", args{"first_name": "Ada"}).Text("activity_id")
			mac.Dump().Want("contacts.unsaved", true)
			mac.Script(`Application("Contacts").` + outcome.user + `()`)
			mac.Set("running.contacts", "true")
			mac.Eventually("the change is settled", func() bool {
				mac.Set("clock", "+1m")
				return claude.Status(id) == outcome.status
			})
			if outcome.status == "done" {
				claude.Do("kairos_undo", args{"id": id})
			}
		})
	}
	run("an interrupted creation is found although the clock was set back", func(_ *testing.T, claude *simtest.Client) {
		mac.Set("fault.contacts", "land-late")
		id := claude.Fail(fault.OutcomeUnknown, "contacts_create", args{"first_name": "Ada", "last_name": "Meyer"}).Text("activity_id")
		mac.Set("clock", "-3h")
		mac.Eventually("the change is settled", func() bool {
			mac.Set("clock", "+30s")
			mac.Script(`Application("Contacts").save()`)
			return claude.Status(id) != "unknown"
		})
		claude.Do("kairos_undo", args{"id": id})
	})
	t.Run("a card that someone changed is not removed", func(t *testing.T) {
		done := claude.For(t).Call("contacts_create", args{"first_name": "Ada"})
		mac.Script(fmt.Sprintf(`const app = Application("Contacts"); app.people.byId(%q).nickname = "A"; app.save()`, done.Text("created.id")))
		claude.For(t).Fail(fault.Conflict, "kairos_undo", args{"id": done.Text("activity_id")})
	})
}

func TestRandomWritesAreUndone(t *testing.T) {
	t.Parallel()
	mac := writableMac(t, map[string]string{"contacts.clear": "empty", "contacts.birthday": "local-midnight"})
	claude := mac.Client()
	// A number that is brought back comes last, so the lines are compared in any order.
	state := func() []string { return slices.Sorted(strings.Lines(savedCards(mac))) }
	random := rand.New(rand.NewPCG(1, 2))
	ids := strings.Split(claude.Call("contacts_search", nil).Text("contacts.*.id"), "|")
	var made []simtest.JSON
	var states [][]string
	for n := range 16 {
		choices := [][2]string{
			{"last_name", fmt.Sprint("O’Neil ", n)}, {"job_title", fmt.Sprint("Cook ", n)}, {"note", fmt.Sprint("山田\n", n)}, {"birthday", fmt.Sprint(n+1, " May")},
			{"add_phone", fmt.Sprint("work: +44 20 7946 00", 10+n)}, {"add_email", fmt.Sprint("n", n, "@example.com")}, {"add_address", fmt.Sprint(n, " High St")}, {"add_group", "Family"},
		}
		tool, asked := "contacts_create", args{"first_name": fmt.Sprint("Ada", n)}
		if random.IntN(4) > 0 {
			tool, asked = "contacts_update", args{"id": ids[random.IntN(len(ids))]}
			choices = append(choices, [2]string{"clear", "job_title,birthday"}, [2]string{"remove_group", "Choir"}, [2]string{"remove_phone", "home"}, [2]string{"remove_address", "home"})
		}
		for range 3 {
			choice := choices[random.IntN(len(choices))]
			asked[choice[0]] = choice[1]
		}
		before := state()
		if done := claude.TryDo(tool, asked); done.Has("activity_id") {
			done.Want("adjusted", "")
			made = append(made, done)
			states = append(states, before)
			if tool == "contacts_create" {
				ids = append(ids, done.Text("created.id"))
			}
		}
	}
	if len(made) < 8 {
		t.Fatalf("only %d writes were made", len(made))
	}
	for i, done := range slices.Backward(made) {
		claude.Undo(done)
		if now := state(); !slices.Equal(now, states[i]) {
			t.Fatalf("after undoing %s the cards are\n%s\nand not\n%s", done, now, states[i])
		}
	}
}

func TestNamesAndNumbersAsTheirOwnersWriteThem(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "contacts", Files: simtest.Files{"contacts/all.vcf": "" +
		simtest.Card("山田", "太郎", "X-PHONETIC-LAST-NAME:ヤマダ") + simtest.Card("Sean", "O’Neil", "TEL:+1 617 555 0199") +
		simtest.Card("Jo", "Müller", "X-MAIDENNAME:Roth", "TEL:+49 030 12345678") + simtest.Card("Ivan", "Popov", "TEL:8 (495) 123-45-67"),
	}})
	claude := mac.Client()
	for query, name := range map[string]string{
		"山田太郎": "山田 太郎", "ヤマダ": "山田 太郎", "やまだ": "山田 太郎", "oneil": "Sean O’Neil", "o'neil": "Sean O’Neil", "mueller": "Jo Müller", "roth": "Jo Müller",
		"+1 317 555 0199": "", "317 555 0199": "", "+44 1617 555 0199": "", "+49 30 1234567": "", "030 1234567": "",
		"(617) 555-0199": "Sean O’Neil", "0199": "Sean O’Neil", "+49 30 12345678": "Jo Müller", "030/12345678": "Jo Müller", "+7 495 123 45 67": "Ivan Popov",
	} {
		t.Run(query, func(t *testing.T) {
			claude.For(t).Call("contacts_search", args{"query": query}).Want("contacts.*.name", name)
		})
	}
}
