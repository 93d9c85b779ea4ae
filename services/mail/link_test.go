package mail

import (
	"net/url"
	"strings"
	"testing"
)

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
