package index_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
)

var inbox, archive = index.BoxID{Account: "a", Path: "INBOX"}, index.BoxID{Account: "a", Path: "Archive"}

type letter struct {
	id      int
	name    string
	date    int64
	flagged bool
}

// office stands where the scripts do, and answers the index from lists of letters, newest first.
type office struct {
	*testing.T
	boxes  map[index.BoxID][]letter
	lastID int
	// broken fails every script. refuses is a mailbox without ids, and noColumns leaves only single messages.
	broken    error
	refuses   index.BoxID
	noColumns bool
	// beforeIDs runs once, between a job's columns and its ids.
	beforeIDs func()
	scripts   int

	dir    string
	ahead  time.Duration
	onDisk bool
	index  *index.Index
	keeper *refresh.Keeper
}

func newOffice(t *testing.T, letters int, onDisk bool) *office {
	o := &office{T: t, boxes: map[index.BoxID][]letter{}, dir: t.TempDir(), onDisk: onDisk}
	t.Setenv("HOME", filepath.Join(o.dir, "home"))
	for i := range letters {
		o.deliver(inbox, fmt.Sprint("old", i))
		o.boxes[inbox][0].date -= int64(letters-i) * 3600
	}
	o.restart()
	return o
}

func (o *office) restart() {
	file := diskindex.New(filepath.Join(o.dir, "mail.db"), index.Version, func() bool { return o.onDisk })
	o.index = index.New(index.Mail{Probe: o.probe, Fields: o.fields, AwaitRest: func(context.Context) {}}, func() *diskindex.Index { return file })
	o.index.SetMailboxes([]index.Mailbox{{BoxID: inbox, Inbox: true, Usual: true}, {BoxID: archive, Usual: true}}, nil)
	o.keeper = refresh.NewKeeper(refresh.Source{Pieces: o.index.Pieces, Describe: o.index.Describe})
}

func (o *office) pass(span time.Duration) {
	o.ahead += span
	if err := os.WriteFile(filepath.Join(o.dir, "mac-clock.json"), fmt.Appendf(nil, `{"offset_ns": %d, "zone": "UTC"}`, o.ahead), 0o600); err != nil {
		o.Fatal(err)
	}
}

func (o *office) deliver(to index.BoxID, name string) {
	o.lastID++
	o.boxes[to] = slices.Insert(o.boxes[to], 0, letter{id: o.lastID, name: name, date: clock.Now().Unix()})
}

func (o *office) ids(at index.BoxID) []int {
	ids := []int{}
	for _, l := range o.boxes[at] {
		ids = append(ids, l.id)
	}
	return ids
}

func (o *office) probe(_ context.Context, jobs []index.ProbeJob) (answers []*index.Probed, _ error) {
	o.scripts++
	for _, job := range jobs {
		ids := o.ids(job.BoxID)
		answer := &index.Probed{Count: len(ids), Unread: -1, Joins: -1}
		for at := 0; at < min(len(ids), job.Most) && answer.Joins < 0; at++ {
			answer.Joins = slices.IndexFunc(job.Known, func(tail index.Tail) bool { return tail.ID == ids[at] && tail.Rows == len(ids)-at })
			if answer.Joins < 0 {
				answer.Top = append(answer.Top, ids[at])
			}
		}
		if job.BoxID == o.refuses {
			answer.Count = -1
		}
		answers = append(answers, answer)
	}
	return answers, o.broken
}

func (o *office) fields(_ context.Context, jobs []index.Job) (answers []*index.Values, _ error) {
	o.scripts++
	for _, job := range jobs {
		v := &index.Values{Unread: -1, Unreadable: job.BoxID == o.refuses}
		for _, id := range job.IDs {
			if at := slices.Index(o.ids(job.BoxID), id); at >= 0 {
				v.IDs = append(v.IDs, id)
				o.boxes[job.BoxID][at].addTo(v)
			} else {
				v.Gone = append(v.Gone, id)
			}
		}
		if job.IDs == nil {
			o.columns(job.BoxID, v)
		}
		answers = append(answers, v)
	}
	return answers, o.broken
}

func (o *office) columns(at index.BoxID, v *index.Values) {
	for _, l := range o.boxes[at] {
		if !o.noColumns {
			l.addTo(v)
		}
	}
	if o.beforeIDs != nil {
		o.beforeIDs()
		o.beforeIDs = nil
	}
	v.IDs = o.ids(at)
}

