package mail_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func triageWorld() files {
	const fromMe = "From: me@work.example"
	const toWork = "To: me@work.example"
	world := files{
		"world.json": `{"mail": {"accounts": {"Home": {"addresses": ["me@home.example"]}, "Work": {"addresses": ["me@work.example", "desk@work.example"]},
			"Zmail": {"gmail": true, "addresses": ["me@gmail.example"], "mailboxes": ["[Gmail]/All Mail", "Travel"]}}}}`,
		"mail/Work/INBOX/boss.eml":         eml("boss", -3, "Budget sign-off", "Please sign.", "From: Kim Lind <kim@example.com>", toWork, "X-Status: F"),
		"mail/Work/INBOX/cy.eml":           eml("cy", 5, "Garden fence", "When?", "From: Cy Holm <cy@example.net>", "To: desk@work.example"),
		"mail/Work/INBOX/marked.eml":       eml("marked", 4, "Fence for the garden", "Well?", toWork, "Status: RO", "X-Status: A"),
		"mail/Work/INBOX/asked.eml":        eml("asked", 2, "Re: lease", "And?", toWork, "Status: RO"),
		"mail/Work/Sent Messages/mine.eml": eml("mine", 3, "Re: lease", "So.", fromMe, "To: ines@example.com", "In-Reply-To: <asked@example.com>", "Status: RO"),
		"mail/Work/Sent Messages/old.eml":  eml("old", 1, "Lease", "Well?", fromMe, "To: ines@example.com", "Status: RO"),
		"mail/Work/Sent Messages/fwd.eml":  eml("fwd", 6, "Fwd: Sign-off", "FYI", fromMe, "To: me@home.example", "In-Reply-To: <boss@example.com>", "Status: RO"),
		"mail/Work/Archive/reply.eml":      eml("reply", 2, "Re: Lease", "Soon.", toWork, "In-Reply-To: <old@example.com>", "Status: RO", "X-Status: A"),
		"mail/Work/Archive/scan.eml":       withFile("scan", 6, "Scan", "Übersicht 2027.pdf", "%PDF", "Status: RO", "X-Status: A"),
		"mail/Zmail/INBOX/trip.eml":        eml("trip", 1, "Trip", "Booked", "From: no-reply@rail.example", "Status: RO"),
	}
	for i := range 20 {
		world[fmt.Sprintf("mail/Home/INBOX/%d.eml", i)] = eml(fmt.Sprint("list", i), 9, fmt.Sprint("Digest ", i), "News",
			"From: Club <news@club.example>", "List-Unsubscribe: <https://club.example/leave>,\n <mailto:leave@club.example>")
	}
	return world
}

