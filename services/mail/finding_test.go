package mail_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestMailIsFoundAtTheFirstTry(t *testing.T) {
	t.Parallel()
	const read = "Status: RO"
	mac := simtest.Start(t, simtest.Setup{Apps: "mail,contacts", Now: now, Files: files{
		"mail/iCloud/INBOX/welcome.eml":        eml("welcome", -190, "Welcome", "Glad to have you.\n\nThe door code is 4711. Bins go out on Monday.", read),
		"mail/iCloud/INBOX/advert.eml":         eml("advert", 9, "Outdoor sale", "Use the barcode.", read, "From: no-reply@shop.example"),
		"mail/iCloud/INBOX/invoice.eml":        eml("invoice", -35, "Invoice 12", "Due in May.", read),
		"mail/iCloud/INBOX/unread.eml":         eml("unread", -30, "Choir", "Tuesday?"),
		"mail/iCloud/INBOX/pdf.eml":            withFile("pdf", 8, "Papers", "lease.pdf", simtest.PDF("The deposit is held by Zephyr Trust"), read),
		"mail/iCloud/INBOX/scan.eml":           withFile("scan", 7, "From the copier", "copy.pdf", simtest.PDF("scan: Policy number Quokka"), read),
		"mail/iCloud/Junk/parcel.eml":          eml("parcel", 6, "Your parcel", "Collect it with the word marzipan.", read),
		"mail/iCloud/INBOX/home.eml":           eml("home", -400, "Sunday", "Lunch?", read, "From: g.berg@home.example"),
		"mail/iCloud/INBOX/work.eml":           eml("work", 5, "Recipe", "Here.", read, "From: gb@work.example"),
		"mail/iCloud/Sent Messages/thanks.eml": eml("thanks", 6, "Thanks", "Lovely.", read, "From: me@example.com", "To: gb@work.example"),
		"contacts/all.vcf": simtest.Card("Gudrun", "Berg", "NICKNAME:Mama", "EMAIL:g.berg@home.example", "EMAIL:gb@work.example") +
			simtest.Card("Kim", "Lind", "EMAIL:kim@example.com") + simtest.Card("Kim", "Holm", "EMAIL:holm@example.com") + simtest.Card("Bo", "Ek") +
			simtest.Card("Ann", "Roos", "EMAIL:ann@one.example") + simtest.Card("Ann", "Roos", "EMAIL:ann@two.example"),
	}})
	claude := mac.Client()

	t.Run("by words in the text of old mail", func(t *testing.T) {
		claude.For(t).Call("kairos_search", args{"query": "door code"}).
			Want("results.0.title", "Welcome", "results.0.matched_in", "body").Mentions("results.0.snippet", "The door code is 4711")
		claude.For(t).Call("kairos_search", args{"query": "Where is the door code?"}).Want("total", 0, "near.0.title", "Welcome")
	})
	t.Run("but a draft does not go to two people of one name", func(t *testing.T) {
		claude.For(t).Fail(fault.Ambiguous, "mail_create_draft", args{"to": "Ann Roos", "subject": "Keys"}).Mentions("candidates", "ann@one.example", "ann@two.example")
	})
	t.Run("by having a file", func(t *testing.T) {
		claude.For(t).Call("mail_search", args{"query": "has:attachment"}).Want("messages.*.subject", "Papers|From the copier")
		claude.For(t).Call("mail_search", args{"query": "copier has:attachment"}).Want("messages.*.subject", "From the copier")
	})
	for name, test := range map[string]struct {
		search args
		want   []any
	}{
		"a subject of 45 days ago":          {args{"query": "invoice"}, []any{"messages.*.subject", "Invoice 12", "messages.0.matched_in", "subject"}},
		"unread mail of 40 days ago":        {args{"unread_only": true}, []any{"messages.*.subject", "Choir"}},
		"a word in a PDF, by body":          {args{"body": "zephyr"}, []any{"messages.*.subject", "Papers", "messages.0.snippet", "lease.pdf: The deposit is held by Zephyr Trust"}},
		"a word in a PDF, by query":         {args{"query": "zephyr"}, []any{"total", 0, "near.*.subject", "Papers", "near.0.matched_in", "attachment", "near.0.from_others", true}},
		"a word in Junk":                    {args{"query": "marzipan"}, []any{"total", 0, "near.*.mailbox", "Junk"}},
		"words in the subject and the text": {args{"body": "welcome bins"}, []any{"messages.*.matched_in.#", 2}},
		"a body that only the subject has":  {args{"body": "choir"}, []any{"total", 0, "near.*.subject", "Choir"}},
		"another form of a word":            {args{"query": "invoices may"}, []any{"total", 0, "near.0.subject", "Invoice 12", "near.0.missing", ""}},
		"another form of a subject":         {args{"subject": "invoices"}, []any{"total", 0, "near.0.subject", "Invoice 12"}},
		"a word that is lacking":            {args{"query": "invoice plumber"}, []any{"near.0.missing", "plumber"}},
		"near keeps to the other filters":   {args{"query": "code", "from": "shop.example"}, []any{"near.*.subject", "Outdoor sale"}},
		"newest first":                      {args{"body": "code"}, []any{"messages.*.subject", "Outdoor sale|Welcome"}},
		"best first":                        {args{"body": "code", "sort": "best"}, []any{"messages.*.subject", "Welcome|Outdoor sale"}},
		"from a nickname":                   {args{"from": "Mama"}, []any{"messages.*.subject", "Recipe|Sunday", "people.0.name", "Gudrun Berg"}},
		"from: a nickname":                  {args{"query": "from:mama sunday"}, []any{"messages.*.subject", "Sunday"}},
		"from one of two":                   {args{"from": "Mama OR nobody"}, []any{"messages.*.subject", "Recipe|Sunday"}},
		"not from a nickname":               {args{"query": "-from:Mama subject:recipe OR subject:sunday OR subject:choir"}, []any{"messages.*.subject", "Choir"}},
		"from a name with a comma":          {args{"from": "Berg, Gudrun"}, []any{"messages.*.subject", "Recipe|Sunday"}},
		"to a card's name":                  {args{"to": "Gudrun Berg"}, []any{"messages.*.subject", "Thanks"}},
		"from someone without a card":       {args{"from": "Ines", "subject": "choir"}, []any{"total", 1, "people", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			claude.For(t).Call("mail_search", test.search).Want(append(test.want, "incomplete", "")...)
		})
	}
	t.Run("each result says what it left out", func(t *testing.T) {
		claude.For(t).Call("mail_search", nil).Mentions("not_searched", "mail before Mon 2027-02-08", "include_trash")
		claude.For(t).Call("mail_search", args{"waiting": "me"}).Mentions("not_searched", "mail before Tue 2026-09-08")
	})
	t.Run("a scan is recognised behind the calls", func(t *testing.T) {
		mac.Wait("5m")
		claude.For(t).Call("kairos_search", args{"query": "quokka", "apps": "mail"}).Want("results.*.title", "From the copier", "not_searched", "")
	})
	t.Run("an unknown relation is named", func(t *testing.T) {
		claude.For(t).Call("mail_search", args{"from": "my aunt"}).Want("total", 0).Mentions("note", "my aunt", "no name, nickname or relation")
		claude.For(t).Call("mail_search", args{"from": "Gudrun Bregg"}).Want("total", 0).Mentions("note", "come near: Gudrun Berg")
	})
	t.Run("across apps, from: takes a card too", func(t *testing.T) {
		claude.For(t).Call("kairos_search", args{"query": "from:mama recipe"}).Want("results.*.title", "Recipe")
	})
	t.Run("two cards are ambiguous", func(t *testing.T) {
		claude.For(t).Fail(fault.Ambiguous, "mail_search", args{"from": "Kim"})
	})
	t.Run("a draft goes to a card only by its whole name", func(t *testing.T) {
		claude := claude.For(t)
		claude.Do("mail_create_draft", args{"to": "Mama", "subject": "Hello"}).
			Want("draft.to", "Gudrun Berg <g.berg@home.example>|Gudrun Berg <gb@work.example>", "people.0.for", "Mama")
		claude.Fail(fault.InvalidInput, "mail_create_draft", args{"to": "Gudr", "subject": "Hello"})
		claude.Fail(fault.NotFound, "mail_create_draft", args{"to": "Bo Ek", "subject": "Hello"})
	})
	t.Run("a connection without Contacts knows no card", func(t *testing.T) {
		mac.Kairos("connection", "add", "helper")
		mac.Kairos("connection", "grant", "helper", "mail", "all", "read")
		mac.Connect("helper").For(t).Call("mail_search", args{"from": "Mama"}).Want("total", 0, "people", "")
	})
	t.Run("by a card, without waiting for a closed Contacts", func(t *testing.T) {
		claude.For(t).Call("mail_search", args{"from": "Mama"})
		mac.Set("running.contacts", "false")
		mac.Set("stall.contacts", "true")
		defer mac.Set("stall.contacts", "false")
		mac.Set("clock", "+40m")
		claude.For(t).Call("mail_search", args{"from": "Mama"}).Want("total", 2, "incomplete", "").Mentions("not_searched", "addresses put on cards since", "give fresh")
	})
}

