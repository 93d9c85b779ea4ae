package index

import (
	"slices"
	"testing"

	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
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
			x, b := loadedInbox(5000, refresh.Long)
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

func TestAColumnIsKeptOnlyIfItsRowsAreCertain(t *testing.T) {
	for name, row := range map[string]struct {
		idsAfter []int
		length   int
		isKept   bool
	}{
		"nothing changed":              {[]int{1, 2, 3}, 3, true},
		"mail came before it":          {[]int{9, 1, 2, 3}, 4, true},
		"mail came after it":           {[]int{9, 1, 2, 3}, 3, false},
		"a row left before it":         {[]int{1, 3}, 2, true},
		"a row left after it":          {[]int{1, 3}, 3, false},
		"one came and one left":        {[]int{9, 1, 3}, 3, false},
		"one came and two left":        {[]int{9, 3}, 2, false},
		"one left, and the rest moved": {[]int{3, 1}, 2, false},
	} {
		t.Run(name, func(t *testing.T) {
			x, b := loadedInbox(3, refresh.Long)
			x.mergeColumns(b, Flagged, &Values{IDs: row.idsAfter, Flagged: slices.Repeat([]bool{true}, row.length)}, clock.Now())
			for _, r := range b.rows {
				if r.Flagged != row.isKept {
					t.Errorf("message %d is flagged: %v, want %v", r.ID, r.Flagged, row.isKept)
				}
			}
		})
	}
}

func TestAColumnThatFailed(t *testing.T) {
	for name, row := range map[string]struct {
		idsAfter []int
		refused  Field
	}{
		"is not asked for again":       {[]int{1, 2, 3}, Flagged},
		"is asked again if a row left": {[]int{1, 3}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			x, b := loadedInbox(3, refresh.Long)
			x.mergeColumns(b, Flagged, &Values{IDs: row.idsAfter}, clock.Now())
			if b.refused != row.refused {
				t.Errorf("%v are taken for refused, want %v", b.refused.Names(), row.refused.Names())
			}
		})
	}
}

func TestMailThatArrivesDuringAProbe(t *testing.T) {
	for name, top := range map[string][]int{
		"on a known row":     {1},
		"on another arrival": {9001, 1},
		"between two reads":  {9001, 9001},
	} {
		t.Run(name, func(t *testing.T) {
			x, b := loadedInbox(2000, 0)
			x.mergeProbe(b, probeJob(task{kind: probeKind, box: b}), Probed{Count: 2000 + len(top), Top: top}, clock.Now())
			if !b.Changed || len(b.rows) != 2000 {
				t.Errorf("it goes on with the rows %v, and not to the column of ids", b.ids()[:4])
			}
		})
	}
}
