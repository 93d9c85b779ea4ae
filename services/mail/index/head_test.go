package index

import (
	"strings"
	"testing"

	"kairos/shared/simtest"
)

func TestBulkMailIsKnownByItsHeaders(t *testing.T) {
	for headers, want := range map[string]bool{
		"From: bo@example.net":                                                                       false,
		"From: bo@example.net\r\nAuto-Submitted: no":                                                 false,
		"From: bruno.replyman@example.net":                                                           false,
		"From: bo@example.net\nSubject: List-Id: what is it":                                         false,
		"From: bo@example.net\n\nList-Id: in the body":                                               false,
		"From: bo@example.net\nLIST-ID:\n <a.example>":                                               true,
		"From: bo@example.net\nPrecedence: Bulk":                                                     true,
		"Auto-Submitted: auto-replied; owner=x":                                                      true,
		"From: bo@example.net\nList-Post: <mailto:all@choir.example>":                                false,
		"From: all@choir.example\nList-Post: <mailto:all@choir.example>":                             true,
		"From: Bo via Choir <all@choir.example>\nList-Post: <mailto:all@choir.example>":              false,
		"From: notifications@forge.example\nList-Post: <mailto:a@forge.example>\nIn-Reply-To: <a@b>": true,
		"Subject: Gelesen: Dach\nIn-Reply-To: <a@b>":                                                 true,
		"Subject: Read: this book\nContent-Type: text/plain":                                         false,
		"Return-Path: <>":                         true,
		"From: Shop <orders-noreply@example.net>": true,
	} {
		t.Run(headers, func(t *testing.T) {
			if got := ParseHead(headers).Bulk; got != want {
				t.Errorf("bulk is %v", got)
			}
		})
	}
}

func FuzzParseHead(f *testing.F) {
	f.Add("From: \"Lind, Bo\" <bo@example.net>\nList-Unsubscribe: <mailto:a@example.net>\nContent-Type: text/plain")
	f.Fuzz(func(t *testing.T, text string) {
		if head := ParseHead(text); head.Automatic && !head.Bulk {
			t.Error("automatic mail is taken for a person's")
		}
		(&Row{Sender: &Text{Raw: text}, To: &Text{Raw: text}}).Heading()
	})
}

func BenchmarkLinearParseHead(b *testing.B) {
	simtest.Linear(b, func(n int) func() {
		text := "List-Unsubscribe: " + strings.Repeat("<mailto:a@example.net>,\n ", n) + "\n" + strings.Repeat("Received: by a\n", n)
		return func() { ParseHead(text) }
	})
}
