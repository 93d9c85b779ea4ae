package store

import (
	"net/url"
	"strings"
	"testing"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/shared/text/rawjson"
)

// An id as Kairos prints it gives back its row and mailbox, and is never taken for a link.
func FuzzID(f *testing.F) {
	f.Add(uint32(12), "INBOX", "a@example.com")
	f.Add(uint32(0), "", "m999999999999999-abcd-fgh--2345678")
	f.Fuzz(func(t *testing.T, id uint32, path, text string) {
		r := Message{Row: &index.Row{ID: int(id)}, Box: &mailbox.Mailbox{Key: rawjson.Hash(index.BoxID{Path: path})[:8]}, Header: &message.Head{MessageID: text}}
		number, boxKey, ok := parseID(r.PublicID())
		if _, isLink := linkTarget(r.PublicID()); !ok || isLink || number != r.ID || boxKey != r.Box.Key {
			t.Errorf("%q is read as row %d of %q", r.PublicID(), number, boxKey)
		}
		if number, boxKey, ok := parseID(text); ok && (number < 0 || len(boxKey) != 8 || !strings.Contains(text, "-"+boxKey+"-")) {
			t.Errorf("%q is read as row %d of %q", text, number, boxKey)
		}
	})
}

// A link as Kairos prints it gives back its Message-ID, and no text breaks the parser.
func FuzzLink(f *testing.F) {
	for _, seed := range []string{"a@example.com", "a%b/c d@x", "message://%3Ca%", "m12-abcdefgh-12345678"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, id string) {
		if found, isLink := linkTarget(id); isLink && (found == "" || idForm().MatchString(id)) {
			t.Errorf("%q is taken for a link to %q", id, found)
		}
		if found, _ := linkTarget("message://" + url.PathEscape("<"+id+">")); found != strings.Trim(id, "<>") {
			t.Errorf("the link to %q leads to %q", id, found)
		}
	})
}
