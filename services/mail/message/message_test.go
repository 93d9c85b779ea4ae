package message_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/services/mail/message"
	"kairos/shared/reader"
	"kairos/shared/simtest"
)

func TestHistoryAndSignaturesGo(t *testing.T) {
	for _, tail := range []string{
		"On Tue, 9 Mar 2027 at 10:00, Ines\n<ines@example.com>\nwrote:\n> Old",
		"Am 09.03.2027 um 10:00 schrieb Jürgen Weiß:\nOld",
		"El mar, 9 mar 2027 a las 10:00, Ines (<ines@example.com>) escribió:\n\nOld",
		"ti 9. maalisk. 2027 klo 10.00 Ines (ines@example.com) kirjoitti:\n> Old",
		"вт, 9 мар. 2027 г. в 10:00, Инес <ines@example.com>:\n> Old",
		"在 2027年3月9日，10:00，Ines <ines@example.com> 写道：\n\nOld",
		"2027/03/09 10:00、Haruto <haruto@example.net>のメール:\n\n> Old",
		"2027년 3월 9일 (화) 오전 10:00, Ines <ines@example.com>님이 작성:\n> Old",
		"Ines wrote:\n> Old",
		"-----\n*From:* Ines [mailto:ines@example.com]\n*Sent:* Tuesday\n*To:* Me\n*Subject:* Old\n\nOld",
		"Från: Søren\nSkickat: 9 mars 2027 10:00\nTill: Mig\nÄmne: Old\n\nOld",
		"> Old\n>> Older",
		"-- \nInes\nHarbour Office",
		"Sent from my iPhone", "Von meinem iPad gesendet", "—\nSent from Mailbox", "Get Outlook for Android<https://example.com/app>",
	} {
		if visible, left := message.Written("New\n\n"+tail, &message.Head{Subject: "Re: Crew"}); visible != "New" || left == nil {
			t.Errorf("%q leaves %q and names %q", tail, visible, left)
		}
	}
}

func TestWhatOnlyLooksLikeHistoryStays(t *testing.T) {
	for _, text := range []string{
		"In 1999 she wrote:\n\nThe sea is wide.",
		"Your trip\nFrom: Lisbon\nTo: Porto\nDate: 9 March 2027 10:00\n\nSeat 12",
		"The manual says\n> Never moor here\nso we moved.",
		"One\n--\nTwo\n--\nThree",
		"Sent from my office to the bank yesterday",
		"FYI\n\n---------- Forwarded message ---------\nFrom: Ines <ines@example.com>\nDate: 9 March\nTo: me@example.com\n\nText\n--\nInes",
		"FYI\n\n> Begin forwarded message:\n>\n> From: Ines <ines@example.com>\n> Text",
		"> Nothing but a quotation",
	} {
		if visible, left := message.Written(text, &message.Head{Subject: "Re: Crew"}); visible != text || left != nil {
			t.Errorf("%q became %q", text, visible)
		}
	}
	forward := "FYI\n\nFrom: Ines <ines@example.com>\nSent: Tuesday\nTo: Me\nSubject: Crew\n\nText"
	if visible, _ := message.Written(forward, &message.Head{Subject: "WG: Crew"}); visible != forward {
		t.Errorf("a forward became %q", visible)
	}
}

func TestOnlyASureReplyLosesText(t *testing.T) {
	const (
		block  = "Thanks.\n\nFra: Bo Lind <bo@example.net>\nSendt: 9. mars 2027 10:00\nTil: Meg\nEmne: Gate\n\nThe gate code is 4711.\n--\nBo"
		intro  = "Please handle.\n\nOn 09/03/2027 10:00, \"Bo Lind\" <bo@example.net> wrote:\n\n"
		marked = intro + "> The gate code is 4711."
	)
	parents := []string{"a@example.com"}
	for name, c := range map[string]struct {
		head  message.Head
		text  string
		whole bool
	}{
		"a ticket":                           {message.Head{Subject: "Ticket"}, "Your ticket\n\nFrom: Leeds\nTo: York\nDate: 9 March 2027 10:15\nQuestions? help@example.net\n\nSeat 42", true},
		"a clause in a first message":        {message.Head{Subject: "Lease"}, "The clause reads:\n> Rent is due on the 3rd.", true},
		"a clause in a reply":                {message.Head{Subject: "Re: Lease"}, "The clause reads:\n> Rent is due on the 3rd.", true},
		"a forward that looks like a reply":  {message.Head{Subject: "FW: Gate", Parents: parents}, intro + "The gate code is 4711.", true},
		"a forward of a reply":               {message.Head{Subject: "Fwd: Re: Gate", Parents: parents}, marked, true},
		"a prefix of two meanings":           {message.Head{Subject: "VS: Gate", Parents: parents}, block, true},
		"a prefix in an unknown language":    {message.Head{Subject: "YML: Gate", Parents: parents}, marked, true},
		"a forward under a new subject":      {message.Head{Subject: "Gate", Parents: parents}, block, true},
		"a signature in a first message":     {message.Head{Subject: "Gate"}, "Hello\n--\nBo\n555 0100", true},
		"a reply":                            {message.Head{Subject: "[crew] SV: Gate"}, block, false},
		"a reply known by headers and marks": {message.Head{Subject: "Gate", Parents: parents}, marked, false},
	} {
		t.Run(name, func(t *testing.T) {
			visible, left := message.Written(c.text, &c.head)
			if (visible == c.text) != c.whole || (left == nil) != c.whole {
				t.Errorf("got %q without %q", visible, left)
			}
		})
	}
}

