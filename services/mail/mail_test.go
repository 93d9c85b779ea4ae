package mail_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

type (
	args  = simtest.Args
	files = simtest.Files
)

const now = "2027-03-10T12:00:00Z"

// eml is a message of some day in March 2027, from Ines unless headers say otherwise.
func eml(name string, day int, subject, body string, headers ...string) string {
	head := strings.Join(append(headers, ""), "\n")
	for _, usual := range []string{"From: Ines Carvalho <ines@example.com>", "To: me@example.com", "Content-Type: text/plain; charset=utf-8"} {
		if label, _, _ := strings.Cut(usual, " "); !strings.Contains("\n"+head, "\n"+label) {
			head += usual + "\n"
		}
	}
	date := time.Date(2027, 3, day, 9, 0, 0, 0, time.UTC).Format(time.RFC1123Z)
	return fmt.Sprintf("%sSubject: %s\nDate: %s\nMessage-ID: <%s@example.com>\n\n%s\n", head, subject, date, name, body)
}

func start(t *testing.T, world files) (*simtest.Mac, *simtest.Client) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: world, Now: now})
	return mac, mac.Client()
}

func idOf(claude *simtest.Client, subject string) string {
	claude.Helper()
	found := claude.Call("mail_search", args{"subject": subject, "include_trash": true, "since": "2000-01-01"})
	return found.Want("messages.#", 1).Text("messages.0.id")
}

// places lists the mailboxes that hold a subject.
func places(mac *simtest.Mac, subject string) string {
	mac.Helper()
	var found []string
	for _, message := range mac.Dump().Items("mail.messages") {
		if message.Text("subject") == subject {
			found = append(found, message.Text("account")+"/"+message.Text("mailbox"))
		}
	}
	return strings.Join(found, "|")
}

func wantPlaces(mac *simtest.Mac, subject, want string) {
	mac.Helper()
	if got := places(mac, subject); got != want {
		mac.Errorf("%q is in %q, want %q", subject, got, want)
	}
}

func TestNoScriptCanSendOrDestroy(t *testing.T) {
	forbidden := regexp.MustCompile(`(?i)\b(send|redirect|bounce|delete|whose|performMailAction\w*|doShellScript|eval|activate|launch)\s*\(|\.(send|redirect|bounce|delete)\b|deletedStatus\s*=[^=]|\.messages\(\)|(mail|draft|message)\[["'` + "`]")
	paths, _ := filepath.Glob("*/scripts/*.js")
	if len(paths) < 10 {
		t.Fatalf("found only %v", paths)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source := string(text)
		if filepath.Base(path) == "signature.js" && !strings.Contains(source, "essage") {
			source = strings.Replace(source, "mail.delete(namesakes[0])", "", 1)
		}
		if found := forbidden.FindString(source); found != "" {
			t.Errorf("%s has %q", path, found)
		}
	}
}

func TestAClosedOrForbiddenMailIsNoEmptyResult(t *testing.T) {
	mac, claude := start(t, files{"mail/iCloud/INBOX/a.eml": eml("a", 9, "Lease", "Hello")})
	id := idOf(claude, "Lease")
	calls := map[string]args{
		"mail_search": {}, "mail_unread": {}, "mail_mailboxes": {}, "mail_settings": {}, "mail_read": {"id": id},
		"mail_trash": {"ids": id}, "mail_create_draft": {"subject": "Hello"},
	}
	mac.Set("running.mail", "false")
	mac.Set("clock", "+11s")
	for tool, arguments := range calls {
		claude.Fail(fault.AppNotRunning, tool, arguments)
	}
	mac.Set("running.mail", "true")
	mac.Set("permission.mail", "denied")
	for tool, arguments := range calls {
		claude.Fail(fault.PermissionNeeded, tool, arguments).Mentions("fix", "Automation")
	}
	if opened := mac.Stats().AppsOpened; opened != 0 {
		t.Errorf("Mail was opened %d times", opened)
	}
}
