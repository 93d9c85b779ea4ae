package index

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
)

// loadedInbox has just been checked. All its columns were read some time ago.
func loadedInbox(messages int, columnsAge time.Duration) (*Index, *box) {
	x := New(Mail{}, nil)
	x.mailboxes = []Mailbox{{BoxID: BoxID{Path: "INBOX"}, Inbox: true, Usual: true}}
	b := x.box(x.mailboxes[0].BoxID)
	b.Count = messages
	b.Checked = clock.Now()
	b.Listed = b.Checked.Add(-columnsAge)
	for i := range b.Columns {
		b.Columns[i] = b.Listed
	}
	for id := range messages {
		b.rows = append(b.rows, &Row{ID: id + 1, MessageID: fmt.Sprint(id, "@example.com"), Known: ^Field(0)})
	}
	return x, b
}

// nextBackgroundRead is the first task that is due.
func nextBackgroundRead(t *testing.T, x *Index) task {
	t.Helper()
	want := x.Everything(time.Time{})
	want.inBackground = true
	tasks := x.planner(want).tasks()
	at := slices.IndexFunc(tasks, func(t task) bool { return t.due })
	if at < 0 {
		t.Fatal("nothing is due")
	}
	return tasks[at]
}

func TestTheBackgroundReadsNoColumnTwice(t *testing.T) {
	t.Run("marks that a call asked for are renewed with the others", func(t *testing.T) {
		x, _ := loadedInbox(5000, refresh.Long)
		x.asked = Date | Sender | Read | Flagged
		if next := nextBackgroundRead(t, x); next.fields != Marks || next.rows != nil {
			t.Errorf("it reads %v of %d rows, want the marks' columns", next.fields.Names(), len(next.rows))
		}
	})
	t.Run("a new message is read by itself while the marks are due", func(t *testing.T) {
		x, b := loadedInbox(5000, refresh.Long)
		x.asked = Date | Sender | Read | Flagged
		b.rows[0] = &Row{ID: 9000}
		if next := nextBackgroundRead(t, x); len(next.rows) != 1 || next.rows[0].ID != 9000 {
			t.Errorf("it reads %v of %d rows, want the new one", next.fields.Names(), len(next.rows))
		}
	})
	t.Run("a small mailbox's check takes along what falls due before the next", func(t *testing.T) {
		x, b := loadedInbox(100, refresh.RenewalAge(refresh.Long)-time.Minute)
		b.Checked = b.Checked.Add(-refresh.Usual)
		if next := nextBackgroundRead(t, x); next.fields != Marks|Answered {
			t.Errorf("it reads %v, want the marks and answered", next.fields.Names())
		}
	})
}

func TestTheBackgroundWakesForMarksThatAreOlderThanTheCheck(t *testing.T) {
	switchedOff := diskindex.New(filepath.Join(t.TempDir(), "mail.db"), 1, func() bool { return false })
	for name, row := range map[string]struct {
		messages            int
		columnsAge, rowsAge time.Duration
	}{
		"a small mailbox's columns":  {100, 3 * time.Minute, time.Hour},
		"a large mailbox's top rows": {5000, 20 * time.Minute, 3 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			x, b := loadedInbox(row.messages, row.columnsAge)
			x.disk.file = func() *diskindex.Index { return switchedOff }
			for _, r := range b.rows[:topRows] {
				r.marksAt = b.Checked.Add(-row.rowsAge).UnixNano()
			}
			next := slices.MinFunc(x.Pieces(), func(a, b refresh.Piece) int { return a.ReadAt.Compare(b.ReadAt) })
			if age := b.Checked.Sub(next.ReadAt); age != 3*time.Minute || next.Life != refresh.Usual {
				t.Errorf("the next piece is %v old and may get %v, want 3 and 5 minutes", age, next.Life)
			}
		})
	}
}
