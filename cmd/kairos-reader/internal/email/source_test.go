package email_test

import (
	"testing"

	"kairos/cmd/kairos-reader/internal/email"
	"kairos/services/mail/message"
)

func TestASourceIsTakenAsBytesOrAsText(t *testing.T) {
	const utf8, old = "Content-Type: text/plain; charset=utf-8\n\n", "Content-Type: text/plain; charset=cp1252\n\n"
	for name, c := range map[string]struct {
		sent, given, want string
	}{
		"bytes":                     {utf8 + "Köln", utf8 + "KÃ¶ln", "Köln"},
		"text that could be bytes":  {utf8 + "Köln", utf8 + "Köln", "Köln"},
		"text that looks garbled":   {utf8 + "KÃ¶ln", utf8 + "KÃ¶ln", "KÃ¶ln"},
		"text beyond Latin-1":       {utf8 + "東京", utf8 + "東京", "東京"},
		"old bytes":                 {old + "5 \x80", old + "5 \u0080", "5 €"},
		"old bytes that Mail reads": {old + "5 \x80", old + "5 €", byMail},
	} {
		t.Run(name, func(t *testing.T) {
			body := email.Parse(message.NewSource(c.given, len(c.sent)+2).Bytes())
			if body.Garbled {
				body.Text = byMail
			}
			if body.Text != c.want {
				t.Errorf("got %q, want %q", body.Text, c.want)
			}
		})
	}
}
