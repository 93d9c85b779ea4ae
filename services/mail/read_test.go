package mail_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func withFile(name string, day int, subject, fileName, data string, headers ...string) string {
	body := "--b\nContent-Type: text/plain\n\nSee the file.\n--b\nContent-Type: application/pdf\nContent-Transfer-Encoding: base64\n" +
		"Content-Disposition: attachment; filename=\"" + fileName + "\"\n\n" + base64.StdEncoding.EncodeToString([]byte(data)) + "\n--b--"
	return eml(name, day, subject, body, append(headers, "Content-Type: multipart/mixed; boundary=b")...)
}

func TestReading(t *testing.T) {
	_, claude := start(t, files{
		"mail/iCloud/INBOX/link.eml":   eml("link", 9, "Meeting", "<p>\ufffc<a href=\"https://meet.example.com/x\">Join here</a>\u202e</p>", "Content-Type: text/html; charset=utf-8", "Cc: \"Mori, Haruto\" <haruto@example.net>", "Reply-To: desk@example.com"),
		"mail/iCloud/INBOX/odd.eml":    eml("odd", 7, "Odd", "Gr\xfcn", "Content-Type: text/plain"),
		"mail/iCloud/INBOX/inline.eml": eml("inline", 8, "Answers", "On 7 Mar 2027, at 10:00, Me wrote:\n> Friday?\nyes\n> Where?\n\nAt the slipway.\n\n> Bye\n\n-- \nInes", "In-Reply-To: <question@example.com>"),
	})
	meeting := idOf(claude, "Meeting")
	claude.Call("mail_read", args{"id": meeting}).
		Want("body", "Join here (https://meet.example.com/x)", "cc", `"Mori, Haruto" <haruto@example.net>`, "reply_to", "desk@example.com", "unread", true, "from_others", true)
	claude.Call("mail_read", args{"id": meeting, "max_chars": 4, "offset": 5}).Want("body", "here", "has_more", true, "next_offset", 9)
	claude.Call("mail_read", args{"id": meeting, "format": "headers"}).Mentions("body", "Message-ID: <link@example.com>")
	claude.Call("mail_read", args{"id": meeting, "format": "source"}).Mentions("body", "<a href")

	answers := idOf(claude, "Answers")
	claude.Call("mail_read", args{"id": answers}).Want("body", "> Friday?\nyes\n> Where?\n\nAt the slipway.", "removed", "quoted history|signature")
	claude.Call("mail_read", args{"id": answers, "include_quoted": true}).Mentions("body", "> Bye", "--\nInes")

	claude.Call("mail_read", args{"id": idOf(claude, "Odd")}).Mentions("body", "Gr").Mentions("note", "Mail's own")

	claude.Fail(fault.NotFound, "mail_read", args{"id": "4711"})
	claude.Fail(fault.NotFound, "mail_read", args{"id": "message://%3Cnobody@example.com%3E"})
	claude.Fail(fault.NotFound, "mail_read", args{"id": meeting[:len(meeting)-8] + answers[len(answers)-8:]})
}

func TestAThreadFollowsTheReplyHeaders(t *testing.T) {
	reply := func(parents ...string) string {
		return "References: <" + strings.Join(parents, "@example.com> <") + "@example.com>"
	}
	world := files{
		"mail/iCloud/Archive/0.eml":       eml("0", 1, "Summer plans", "Zero"),
		"mail/iCloud/INBOX/1.eml":         eml("1", 2, "Crew", "One", reply("0")),
		"mail/iCloud/Sent Messages/2.eml": eml("2", 3, "Re: Crew", "Two\n\nOn 2 Mar 2027, at 10:00, Ines wrote:\n> One", reply("0", "1"), "From: me@example.com"),
		"mail/iCloud/INBOX/3.eml":         eml("3", 4, "AW: Re: Crew", "Three", "In-Reply-To: <2@example.com>"),
		"mail/iCloud/Archive/3.eml":       eml("3", 4, "AW: Re: Crew", "Three", "In-Reply-To: <2@example.com>"),
		"mail/iCloud/INBOX/4.eml":         eml("4", 5, "Re: Boats instead", "Four", reply("3")),
		"mail/iCloud/INBOX/other.eml":     eml("other", 6, "Re: Crew", "Another crew", reply("elsewhere")),
	}
	for i := range 85 {
		world[fmt.Sprintf("mail/iCloud/INBOX/2-%d.eml", i)] = eml(fmt.Sprint("ad", i), 7, "Screws on offer", "Buy")
	}
	world["mail/iCloud/Archive/late.eml"] = strings.Replace(eml("late", 8, "Re: Crew", "Five", reply("4")), "<late@example.com>", "<late@example.com> (added by postmaster)", 1)
	_, claude := start(t, world)
	claude.Call("mail_read", args{"id": "message:%3C2@example.com%3E", "thread": true}).
		Want("messages.*.body", "Zero|One|Two|Three|Four|Five", "messages.*.from_others", "true|true|true|true|true|true", "incomplete", "",
			"messages.5.link", "message://%3Clate@example.com%3E")
}