func TestTheBackgroundReadsTextsAsAGuest(t *testing.T) {
	t.Parallel()
	const each = 40
	world := files{}
	for i := range each {
		world[fmt.Sprintf("mail/iCloud/INBOX/list%d.eml", i)] = eml(fmt.Sprint("list", i), -40-i, "Digest", "An advert.", "From: news@club.example", "List-Id: <club.example>")
		world[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = eml(fmt.Sprint(i), -100-i, fmt.Sprint("Letter ", i), "A heron.")
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: world, Now: now, SlowClock: true})
	claude := mac.Client()
	claude.Call("mail_unread", nil)
	if busy := mac.Cost(func() { mac.Wait("4m") }).BusyMS["mail"]; busy > 60_000 || busy < 20_000 {
		t.Errorf("four minutes keep Mail busy for %d ms", busy)
	}
	some := claude.Call("kairos_search", args{"query": "heron", "limit": 1}).Want("results.0.title", "Letter 0").Mentions("not_searched", "of 80 messages", "kairos index")
	if some.Int("total") >= each {
		t.Errorf("all was read too soon: %s", some)
	}
	claude.Call("kairos_search", args{"query": "advert"}).Want("total", 0)

	mac.Wait("15m")
	cost := mac.Cost(func() {
		claude.Call("kairos_search", args{"query": "advert", "limit": 1}).Want("total", each, "not_searched", "")
	})
	if status := mac.Kairos("status"); cost.SimulatedMS > 2000 || !strings.Contains(status, "the text of 80 of 80 in memory") {
		t.Errorf("the search takes %d ms, and the status is\n%s", cost.SimulatedMS, status)
	}
	if _, err := os.Stat(mac.Home.Index("mail")); err == nil {
		t.Error("the index is on disk")
	}
}
