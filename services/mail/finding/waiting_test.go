package finding

import (
	"slices"
	"testing"

	"kairos/services/mail/mailbox"
	"kairos/shared/dates"
)

// The load beside a slow look-up has a query of its own, and must not read an inbox's recipients for sent mail.
func TestANewQueryHasOnlyTheMailboxesInWhichMailCanWait(t *testing.T) {
	inbox := &mailbox.Mailbox{Role: mailbox.RoleInbox}
	sent := &mailbox.Mailbox{Role: mailbox.RoleSent}
	for waiting, want := range map[string][]*mailbox.Mailbox{"": {inbox, sent}, waitingForMe: {inbox}, waitingForThem: {sent}} {
		t.Run("waiting for "+waiting, func(t *testing.T) {
			q := newQuery(searchArgs{To: "Eva Roos", Waiting: waiting}, dates.Range{}, []*mailbox.Mailbox{inbox, sent})
			if !slices.Equal(q.boxes, want) {
				t.Errorf("it has %d mailboxes, which are not the %d wanted", len(q.boxes), len(want))
			}
		})
	}
}