func TestSavingAttachments(t *testing.T) {
	huge := strings.Repeat("large", 1<<20)
	mac, claude := start(t, files{
		"mail/iCloud/INBOX/a.eml": withFile("a", 9, "Small", "../Übersicht.pdf", "%PDF\x00\xff"),
		"mail/iCloud/INBOX/b.eml": withFile("b", 8, "Huge", "scan.pdf", huge),
		"mail/iCloud/INBOX/c.eml": eml("c", 7, "Raw", "--b\nContent-Type: text/plain; name=Ü.txt\n\nUnlisted\n--b\nContent-Type: application/csv; charset=latin1\nContent-Disposition: attachment; filename=b.csv\n\nGr\xfcn\n--b--", "Content-Type: multipart/mixed; boundary=b"),
	})
	small, large := idOf(claude, "Small"), idOf(claude, "Huge")
	claude.Call("mail_read", args{"id": small}).Want("body", "See the file.", "attachments.0.size", 6, "attachments.0.type", "application/pdf")
	for _, want := range []string{"Übersicht.pdf", "Übersicht 2.pdf"} {
		path := claude.Call("mail_save_attachment", args{"id": small, "attachment": "1"}).Text("path")
		if path != mac.Home.Join("Kairos Files", "claude", want) || mac.ReadFile(path) != "%PDF\x00\xff" {
			t.Errorf("saved as %s", path)
		}
	}
	claude.Fail(fault.NotFound, "mail_save_attachment", args{"id": small, "attachment": "other.pdf"})

	claude.Call("mail_read", args{"id": large}).Want("body", "See the file.", "attachments.*.name", "scan.pdf")
	if path := claude.Call("mail_save_attachment", args{"id": large, "attachment": "scan.pdf"}).Text("path"); mac.ReadFile(path) != huge {
		t.Errorf("%s differs", path)
	}
	if path := claude.Call("mail_save_attachment", args{"id": idOf(claude, "Raw"), "attachment": "b.csv"}).Text("path"); mac.ReadFile(path) != "Gr\xfcn" {
		t.Errorf("raw bytes became %q", mac.ReadFile(path))
	}
	mac.Set("mail.attachment-save", "fails")
	wantSaved(mac, claude, large, "scan.pdf", huge)
}

type sample struct {
	File         string   `json:"file"`
	Keeps        []string `json:"keeps"`
	Drops        []string `json:"drops"`
	BodyContains []string `json:"body_contains"`
	Subject      string   `json:"subject"`
	FromName     string   `json:"from_name"`
	FromAddress  string   `json:"from_address"`
	Attachments  []string `json:"attachments"`
}

func TestPublicSamples(t *testing.T) {
	t.Parallel()
	folder := simtest.Reference(t, "samples/mail")
	var samples []sample
	for _, list := range []string{"expected.json", "expected_mime.json"} {
		data, err := os.ReadFile(filepath.Join(folder, list))
		if err != nil {
			t.Fatal(err)
		}
		var more []sample
		if err := json.Unmarshal(data, &more); err != nil {
			t.Fatal(err)
		}
		samples = append(samples, more...)
	}
	world := files{}
	for i, s := range samples {
		data, err := os.ReadFile(filepath.Join(folder, s.File))
		if err != nil {
			t.Fatal(err)
		}
		source := string(data)
		if kind := map[string]string{".txt": "plain", ".html": "html"}[filepath.Ext(s.File)]; kind != "" {
			source = eml(fmt.Sprint(i), 9, "Re: Sample", source, "Content-Type: text/"+kind+"; charset=utf-8")
		}
		world[fmt.Sprintf("mail/iCloud/S%d/sample.eml", i)] = source
	}
	mac := simtest.StartFromDownload(t, simtest.Setup{Apps: "mail", Files: world, Now: now})
	claude := mac.Client("KAIROS_MAX_RESULT_CHARS=100000")
	all := claude.Call("mail_search", args{"since": "1990-01-01", "limit": 200}).Want("messages.#", len(samples))
	for i, s := range samples {
		t.Run(s.File, func(t *testing.T) {
			read := claude.For(t).Call("mail_read", args{"id": all.Get("messages").Where("mailbox", fmt.Sprint("S", i)).Text("id")})
			read.Mentions("body", append(s.Keeps, s.BodyContains...)...).Mentions("from", s.FromName, s.FromAddress)
			for _, dropped := range s.Drops {
				if strings.Contains(read.Text("body"), dropped) {
					t.Errorf("%q is still in %q", dropped, read.Text("body"))
				}
			}
			if s.Subject != "" {
				read.Want("subject", s.Subject)
			}
			if s.Attachments != nil {
				read.Want("attachments.*.name", strings.Join(s.Attachments, "|"))
			}
		})
	}
}