func (l letter) addTo(v *index.Values) {
	v.Date = append(v.Date, l.date)
	v.Sender = append(v.Sender, "bo@example.net")
	v.Subject = append(v.Subject, l.name)
	v.To = append(v.To, "me@example.com\t")
	v.Recipients = append(v.Recipients, "me@example.com")
	v.MessageID = append(v.MessageID, l.name+"@example.net")
	v.Headers = append(v.Headers, fmt.Sprintf("From: bo@example.net\nSubject: %s\nMessage-ID: <%[1]s@example.net>\n", l.name))
	v.Read = append(v.Read, true)
	v.Flagged = append(v.Flagged, l.flagged)
	v.Deleted = append(v.Deleted, false)
	v.Answered = append(v.Answered, false)
}

func (o *office) try(fresh bool) (index.Snapshot, error) {
	ctx, cancel := context.WithTimeout(osa.WithScriptTracking(o.Context()), time.Minute)
	defer cancel()
	want := index.Want{Began: clock.Now(), Fresh: fresh}
	for _, at := range []index.BoxID{inbox, archive} {
		want.Needs = append(want.Needs, index.Need{BoxID: at, Life: refresh.Brief, ByMarks: index.Flagged, Passes: []index.Pass{{Fields: index.Shown}}})
	}
	return o.index.Load(refresh.With(ctx, refresh.Demands{Fresh: fresh}), o.keeper, want)
}

// wantTrue loads both mailboxes, and checks that the index then holds just what the office does.
func (o *office) wantTrue() index.Snapshot {
	o.Helper()
	snapshot, err := o.try(false)
	if err != nil {
		o.Fatal(err)
	}
	for at, contents := range snapshot.Boxes {
		var held []letter
		for _, r := range contents.Rows {
			held = append(held, letter{r.ID, r.Subject.Search(), r.Date, r.Flagged})
		}
		if at != o.refuses && (contents.Err != nil || !slices.Equal(held, o.boxes[at])) {
			o.Errorf("%s has %d rows, which are not Mail's %d: %v", at.Path, len(held), len(o.boxes[at]), contents.Err)
		}
	}
	return snapshot
}

func TestTheIndexFollowsMail(t *testing.T) {
	changes := map[string]func(*office){
		"mail comes":               func(o *office) { o.deliver(inbox, "new") },
		"a message leaves":         func(o *office) { o.boxes[inbox] = slices.Delete(o.boxes[inbox], 20, 21) },
		"one deep down is flagged": func(o *office) { o.boxes[inbox][25].flagged = true },
		"the mailbox is emptied":   func(o *office) { o.boxes[inbox] = nil },
		"Mail numbers all anew": func(o *office) {
			for i := range o.boxes[inbox] {
				o.boxes[inbox][i].id += 100_000
			}
		},
		"mail comes while columns are read": func(o *office) {
			o.boxes[inbox][25].flagged = true
			o.beforeIDs = func() { o.deliver(inbox, "between") }
		},
	}
	for name, change := range changes {
		for _, letters := range []int{60, 1200} {
			t.Run(fmt.Sprint(name, ", among ", letters), func(t *testing.T) {
				o := newOffice(t, letters, false)
				o.wantTrue()
				change(o)
				o.pass(6 * time.Minute)
				o.wantTrue()
			})
		}
	}
}

