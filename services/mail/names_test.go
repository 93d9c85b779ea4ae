package mail_test

import (
	"strings"
	"testing"

	"kairos/shared/simtest"
)

func TestANameIsNotAPartOfAnother(t *testing.T) {
	t.Parallel()
	world := files{
		"contacts/all.vcf":                     simtest.Card("Gudrun", "Berg", "NICKNAME:Mama", "EMAIL:gb@home.example"),
		"mail/iCloud/Sent Messages/one.eml":    eml("one", 1, "To one", "Hi.", "From: me@example.com", "To: Eva Roos <eva@x.example>"),
		"mail/iCloud/Sent Messages/two.eml":    eml("two", 2, "To two", "Hi.", "From: me@example.com", "To: Eva Lind <lind@x.example>, Bo Roos <bo@x.example>"),
		"mail/iCloud/Projects/plan.eml":        eml("plan", 2, "Plan", "Hi."),
		"mail/iCloud/Projects/Garden/bulb.eml": eml("bulb", 2, "Bulbs", "Hi."),
	}
	for i, from := range []string{
		"Card=gb@home.example", "Namesake=Mama <new@home.example>", "Mamani=Rosa Mamani <rosa@peru.example>", "Pizza=Mama Mia Pizza <info@pizza.example>",
		"Ann=Ann Lee <ann@shop.example>", "Joann=Joann Ek <joann@shop.example>", "Dotted=mary.ann@shop.example", "Number=ann84@mail.example",
		"Subdomain=news@mail.shop.example", "Workshop=info@work-shop.example", "Suffix=info@shop.example.org", "Tanaka=田中太郎 <t@japan.example>",
	} {
		subject, address, _ := strings.Cut(from, "=")
		world["mail/iCloud/INBOX/"+subject+".eml"] = eml(subject, 8-i, subject, "Hello.", "From: "+address)
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "mail,contacts", Now: now, Files: world})
	claude := mac.Client()

	for name, test := range map[string]struct {
		search     args
		list, near string
	}{
		"a nickname":                    {args{"from": "Mama"}, "Card|Namesake", "Mamani|Pizza"},
		"a nickname as an operator":     {args{"query": "from:mama"}, "Card|Namesake", "Mamani|Pizza"},
		"a first name":                  {args{"from": "Ann"}, "Ann|Dotted|Number", "Joann"},
		"a first name, with a filter":   {args{"from": "Ann", "subject": "joann"}, "", "Joann"},
		"an address":                    {args{"from": "ann@shop.example"}, "Ann", "Joann|Dotted"},
		"an address as it is printed":   {args{"from": "Ann Lee <ann@shop.example>"}, "Ann", ""},
		"an address that never wrote":   {args{"from": "nn@shop.example"}, "", "Ann|Joann|Dotted"},
		"a domain":                      {args{"from": "shop.example"}, "Ann|Joann|Dotted|Subdomain", "Workshop|Suffix"},
		"a domain with its @":           {args{"from": "@shop.example"}, "Ann|Joann|Dotted", "Suffix"},
		"one of two":                    {args{"from": "Mama OR nobody"}, "Card|Namesake", "Mamani|Pizza"},
		"a name without spaces":         {args{"from": "田中"}, "Tanaka", ""},
		"one recipient, not two halves": {args{"to": "Eva Roos"}, "To one", "To two"},
		"all but a card":                {args{"query": "-from:Mama from:home OR from:peru"}, "Mamani", ""},
		"all but a first name":          {args{"query": "-from:ann from:@shop.example"}, "Joann", "Suffix"},
		"all but a first name, as from": {args{"from": "-ann", "subject": "ann"}, "Joann", ""},
		"all but a part of a word":      {args{"query": "-from:joan from:@shop.example"}, "Ann|Dotted", "Suffix"},
		"all but an address":            {args{"query": "-from:ann@shop.example from:@shop.example subject:ann"}, "Joann", ""},
	} {
		t.Run(name, func(t *testing.T) {
			found := claude.For(t).Call("mail_search", test.search).Want("messages.*.subject", test.list, "near.*.subject", test.near)
			if test.near != "" {
				found.Mentions("not_searched", "only resemble")
			}
			if found.Has("selection") != (test.list != "") {
				t.Errorf("a selection should come with the matches: %s", found)
			}
		})
	}
	t.Run("a part of a word still finds, but selects nothing", func(t *testing.T) {
		claude.For(t).Call("mail_search", args{"from": "Maman"}).Want("messages.*.subject", "Mamani", "selection", "").Mentions("note", "only a part")
	})
	t.Run("across apps", func(t *testing.T) {
		claude.For(t).Call("kairos_search", args{"query": "from:mama hello"}).Want("total", 2).Mentions("not_searched", "only resemble")
		claude.For(t).Call("kairos_search", args{"query": "-from:ann from:@shop.example hello"}).Want("total", 1)
		claude.For(t).Call("kairos_changes", args{"since": "2027-01-01", "from": "Mama"}).Want("changes.#", 2).Mentions("incomplete.*.why", "only resemble")
	})
	t.Run("a mailbox names those inside it", func(t *testing.T) {
		claude.For(t).Call("mail_search", args{"mailbox": "Projects"}).Want("messages.*.subject", "Plan").Mentions("not_searched", "inside it (1)", "iCloud/Projects/Garden")
	})
	t.Run("a write to the selection spares the others", func(t *testing.T) {
		claude := claude.For(t)
		claude.Do("mail_trash", args{"selection": claude.Call("mail_search", args{"from": "Mama"}).Text("selection")}).Want("succeeded", 2)
		claude.Call("mail_search", args{"query": "mama"}).Want("messages.*.subject", "Mamani|Pizza")
	})
	t.Run("old cards are as old as the answer says, and fresh reads them", func(t *testing.T) {
		claude := claude.For(t)
		readAt := claude.Call("contacts_search", args{"query": "Berg", "fresh": true}).Text("as_of")
		mac.Set("running.contacts", "false")
		mac.Set("stall.contacts", "true")
		mac.Set("clock", "+5h")
		claude.Call("mail_search", args{"from": "Gudrun"}).Want("as_of", readAt).Mentions("not_searched", "cards since "+readAt)
		mac.Set("stall.contacts", "false")
		mac.Wait("2m")
		mac.Set("running.contacts", "false")
		mac.Set("clock", "+5h")
		if fresh := claude.Call("mail_search", args{"from": "Gudrun", "fresh": true}); strings.Contains(fresh.Text("not_searched"), "cards") || fresh.Has("incomplete") {
			t.Errorf("the cards were not read: %s", fresh)
		}
	})
}
