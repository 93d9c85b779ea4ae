package index

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
)

// loaded has an inbox, Sent and so many folders, all of one size and just checked. Their columns were read some time ago.
func loaded(folders, messages int, columnsAge time.Duration) *Index {
	x := New(Mail{}, nil)
	x.mailboxes = []Mailbox{{BoxID: BoxID{Path: "INBOX"}, Inbox: true, Usual: true}, {BoxID: BoxID{Path: "Sent"}, Sent: true, Usual: true}}
	for i := range folders {
		x.mailboxes = append(x.mailboxes, Mailbox{BoxID: BoxID{Path: fmt.Sprint(i)}, Usual: true})
	}
	for _, m := range x.mailboxes {
		b := x.box(m.BoxID)
		b.noteListed(m, clock.Now())
		b.Count = messages
		b.Checked = clock.Now()
		b.Listed = b.Checked.Add(-columnsAge)
		for i := range b.Columns {
			b.Columns[i] = b.Listed
		}
		for id := range messages {
			b.rows = append(b.rows, &Row{ID: id + 1, MessageID: fmt.Sprint(id, "@example.com"), Known: ^Field(0)})
		}
	}
	return x
}

func (x *Index) at(path string) *box { return x.box(BoxID{Path: path}) }

// dueInBackground describes the reads that are due, as "MAILBOX ROWS FIELDS". Columns have 0 rows.
func dueInBackground(x *Index) (due []string) {
	want := x.everything()
	want.inBackground = true
	for _, t := range x.planner(want).tasks() {
		if t.due {
			due = append(due, fmt.Sprint(t.box.BoxID.Path, " ", len(t.rows), " ", t.fields.Names()))
		}
	}
	return due
}

func TestWhatTheBackgroundReads(t *testing.T) {
	forget := func(b *box, rows int, fields Field) {
		for i, r := range b.rows[:rows] {
			b.rows[i] = &Row{ID: r.ID, MessageID: r.MessageID, Known: r.Known &^ fields}
		}
	}
	age := func(x *Index, span time.Duration) {
		for _, b := range x.boxes {
			b.Checked = b.Checked.Add(-span)
		}
	}
	for name, c := range map[string]struct {
		folders, messages int
		columnsAge        time.Duration
		change            func(*Index)
		want              []string
	}{
		"nothing while all is young": {0, 5000, 0, func(*Index) {}, nil},
		"a few rows by their ids":    {0, 5000, 0, func(x *Index) { forget(x.at("INBOX"), 30, Date) }, []string{"INBOX 30 [date]"}},
		"many as a column":           {0, 5000, 0, func(x *Index) { forget(x.at("INBOX"), 300, Date) }, []string{"INBOX 0 [date]"}},
		"recipients only in Sent": {0, 5000, 0, func(x *Index) {
			forget(x.at("INBOX"), 5000, To|Recipients)
			forget(x.at("Sent"), 5000, To|Recipients)
		}, []string{"Sent 0 [recipients to]"}},
		"the marks of a large mailbox's top every few minutes": {0, 5000, refresh.Usual, func(x *Index) { x.mailboxes = x.mailboxes[:1] },
			[]string{"INBOX 10 [read flagged deleted answered]"}},
		"its columns of marks every half hour": {0, 5000, refresh.Long + time.Second, func(x *Index) { x.mailboxes = x.mailboxes[:1] },
			[]string{"INBOX 0 [read flagged deleted]", "INBOX 10 [read flagged deleted answered]"}},
		"the marks of answers that their script had no room for": {0, 60_000, 0, func(x *Index) {
			x.at("INBOX").Columns[Answered.number()] = clock.Now().Add(-2 * time.Hour)
			x.at("Sent").Columns[Answered.number()] = clock.Now().Add(-90 * time.Minute)
		}, []string{"INBOX 0 [answered]"}},
		"the marks of a few small mailboxes with their check": {0, 100, refresh.Usual, func(x *Index) { age(x, refresh.Usual) },
			[]string{"INBOX 0 [read flagged deleted]", "Sent 0 [read flagged deleted]"}},
		"all marks of a small mailbox together, though a call has renewed one": {20, 500, refresh.Long + time.Second, func(x *Index) {
			x.mailboxes = x.mailboxes[:1]
			age(x, refresh.Usual)
			x.at("INBOX").Columns[Flagged.number()] = clock.Now().Add(-10 * time.Minute)
		}, []string{"INBOX 0 [read flagged deleted]"}},
		"the marks of answers only with the others": {20, 500, 10 * time.Minute, func(x *Index) {
			x.mailboxes = x.mailboxes[:2]
			age(x, refresh.Usual)
			x.at("INBOX").Columns[Answered.number()] = clock.Now().Add(-121 * time.Minute)
			x.at("Sent").Columns[Answered.number()] = clock.Now().Add(-110 * time.Minute)
			x.at("Sent").Columns[Read.number()] = longAgo
		}, []string{"INBOX 0 []", "Sent 0 [read flagged deleted answered]"}},
		"no idle mailbox every few minutes": {100, 10, refresh.Usual, func(x *Index) { age(x, refresh.Usual) }, []string{"INBOX 0 []", "Sent 0 []"}},
		"an idle one whose unread count has changed": {100, 10, 0, func(x *Index) {
			age(x, time.Second)
			x.at("7").noteListed(Mailbox{Unread: 1}, clock.Now())
		}, []string{"7 0 [read flagged deleted]"}},
	} {
		t.Run(name, func(t *testing.T) {
			x := loaded(c.folders, c.messages, c.columnsAge)
			c.change(x)
			if got := dueInBackground(x); !slices.Equal(got, c.want) {
				t.Errorf("it reads %q, want %q", got, c.want)
			}
		})
	}
	t.Run("every idle mailbox each half hour, and sooner after a message has left another", func(t *testing.T) {
		x := loaded(100, 10, 0)
		age(x, touchedIdleLife)
		if due := len(dueInBackground(x)); due != 2 {
			t.Errorf("%d reads are due without a sign", due)
		}
		x.at("INBOX").lostRow = true
		x.afterMerge(x.at("INBOX"), nil)
		if due := len(dueInBackground(x)); due != 102 {
			t.Errorf("%d reads are due after a message left", due)
		}
		x = loaded(100, 10, 0)
		if age(x, refresh.Long+time.Second); len(dueInBackground(x)) != 102 {
			t.Errorf("after half an hour it reads %q", dueInBackground(x))
		}
	})
}

// loadedInbox is loaded, with the inbox alone.
func loadedInbox(messages int, columnsAge time.Duration) (*Index, *box) {
	x := loaded(0, messages, columnsAge)
	x.mailboxes = x.mailboxes[:1]
	delete(x.boxes, BoxID{Path: "Sent"})
	return x, x.at("INBOX")
}