func TestTheIndexAsksNoMoreThanItMust(t *testing.T) {
	t.Run("what is young is not read again, unless that is asked", func(t *testing.T) {
		o := newOffice(t, 60, false)
		o.wantTrue()
		had := o.scripts
		if o.wantTrue(); o.scripts != had {
			t.Errorf("it ran %d more scripts", o.scripts-had)
		}
		o.deliver(inbox, "new")
		if snapshot, _ := o.try(true); len(snapshot.Boxes[inbox].Rows) != 61 {
			t.Error("a fresh load lacks the new message")
		}
	})
	t.Run("a mailbox that a write touched is", func(t *testing.T) {
		o := newOffice(t, 60, false)
		o.wantTrue()
		o.boxes[inbox][3].flagged = true
		o.index.Touch(inbox)
		o.wantTrue()
	})
	t.Run("the background leaves nothing for a call", func(t *testing.T) {
		o := newOffice(t, 1200, false)
		ctx, cancel := context.WithTimeout(osa.WithScriptTracking(t.Context()), time.Minute)
		defer cancel()
		o.keeper.Ensure(ctx, o.index.Pieces)
		if held := o.index.Held(inbox); len(held.Rows) != 1200 || slices.ContainsFunc(held.Rows, func(r *index.Row) bool { return !r.Has(index.Shown &^ index.To) }) {
			t.Errorf("it holds %s, not all of them whole", o.index.Describe())
		}
	})
	t.Run("long columns are read once, though mail came and left since the last check", func(t *testing.T) {
		o := newOffice(t, 30_000, false)
		o.wantTrue()
		o.pass(31 * time.Minute)
		o.wantTrue()
		o.pass(31 * time.Minute)
		o.deliver(inbox, "new")
		o.boxes[inbox] = slices.Delete(o.boxes[inbox], 3, 4)
		o.boxes[inbox][500].flagged = true
		ctx, cancel := context.WithTimeout(osa.InBackground(osa.WithScriptTracking(t.Context())), time.Minute)
		defer cancel()
		pieces := o.index.Pieces()
		marks := pieces[slices.IndexFunc(pieces, func(p refresh.Piece) bool { return strings.Contains(p.Name, "flagged") && p.Cost > 2*time.Second })]
		if err := marks.Renew(ctx); err != nil || !o.index.Held(inbox).Rows[500].Flagged {
			t.Errorf("the marks were not kept: %v", err)
		}
	})
	for onDisk, want := range map[bool]int{true: 60, false: 0} {
		t.Run(fmt.Sprint("a restart, with the index on disk: ", onDisk), func(t *testing.T) {
			o := newOffice(t, 60, onDisk)
			o.wantTrue()
			o.restart()
			if held := len(o.index.Held(inbox).Rows); held != want {
				t.Errorf("it holds %d rows, want %d", held, want)
			}
			o.deliver(inbox, "meanwhile")
			o.pass(time.Minute)
			o.wantTrue()
		})
	}
}

func TestWhatMailRefuses(t *testing.T) {
	t.Run("a mailbox is named, and the other is read", func(t *testing.T) {
		o := newOffice(t, 60, false)
		o.refuses = archive
		if err := o.wantTrue().Boxes[archive].Err; !errors.Is(err, index.ErrUnreadable) {
			t.Errorf("the mailbox has the error %v", err)
		}
	})
	t.Run("columns are read message by message", func(t *testing.T) {
		o := newOffice(t, 60, false)
		o.noColumns = true
		o.wantTrue()
	})
	t.Run("a closed Mail fails the load, and loses nothing", func(t *testing.T) {
		o := newOffice(t, 60, false)
		o.wantTrue()
		o.pass(time.Minute)
		o.broken = fault.New(fault.AppNotRunning, "Mail is closed.")
		if _, err := o.try(false); !fault.Is(err, fault.AppNotRunning) || len(o.index.Held(inbox).Rows) != 60 {
			t.Errorf("the load gives %v, and leaves %s", err, o.index.Describe())
		}
	})
}

func TestAnArrivalIsNoticedAndAMoveIsNot(t *testing.T) {
	o := newOffice(t, 60, false)
	o.wantTrue()
	o.boxes[inbox] = o.boxes[inbox][1:]
	o.deliver(archive, "old59")
	o.deliver(archive, "new")
	o.pass(time.Minute)
	if rows := o.wantTrue().Boxes[archive].Rows; rows[0].Noticed == 0 || rows[1].Noticed != 0 {
		t.Errorf("the new message was noticed at %d, and the moved one at %d", rows[0].Noticed, rows[1].Noticed)
	}
}

func TestAWriteSeesMailItself(t *testing.T) {
	o := newOffice(t, 3, false)
	o.wantTrue()
	o.boxes[inbox] = o.boxes[inbox][1:]
	o.boxes[inbox][0].flagged = true
	rows, err := o.index.ReadNow(t.Context(), []index.Ref{{BoxID: inbox, Row: &index.Row{ID: 3}}, {BoxID: inbox, Row: &index.Row{ID: 2}}}, index.Marks)
	if err != nil || !rows[0].Deleted || !rows[1].Flagged {
		t.Fatalf("it reads %v: %v", rows, err)
	}
	if held := o.index.Held(inbox).Rows; len(held) != 2 || !held[0].Flagged {
		t.Errorf("the index has not taken that in: %v", held)
	}
	listed, err := o.index.ListNow(t.Context(), []index.BoxID{inbox, archive})
	if err != nil || listed.Highest() != 2 || !listed.Has(inbox, 1) || listed.Has(archive, 1) {
		t.Errorf("it lists %v: %v", listed, err)
	}
}
