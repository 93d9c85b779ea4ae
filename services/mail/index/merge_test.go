package index

import (
	"slices"
	"testing"

	"kairos/shared/macos/clock"
	"kairos/shared/storage/cache"
)

func TestMailThatCameBeforeTheMarksWereReadRaisesNoDoubt(t *testing.T) {
	for name, row := range map[string]struct {
		unreadLater int
		want        unreadCheck
	}{
		"the count stays":                {5001, unreadAgrees},
		"a message is read after it too": {5000, unreadIsDoubted},
	} {
		t.Run(name, func(t *testing.T) {
			x, b := loadedInbox(5000, cache.Long)
			b.Unread = 5000
			ids := slices.Concat([]int{9000}, b.ids())
			x.mergeColumns(b, Read|Deleted, &Values{IDs: ids, Read: make([]bool, len(ids)), Deleted: make([]bool, len(ids)), Unread: 5001}, clock.Now())

			b.Unread = row.unreadLater
			b.unreadCheck = unreadIsNew
			b.followUnread()
			if b.Drift != 0 || b.unreadCheck != row.want {
				t.Errorf("the count is off by %d, and the check is %d, want 0 and %d", b.Drift, b.unreadCheck, row.want)
			}
		})
	}
}
