package tools

import (
	"net/url"
	"regexp"
	"strings"

	"kairos/cmd/kairos-sim/internal/mac"
)

// links are those that Apple's apps are known to take. The groups of a form name the item.
var links = []struct {
	app, bundleID string
	form          *regexp.Regexp
}{
	{"calendar", "com.apple.iCal", regexp.MustCompile(`^ical://ekevent/(?:(\d{8}T\d{6}Z)/)?([^/?# ]+)\?method=show&options=more$`)},
	{"reminders", "com.apple.reminders", regexp.MustCompile(`^x-apple-reminderkit://REMCDReminder/([^/?# ]+)(?:/details)?$`)},
	{"mail", "com.apple.mail", regexp.MustCompile(`^message://%3C([^/?#<> ]+)%3E$`)},
	{"contacts", "com.apple.AddressBook", regexp.MustCompile(`^addressbook://([^/?#: ]+)$`)},
}

// openLink hands a link to its app. bundleID is empty if none was named.
func openLink(p *mac.Process, bundleID, link string) int {
	p.Mac.Lock()
	defer p.Mac.Unlock()
	for _, known := range links {
		parts := known.form.FindStringSubmatch(link)
		if parts == nil || (bundleID != "" && bundleID != known.bundleID) {
			continue
		}
		item, err := url.PathUnescape(strings.TrimSpace(strings.Join(parts[1:], " ")))
		if err != nil {
			break
		}
		if p.IsLingering(known.app) {
			return failDying(p)
		}
		// A closed Contacts only opens.
		if wasClosed := start(p, known.app); !wasClosed || known.app != "contacts" {
			p.Mac.Show(known.app, item)
		}
		return 0
	}
	return p.Fail(1, "open: no application knows how to open the URL %s", link)
}
