package message_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/services/mail/message"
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
		if visible, left := message.Strip("New\n\n"+tail, "Re: Crew"); visible != "New" || left == nil {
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
		if visible, left := message.Strip(text, "Re: Crew"); visible != text || left != nil {
			t.Errorf("%q became %q", text, visible)
		}
	}
	forward := "FYI\n\nFrom: Ines <ines@example.com>\nSent: Tuesday\nTo: Me\nSubject: Crew\n\nText"
	if visible, _ := message.Strip(forward, "WG: Crew"); visible != forward {
		t.Errorf("a forward became %q", visible)
	}
}

func TestHTMLKeepsLinksAndMarksQuotations(t *testing.T) {
	got := message.Tidy(message.FromHTML(`<style>p{}</style><div>A&nbsp;<b>b</b>c <a href="https://example.com/">example.com</a></div>
		<ul><li><a href="https://example.com/x">Join</a><li><a href="javascript:x()">No</a></ul><blockquote>Old<br>lines</blockquote>`))
	if want := "A bc example.com\n- Join (https://example.com/x)\n- No\n> Old\n> lines"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestThePlainVersionGivesWayToOneWithLinks(t *testing.T) {
	for rich, want := range map[string]string{`<b>Rich</b>`: "Join here", `<a href="https://example.com/x">Join here</a>`: "Join here (https://example.com/x)"} {
		body := message.ParseBody("Content-Type: multipart/alternative; boundary=b\n\n--b\nContent-Type: text/plain\n\nJoin here\n--b\nContent-Type: text/html\n\n" + rich + "\n--b--\n")
		if body.Text != want {
			t.Errorf("got %q, want %q", body.Text, want)
		}
	}
}

var hardLines = []string{"On 9 March 2027 at 10:00\n", "> a\nb\n", "From: a@example.com\n", "--\n", "\n>\n", "x wrote:\n> a\n", ">", "Sent from "}

func FuzzStrip(f *testing.F) {
	for _, line := range hardLines {
		f.Add("Hello\n" + strings.Repeat(line, 3))
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole := message.Tidy(text)
		visible, left := message.Strip(text, "")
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
		message.Unwrap(message.FromHTML(text))
	})
}

// BenchmarkStrip shows the same bytes a second at both sizes.
func BenchmarkStrip(b *testing.B) {
	for i, line := range hardLines {
		for _, size := range []int{10_000, 1_000_000} {
			text := strings.Repeat(line, size/len(line))
			b.Run(fmt.Sprintf("shape%d/%d", i, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					message.Strip(text, "")
				}
			})
		}
	}
}
