package message_test

import (
	"strings"
	"testing"

	"kairos/services/mail/message"
	"kairos/shared/simtest"
)

func TestOddHeadersAreRead(t *testing.T) {
	for header, want := range map[string]string{
		"To: a@example.com; B <b@example.com> c@example.com;":           "|a@example.com, B <b@example.com>, c@example.com",
		"To: Lind, Bo <bo@example.net>":                                 "|\"Lind, Bo\" <bo@example.net>",
		`To: "=?koi8-r?b?6c7F0w==?=" <i@example.com>`:                   "|Инес <i@example.com>",
		"To: Shop [DE] <a@example.com":                                  "|Shop [DE] <a@example.com",
		"Subject: =?utf-8?q?Gr=C3?=\n =?utf-8?q?=BCn_a=3Db?=":           "Grün a=b|",
		"Subject: One\ntwo\n: three\nX Y: z\nTo : a@example.com\n\nTo:": "One two|a@example.com",
	} {
		head := message.ParseHead(header)
		if got := head.Subject + "|" + message.Join(head.To); got != want {
			t.Errorf("%q gives %q, want %q", header, got, want)
		}
	}
}

func FuzzHead(f *testing.F) {
	f.Add("To: =?koi8-r?b?6c7F0w==?= <i@example.com>; a@example.com\nSubject: a\n b")
	f.Fuzz(func(t *testing.T, text string) {
		if subject := message.ParseHead(text).Subject; strings.Contains(subject, "\n") && !strings.Contains(text, "=?") {
			t.Errorf("%q gives the subject %q", text, subject)
		}
	})
}

func BenchmarkLinearHead(b *testing.B) {
	simtest.Linear(b, func(n int) func() {
		text := "To: " + strings.Repeat("A <a@example.com>;\n ", n)
		return func() { message.ParseHead(text) }
	})
}
