package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/storage/database"
)

// jump sets the clock, and tidies as the journal does when it notices.
func (f *fixture) jump(span time.Duration) {
	f.Helper()
	before := f.now
	f.pass(span)
	f.must(f.try(func(t tx) error { return t.followClockBack(before) }))
	f.must(f.try(tx.prune))
}

func (f *fixture) useFor(days int) {
	for range days {
		f.jump(day)
	}
}

func TestAge(t *testing.T) {
	run(t, "a change is offered for 90 days, and erased some days of use later", func(f *fixture) {
		f.do(step("a"))
		f.jump(retention)
		f.wantEntry("a", change.StatusDone, "")
		f.jump(time.Second)
		if found := query(f, tx.fetch, "a"); found != nil {
			f.Errorf("got %+v", found)
		}
		f.useFor(daysBeforeErasing - 1)
		f.wantStage("a", "done")
		f.useFor(1)
		f.wantStage("a", "")
	})
	run(t, "a clock that is ahead for days loses no change and no key", func(f *fixture) {
		f.useFor(10)
		f.do(keyed("a"))
		for range 3 {
			f.jump(100 * day)
			f.useFor(3)
			f.jump(-103 * day)
		}
		f.wantEntry("a", change.StatusDone, "")
		f.wantError(f.begin(keyed("b")), fault.Conflict, "same key")
	})
	run(t, "what was changed while the clock was behind is kept", func(f *fixture) {
		f.do(step("a"))
		f.jump(-400 * day)
		f.do(step("b"))
		f.jump(400 * day)
		f.useFor(20)
		f.wantEntry("b", change.StatusDone, "")
	})
	run(t, "an unsettled change is never erased", func(f *fixture) {
		f.start(step("a"))
		f.useFor(100)
		f.wantEntry("a", change.StatusUnknown, "not known yet")
	})
}

func TestAClockSetBackBlocksNothingForLong(t *testing.T) {
	run(t, "removals count for the rest of their hour", func(f *fixture) {
		f.do(removal("a", change.RemovalsPerHour))
		f.jump(40 * time.Minute)
		f.jump(-100 * day)
		f.jump(19 * time.Minute)
		f.wantError(f.begin(removal("b", 1)), fault.LimitReached, "0 left")
		f.jump(time.Minute)
		f.must(f.begin(removal("b", 1)))
	})
	run(t, "an interrupted change is settled", func(f *fixture) {
		f.start(step("a", "note"))
		f.check("a", change.NotLanded)
		f.jump(-100 * day)
		f.check("a", change.NotLanded)
		f.wantStage("a", "started")
		f.pass(change.MaxWriteDelay)
		f.check("a", change.NotLanded)
		f.wantStage("a", "failed")
	})
	run(t, "a change that nobody claims runs out", func(f *fixture) {
		f.must(f.begin(step("a", "note")))
		f.jump(-day)
		f.sweep()
		f.wantStage("a", "failed")
	})
}

func inFolder(id, folder string) change.Step {
	s := step(id)
	s.Intent.Needs = []access.Need{{Action: access.Edit, Collection: access.Collection{ID: folder, Name: folder, Path: "Å <b>/" + folder}}}
	return s
}

func reading(folder string) access.Rights {
	return access.Rights{Apps: []string{"notes"}, Grants: []access.Rule{{App: "notes", ID: folder, Actions: []access.Action{access.Read}}}}
}

func TestListing(t *testing.T) {
	run(t, "pages, rights, refusals and the self-test", func(f *fixture) {
		for i, folder := range []string{"work", "home", "work", "home"} {
			f.do(inFolder(fmt.Sprint("c", i), folder))
			f.pass(time.Minute)
			if i == 1 {
				f.must(f.try(func(t tx) error { return t.recordRefusal(change.Refusal{App: "notes"}) }))
				f.pass(time.Minute)
			}
		}
		test := inFolder("t", access.TestName)
		test.Connection = access.TestConnection
		f.must(f.begin(test))
		all := reading(access.All)
		for want, filter := range map[string]change.Filter{
			"c3 c2 c1 c0 of 4, 1": {Rights: all, Limit: 9},
			"c2 r-1 c1 of 5, 1":   {Rights: all, Refusals: true, Offset: 1, Limit: 3},
			"c2 of 2, 0":          {Rights: reading("work"), Limit: 1},
			"t of 1, 0":           {Rights: all, Connection: access.TestConnection, Limit: 9},
			"c0 of 1, 0":          {Rights: all, Until: f.now.Add(-4 * time.Minute), Limit: 9},
			" of 0, 0":            {Limit: 9},
		} {
			listing := query(f, tx.list, filter)
			var ids []string
			for _, entry := range listing.Entries {
				ids = append(ids, entry.ID)
			}
			if got := fmt.Sprintf("%s of %d, %d", strings.Join(ids, " "), listing.Total, listing.SelfTest); got != want {
				f.Errorf("got %q, want %q", got, want)
			}
		}
	})
}

func BenchmarkListingAPageOf20000(b *testing.B) {
	db := database.New(filepath.Join(b.TempDir(), "journal.db"), migrations)
	defer db.Close()
	in := func(work func(tx) error) {
		if err := db.Do(b.Context(), func(sqlTx *sql.Tx) error { return work(tx{sqlTx, time.UnixMilli(1e12)}) }); err != nil {
			b.Fatal(err)
		}
	}
	in(func(t tx) (err error) {
		for i := 0; i < 20_000 && err == nil; i++ {
			err = t.begin(inFolder(fmt.Sprint(i), fmt.Sprint(i%10)))
		}
		return errors.Join(err, t.exec(`UPDATE changes SET stage = 'done'`))
	})
	for _, folder := range []string{access.All, "3"} {
		b.Run(folder, func(b *testing.B) {
			for b.Loop() {
				in(func(t tx) error {
					_, err := t.list(change.Filter{Rights: reading(folder), Limit: 50})
					return err
				})
			}
		})
	}
}
