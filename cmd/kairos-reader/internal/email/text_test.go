package email_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/smallstep/pkcs7"

	"kairos/shared/simtest"
)

func multipart(kind string, parts ...string) string {
	return "Content-Type: multipart/" + kind + "; boundary=" + kind + "\n\n--" + kind + "\n" + strings.Join(parts, "\n--"+kind+"\n") + "\n--" + kind + "--\n"
}

func versions(plain, rich string) string {
	return multipart("alternative", "\n"+plain, "Content-Type: text/html\n\n"+rich)
}

func signed(t *testing.T, inner string) string {
	wrapper, err := pkcs7.NewSignedData([]byte(inner))
	if err != nil {
		t.Fatal(err)
	}
	data, err := wrapper.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return "Content-Type: application/pkcs7-mime; smime-type=signed-data; name=smime.p7m" + inBase64 + base64.StdEncoding.EncodeToString(data)
}

func TestTheTextIsWhatAMailProgramShows(t *testing.T) {
	const invitation = "Content-Type: text/calendar; method=REQUEST\n\nBEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VEVENT\nSUMMARY:Review\n" +
		"DTSTART;TZID=W. Europe Standard Time:20270309T150000\nDURATION:PT1H\nLOCATION:Room 4, east\nORGANIZER;CN=Bo:mailto:bo@example.net\nEND:VEVENT\nEND:VCALENDAR"
	const offer = "Dear Bo, your table for six is held until Friday noon. Please confirm by phone, quoting code 4711, and tell us about any allergies or children in the party."
	booking := versions("This message needs an HTML viewer.", "booked for 9 March at 19:30")
	for name, c := range map[string]struct{ source, want string }{
		"a placeholder":              {booking, "booked for 9 March at 19:30"},
		"a placeholder in a forward": {versions("FYI\nFrom: Bo\n\nNeeds an HTML viewer.", "FYI<br>From: Bo<br>booked"), "FYI\nFrom: Bo\nbooked"},
		"a placeholder, attached":    {multipart("mixed", "\nFYI", "Content-Type: message/rfc822\n\nSubject: =?utf-8?q?Caf=C3=A9?=\n"+booking), "FYI\n[Attached message]\nSubject: Café\n\nbooked for 9 March at 19:30"},
		"a plain version with all":   {versions("*Join* here", "<b>Join</b> here"), "*Join* here"},
		"a link only in HTML":        {versions("Join", `<a href="https://example.com/x">Join</a>`), "Join (https://example.com/x)"},
		"HTML without text":          {versions("Join", `<a href="https://example.com/x"><img src=a></a>`), "Join"},
		"HTML with only a footer":    {versions(offer, "<img src=a>Unsubscribe"), offer + "\n\nUnsubscribe"},
		"an invitation":              {multipart("alternative", "\n", invitation, invitation), "[Invitation]\nTitle: Review\nWhen: 2027-03-09 15:00 to 2027-03-09 16:00 (Europe/Berlin)\nWhere: Room 4, east\nOrganizer: Bo <bo@example.net>"},
		"a bounce":                   {multipart("report", "\nUndelivered", "Content-Type: message/delivery-status\n\nDiagnostic-Code: smtp; 550 No such user", "Content-Type: text/rfc822-headers\n\nSubject: Gate"), "Undelivered\n[Delivery report]\nDiagnostic-Code: smtp; 550 No such user\n\n[Headers of the original message]\nSubject: Gate"},
		"an opaque signature":        {signed(t, "Content-Type: text/plain\r\n\r\nSigned words"), "Signed words"},
		"a wrapped link":             {"Content-Type: text/plain; format=flowed; delsp=yes\n\nSee https://example.com/a \nb now\n> One  \n> two\n-- \nBo", "See https://example.com/ab now\n> One two\n--\nBo"},
	} {
		t.Run(name, func(t *testing.T) {
			body := parse(c.source)
			if got := strings.TrimSpace(body.Text + "\n" + body.Enclosed); got != c.want || body.Garbled {
				t.Errorf("got %q (garbled: %v), want %q", got, body.Garbled, c.want)
			}
		})
	}
}

func nested(depth int) string {
	var source strings.Builder
	for level := range depth {
		fmt.Fprintf(&source, "Content-Type: multipart/mixed; boundary=b%dx\n\n--b%dx\n", level, level)
	}
	return source.String() + "\nDeep"
}

func TestPartsAreLimited(t *testing.T) {
	for name, c := range map[string]struct {
		source   string
		unparsed bool
	}{
		"30 levels":    {nested(30), false},
		"3,000 levels": {nested(3000), true},
		"500 parts":    {mixed + strings.Repeat("--b\n\nOne\n", 500), false},
		"5,000 parts":  {mixed + strings.Repeat("--b\n\nOne\n", 5000), true},
	} {
		t.Run(name, func(t *testing.T) {
			if body := parse(c.source); body.Unparsed != c.unparsed || (body.Text == "") != c.unparsed {
				t.Errorf("got %.100q, unparsed: %v", body.Text, body.Unparsed)
			}
		})
	}
}

func BenchmarkLinearParse(b *testing.B) {
	for name, source := range map[string]func(int) string{
		"flowed": func(n int) string {
			return "Content-Type: text/plain; format=flowed\n\n" + strings.Repeat("some words that flow \n", 5*n)
		},
		"versions": func(n int) string { return versions(strings.Repeat("word ", n), strings.Repeat("<p>other</p>", n)) },
		"parts":    func(n int) string { return mixed + strings.Repeat("--b\n\nOne\n", n/10) },
	} {
		b.Run(name, func(b *testing.B) {
			simtest.Linear(b, func(n int) func() {
				text := source(n)
				return func() { parse(text) }
			})
		})
	}
}