func TestTriage(t *testing.T) {
	mac, client := start(t, triageWorld())
	for name, test := range map[string]struct {
		search args
		want   string
	}{
		"people only":                {args{"bulk": false, "unread_only": true}, "Garden fence|Budget sign-off"},
		"automatic mail":             {args{"bulk": true, "query": "-digest"}, "Trip"},
		"waiting for me":             {args{"waiting": "me"}, "Garden fence|Budget sign-off"},
		"waiting for them":           {args{"waiting": "them"}, "Re: lease"},
		"a file's name beyond ASCII": {args{"attachment": "ubersicht pdf"}, "Scan"},
		"from:":                      {args{"query": "from:cy"}, "Garden fence"},
		"to:":                        {args{"query": "to:desk@work.example"}, "Garden fence"},
		"a phrase":                   {args{"query": "“garden fence”"}, "Garden fence"},
		"OR":                         {args{"query": "subject:budget OR from:cy"}, "Garden fence|Budget sign-off"},
		"is:unread":                  {args{"query": "fence -is:unread"}, "Fence for the garden"},
		"a colon as text":            {args{"query": "Re: lease", "mailbox": "inbox"}, "Re: lease"},
	} {
		t.Run(name, func(t *testing.T) {
			client.For(t).Call("mail_search", test.search).Want("messages.*.subject", test.want, "incomplete", "")
		})
	}
	t.Run("an unknown operator", func(t *testing.T) {
		client.For(t).Call("mail_search", args{"query": "has:file"}).Mentions("note", "from:", "is:unread")
	})
	t.Run("rows say what is known", func(t *testing.T) {
		client.For(t).Call("mail_search", args{"attachment": "pdf"}).Want("messages.0.bulk", false, "messages.0.answered", true, "messages.0.attachment_count", 1)
	})
	t.Run("by sender", func(t *testing.T) {
		client.For(t).Call("mail_search", args{"group_by": "sender", "limit": 1}).
			Want("senders.*.from", "Club <news@club.example>", "senders.0.count", 20, "senders.0.unsubscribe", "https://club.example/leave", "has_more", true)
	})
	t.Run("the briefing only counts bulk mail", func(t *testing.T) {
		client.For(t).Call("kairos_day", nil).Want("mail.messages.*.subject", "Budget sign-off|Garden fence", "mail.bulk", 20, "mail.total_unread", 22)
	})
	t.Run("a draft is from the address that the recipient knows", func(t *testing.T) {
		claude := client.For(t)
		claude.Call("mail_create_draft", args{"to": "Holm, Cy <cy@example.net>", "subject": "Hi"}).
			Want("draft.from", "Me at Work <desk@work.example>", "draft.to", `"Holm, Cy" <cy@example.net>`, "warnings", "")
		claude.Call("mail_create_draft", args{"to": "new@example.net", "subject": "Hello"}).Want("draft.account", "Home").Mentions("warnings.0", "me@home.example")
	})
	t.Run("Gmail's preview says what works", func(t *testing.T) {
		claude := client.For(t)
		trip := idOf(claude, "Trip")
		claude.Fail(fault.NotFound, "mail_archive", args{"ids": trip}).Mentions("fix", "mail_trash")
		claude.Call("mail_move", args{"ids": trip, "mailbox": "Travel"}).Mentions("warnings.0", "often does nothing", "mail_trash")
	})
	t.Run("mail that cannot be checked is counted", func(t *testing.T) {
		mac.Add(files{"mail/Home/INBOX/half.eml": withFile("half", 9, "Half", "plan.pdf", "%PDF", "X-Sim-Arrived: 0")})
		mac.Set("clock", "+11s")
		client.For(t).Call("mail_search", args{"attachment": "plan"}).Want("messages.#", 0, "incomplete.*.what", "1 message in Home/INBOX")
	})
}

func TestTheIndexOnDisk(t *testing.T) {
	t.Parallel()
	world := files{
		"mail/iCloud/INBOX/a.eml": eml("a", 9, "Keys", "The Türcode is 4711, Xylophone."),
		"mail/iCloud/INBOX/b.eml": eml("b", -200, "Older", "The old Türcode."),
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: world, Now: now, Flags: []string{"--index", "disk"}})
	claude := mac.Client()
	search := args{"body": "turcode", "since": "2026-01-01"}

	simtest.Parse(t, mac.Kairos("index", "--json", "--since", "2027-01-01")).Want("indexed", 1, "bodies", 1)
	simtest.Parse(t, mac.Kairos("index", "--json")).Want("indexed", 2)
	mac.Kairos("restart", "mail")
	claude.Call("mail_search", search).
		Want("messages.*.snippet", "The Türcode is 4711, Xylophone.|The old Türcode.", "searched.bodies.indexed", 2, "incomplete", "")

	wantInFile(mac, "Xylophone", true)
	mac.Script(`const mail = Application("Mail"); mail.delete(mail.accounts[0].mailboxes.byName("INBOX").messages[0])`)
	mac.Set("clock", "+11s")
	claude.Call("mail_search", search).Want("messages.*.subject", "Older")
	wantInFile(mac, "ylophone", false)
}

func wantInFile(mac *simtest.Mac, text string, want bool) {
	mac.Helper()
	if strings.Contains(mac.ReadFile(mac.Home.Index("mail")), text) != want {
		mac.Errorf("%q is in the index's file: %v", text, !want)
	}
}