func TestWhatIsNoRepetitionStays(t *testing.T) {
	const (
		history = "\n\nOn Tue, 9 Mar 2027 at 10:00, Ines <ines@example.com> wrote:\n> Old"
		outlook = "\n\nFrom: Bo <bo@example.net>\nSent: 9 March 2027 10:00\nTo: Me\nSubject: Gate\n\n"
	)
	for name, c := range map[string]struct{ subject, text string }{
		"a forward of a reply, under a new subject":    {"Look", "FYI" + outlook + "4711" + history},
		"the same in an unknown language":              {"Look", "Saatja: bo@example.net\nSaaja: me@example.com\n\nYes" + history + " 4711"},
		"a bounce of a reply":                          {"Delivery failed", "No such user\n\n----- Original message -----" + outlook + "4711" + history},
		"Alpine's forward":                             {"Re: Gate (fwd)", "FYI" + outlook + "4711"},
		"answers in Outlook's quotation":               {"RE: Gate", "My answers are in red." + outlook + "The code? 4711"},
		"answers in a marked quotation":                {"AW: Gate", "Antworten stehen unten." + history + " 4711"},
		"a citation above the history":                 {"Re: Gate", "The lawyer wrote:\n> Use 4711\n\nAgreed?" + history},
		"an indented passage above the history":        {"Re: Gate", "Here it is.\n> 4711" + history},
		"a ticket in a reply":                          {"Re: Trip", "Booked.\n\nFrom: Leeds\nTo: York\nDate: 9 March 2027 10:15\nQuestions? help@example.net\n\nSeat 4711"},
		"two journeys in a reply":                      {"Re: Trip", "Booked.\n\nFrom: Leeds\nTo: York\nDate: 9 March 10:15\nFrom: York\nTo: Hull\n\nSeat 4711"},
		"a forward in a reply, in an unknown language": {"Re: Gate", "Here.\n\n---------- Továbbított levél ---------" + outlook[1:] + "4711"},
		"an announced message in a reply":              {"Re: Gate", "Bo sent me this:" + outlook + "4711"},
		"a postscript":                                 {"Re: Gate", "Yes\n-- \nBo\n\nPS: The code is 4711" + history},
	} {
		t.Run(name, func(t *testing.T) {
			if visible, _ := message.Written(c.text, &message.Head{Subject: c.subject, Parents: []string{"a@example.com"}}); !strings.Contains(visible, "4711") {
				t.Errorf("got %q", visible)
			}
		})
	}
}

func TestManyLongAddressesGoLast(t *testing.T) {
	address := "https://example.com/" + strings.Repeat("x", 600)
	if text := "Join (" + address + ")"; message.LinksLast(text) != text {
		t.Error("a single address was moved")
	}
	got := message.LinksLast("Shoes (" + address + "1), hats (" + address + "2). The end")
	if want := "Shoes ([link 1]), hats ([link 2]). The end\n\n[link 1] " + address + "1\n[link 2] " + address + "2"; got != want {
		t.Errorf("got %q", got)
	}
}

var hardLines = []string{"On 9 March 2027 at 10:00\n", "> a\nb\n", "From: a@example.com\n", "--\n", "\n>\n", "x wrote:\n> a\n", ">", "Sent from "}

func FuzzStrip(f *testing.F) {
	for _, line := range hardLines {
		f.Add("Hello\n" + strings.Repeat(line, 3))
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole := reader.Tidy(text)
		visible, left := message.Written(text, &message.Head{Subject: "Re: Crew"})
		if strings.TrimSpace(visible) == "" && strings.TrimSpace(whole) != "" {
			t.Fatalf("nothing is left of %q", text)
		}
		rest := whole
		for line := range strings.SplitSeq(visible, "\n") {
			var found bool
			if _, rest, found = strings.Cut(rest, line); !found {
				t.Fatalf("%q is not in %q, or not in that order", line, text)
			}
		}
		words := func(s string) int { return len(strings.Fields(strings.ReplaceAll(s, ">", " "))) }
		if left == nil && words(visible) != words(whole) {
			t.Fatalf("%q became %q without a word", text, visible)
		}
		message.Unwrap(message.LinksLast(text))
	})
}

func BenchmarkLinearStrip(b *testing.B) {
	for i, line := range hardLines {
		b.Run(fmt.Sprint("shape", i), func(b *testing.B) {
			simtest.Linear(b, func(n int) func() {
				text := strings.Repeat(line, n)
				return func() { message.Written(text, &message.Head{Subject: "Re: Crew"}) }
			})
		})
	}
}
