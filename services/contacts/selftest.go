package contacts

import (
	"kairos/shared/api/result"
	"kairos/shared/worker/probe"
)

// SelfTest is what `kairos selftest` tries in this app.
var SelfTest = probe.Suite{Run: selfTest, Doubts: map[string]string{
	"contacts.birthday": "It needs a card with a birthday after 1970, and a zone that is neither UTC nor 12 hours from it.",
	"contacts.clear":    "Kairos tries both ways, and checks only that the field is empty.",
	"contacts.launch":   "It shows only if Contacts is closed when the test starts.",
}}

func selfTest(t *probe.Test) {
	t.Check("how it launches, stores birthdays, and its prices", func() string { return t.Observe("app", "") })
	t.Reads("read the cards' columns and birthdays", probe.Read{Tool: "contacts_search", Arguments: `{"limit":1}`}, probe.Read{Tool: "contacts_birthdays", Arguments: `{"limit":1}`})
	t.Check("a card is made, changed and taken back", func() string {
		made := probe.As[result.ContactWrite](t.Call("contacts_create",
			`{"first_name":"Kairos","last_name":"Test","job_title":"Tester","birthday":"29 February","add_phone":"mobile: +1 202 555 0143"}`))
		probe.Want("the number of fields that Contacts stored otherwise", len(made.Adjusted), 0)
		probe.Want("the birthday", *made.Created.Birthday, result.BirthDate{Month: 2, Day: 29})
		changed := probe.As[result.ContactWrite](t.Call("contacts_update",
			`{"id":%q,"clear":"job_title,birthday","remove_phone":"mobile","add_email":"work: test@example.com","add_address":"1 Test Lane; Testville","note":"One\nTwo"}`, made.Created.ID))
		probe.Want("the number of changes that Contacts stored otherwise", len(changed.Adjusted), 0)
		probe.Want("the label", changed.Updated.Emails[0].Label, "work")
		return ""
	})
	t.Shows("a card", func() string {
		return probe.As[result.ContactWrite](t.Call("contacts_create", `{"first_name":"Kairos","last_name":"Test"}`)).Created.ID
	})
	t.Skip("birthdays fall on the right day", "Only you can tell: compare `kairos call contacts_birthdays` with Contacts.")
}
