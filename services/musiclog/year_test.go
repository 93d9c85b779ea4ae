package musiclog

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"kairos/shared/api/music"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/simtest"
	"kairos/shared/worker"
)

// listener is a Mac with a library, under an injected clock.
type listener struct {
	testing.TB
	*service
	mu     sync.Mutex
	time   time.Time
	closed bool
	tracks []music.Track
}

func newListener(tb testing.TB, tracks int) *listener {
	berlin, _ := time.LoadLocation("Europe/Berlin")
	l := &listener{TB: tb, time: time.Date(2027, 1, 1, 10, 0, 0, 0, berlin)}
	for i := range tracks {
		l.tracks = append(l.tracks, music.Track{
			ID: fmt.Sprintf("%016X", i), Name: fmt.Sprint("Song number ", i), Artist: fmt.Sprint("The artist ", i/40), Album: fmt.Sprint("An album, volume ", i/10),
			Seconds: 200, Plays: 10, LastPlayed: l.time.AddDate(0, -1, 0).Unix(), Added: l.time.AddDate(-1, 0, 0).Unix(),
		})
	}
	l.service = &service{home: paths.Home(tb.TempDir()), log: openLog(tb.TempDir(), l.now, func(context.Context, music.Request) (music.Library, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.closed {
			return music.Library{}, fault.New(fault.AppNotRunning, "Music is closed.")
		}
		return music.Library{Tracks: slices.Clone(l.tracks)}, nil
	})}
	tb.Cleanup(func() { _ = l.log.db.Close() })
	return l
}

func (l *listener) now() time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.time
}

func (l *listener) pass(span time.Duration, closed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.time, l.closed = l.time.Add(span), closed
}

func (l *listener) look() Outcome {
	l.Helper()
	outcome, err := l.log.snapshot(context.Background(), false, true)
	if err != nil {
		l.Fatal(err)
	}
	return outcome
}

func (l *listener) all() result.PlayLogTop {
	answer, err := l.top(context.Background(), worker.Call{Now: l.now()}, topArgs{rangeArgs: rangeArgs{Since: "2026-01-01"}, GroupBy: "track", Limit: 5000})
	if err != nil {
		l.Fatal(err)
	}
	return answer
}

// live listens for a year, and returns the true plays by name and which of them can be known.
func (l *listener) live(seed uint64) (truth map[string]int, unknowable map[string]bool) {
	random := rand.New(rand.NewPCG(seed, 0))
	truth, unknowable = map[string]int{}, map[string]bool{}
	later := map[int][]func(){}
	after := func(hour int, work func()) { later[hour] = append(later[hour], work) }
	const hours = 365 * 24
	l.look()
	for hour, away := 0, 0; hour < hours+200; hour++ {
		l.pass(time.Hour, random.IntN(4) == 0)
		for _, work := range later[hour] {
			work()
		}
		asleep := l.time.Hour() < 8
		for n := random.IntN(6); n > 0 && !asleep && hour < hours; n-- {
			t, at := &l.tracks[random.IntN(1+random.IntN(len(l.tracks)))], l.time.Unix()-int64(n*300)
			truth[t.Name]++
			play := func() { t.Plays, t.LastPlayed = t.Plays+1, max(t.LastPlayed, at) }
			if random.IntN(5) == 0 {
				after(hour+1+random.IntN(72), play) // on the phone
			} else {
				play()
			}
		}
		switch t := &l.tracks[random.IntN(len(l.tracks))]; {
		case hour >= hours || unknowable[t.Name]:
		case random.IntN(200) == 0:
			away = 30 + random.IntN(60)
		case random.IntN(400) == 0:
			unknowable[t.Name], t.Plays = true, 0
		case random.IntN(400) == 0:
			// Reset, or deleted and added again; iCloud then puts the count back.
			count := t.Plays
			if unknowable[t.Name], t.Plays = true, 0; random.IntN(2) == 0 {
				t.ID, t.Added = t.ID+"+", l.time.Unix()
			}
			after(hour+1+random.IntN(48), func() { t.Plays += count })
		case hour == 4000:
			l.pass(-5*time.Hour, false)
		}
		if away--; away < 0 && !asleep {
			l.look()
		}
	}
	l.pass(time.Hour, false)
	l.look()
	return truth, unknowable
}

func TestAYearIsNeverInflatedAndExactWhereItCanBe(t *testing.T) {
	t.Parallel()
	l := newListener(t, 300)
	truth, unknowable := l.live(1)
	logged := map[string]int{}
	for _, item := range l.all().Items {
		logged[item.Name] = item.Plays
	}
	for name := range logged {
		truth[name] += 0
	}
	for name, plays := range truth {
		if logged[name] > plays || logged[name] < plays && !unknowable[name] {
			t.Errorf("%s was played %d times and is logged %d times (reset: %v)", name, plays, logged[name], unknowable[name])
		}
	}
	if len(unknowable) < 10 || len(unknowable) > 100 {
		t.Errorf("the year has %d resets", len(unknowable))
	}
}

func BenchmarkAYearOf5000Tracks(b *testing.B) {
	l := newListener(b, 5000)
	l.live(1)
	for b.Loop() {
		year, err := l.top(b.Context(), worker.Call{Now: l.now()}, topArgs{rangeArgs: rangeArgs{Since: "2026-01-01"}, GroupBy: "track", Limit: 25})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(year.TotalPlays), "plays")
	}
	simtest.Figure(b, "play log: a year's top 25 of 5,000 tracks", "50 ms", "%.0f ms", simtest.LoopMS(b))
	_ = l.log.db.Close()
	file, err := os.Stat(filepath.Join(l.log.folder, "playlog.db"))
	if err != nil {
		b.Fatal(err)
	}
	simtest.Figure(b, "play log: that year's size", "2 MB", "%.2f MB", float64(file.Size())/1e6)
}

func TestRules(t *testing.T) {
	t.Parallel()
	ago := func(l *listener, span time.Duration) int64 { return l.time.Add(-span).Unix() }
	set := func(plays int, span time.Duration) func(*listener) {
		return func(l *listener) { l.tracks[0].Plays, l.tracks[0].LastPlayed = plays, ago(l, span) }
	}
	count := func(plays int) func(*listener) { return func(l *listener) { l.tracks[0].Plays = plays } }
	add := func(plays int, played, added time.Duration) func(*listener) {
		return func(l *listener) {
			l.tracks = append(l.tracks, music.Track{ID: "new", Name: "New", Seconds: 200, Plays: plays, LastPlayed: ago(l, played), Added: ago(l, added)})
		}
	}
	wait := func(l *listener) { l.pass(20*time.Hour, false) }
	type steps = []func(*listener)
	var gone music.Track
	for name, c := range map[string]struct {
		steps steps
		want  [3]int // plays, uncertain, late
	}{
		"up by three":                  {steps{set(13, time.Minute)}, [3]int{3, 0, 0}},
		"across midnight":              {steps{func(l *listener) { wait(l); set(13, time.Minute)(l) }}, [3]int{3, 2, 0}},
		"no date, across midnight":     {steps{func(l *listener) { wait(l); l.tracks[0].Plays, l.tracks[0].LastPlayed = 12, 0 }}, [3]int{2, 2, 0}},
		"no date, edited after months": {steps{func(l *listener) { l.pass(3000*time.Hour, false) }, func(l *listener) { l.tracks[0].Plays, l.tracks[0].LastPlayed = 300, 0 }}, [3]int{}},
		"added under a clock far ahead": {steps{
			func(l *listener) { l.pass(700*time.Hour, false); add(0, 900*time.Hour, 0)(l) },
			func(l *listener) { l.pass(-700*time.Hour, false) },
			func(l *listener) {
				l.tracks[30].Plays, l.tracks[30].LastPlayed = 3, ago(l, time.Minute)
				l.tracks[30].Added = 0
			},
		}, [3]int{3, 0, 0}},
		"late sync":                      {steps{wait, set(13, 5*time.Hour)}, [3]int{3, 2, 3}},
		"the date first, then the count": {steps{set(10, time.Minute), count(11)}, [3]int{1, 0, 1}},
		"a reset, then plays":            {steps{count(0), set(2, time.Minute)}, [3]int{2, 0, 0}},
		"a reset that is put back":       {steps{count(0), count(10), set(11, time.Minute)}, [3]int{1, 0, 0}},
		"a dip, then plays":              {steps{count(8), set(13, time.Minute)}, [3]int{3, 0, 0}},
		"an edited count":                {steps{set(900, time.Minute)}, [3]int{1, 0, 0}},
		"a date in the future":           {steps{set(11, -500*time.Hour)}, [3]int{1, 0, 0}},
		"an old track arrives":           {steps{add(200, 90*time.Hour, time.Minute)}, [3]int{}},
		"added again and played":         {steps{add(200, time.Minute, 30*time.Minute)}, [3]int{1, 0, 0}},
		"a new track":                    {steps{add(3, time.Minute, 30*time.Minute)}, [3]int{3, 0, 0}},
		"a track leaves and returns": {steps{
			func(l *listener) { gone, l.tracks = l.tracks[0], l.tracks[1:] },
			func(l *listener) { l.tracks = append([]music.Track{gone}, l.tracks...); set(12, time.Minute)(l) },
		}, [3]int{2, 0, 0}},
		"another library": {steps{func(l *listener) {
			for i := range l.tracks {
				l.tracks[i].ID, l.tracks[i].LastPlayed = fmt.Sprint("other", i), ago(l, time.Minute)
			}
		}}, [3]int{}},
	} {
		l := newListener(t, 30)
		l.look()
		for _, step := range c.steps {
			l.pass(time.Hour, false)
			step(l)
			l.look()
		}
		var got [3]int
		for _, item := range l.all().Items {
			got = [3]int{got[0] + item.Plays, got[1] + item.Uncertain, got[2] + item.Late}
		}
		if got != c.want {
			t.Errorf("%s: plays, uncertain and late are %v, want %v", name, got, c.want)
		}
	}
}

type often struct{}

func (often) Next(t time.Time) time.Time { return t.Add(2 * time.Millisecond) }

func TestCronTicksAndTheWallClockDecides(t *testing.T) {
	t.Parallel()
	l := newListener(t, 3)
	taken := make(chan bool)
	schedule(t.Context(), often{}, func() {
		outcome, _ := l.log.snapshot(t.Context(), false, true)
		select {
		case taken <- outcome.Taken:
		case <-t.Context().Done():
		}
	})
	for _, c := range []struct {
		when   string
		pass   time.Duration
		closed bool
		want   int
	}{
		{"at the start", 0, false, 1}, {"within the hour", 59 * time.Minute, false, 0}, {"at the full hour", time.Minute, false, 1},
		{"with Music closed", time.Hour, true, 0}, {"opened within that hour", time.Minute, false, 0}, {"on waking", 5 * time.Hour, false, 1},
		{"the next day, closed", 20 * time.Hour, true, 0}, {"the day's first, once it is open", time.Minute, false, 1},
	} {
		l.pass(c.pass, c.closed)
		got := 0
		for range 4 {
			if <-taken {
				got++
			}
		}
		if got != c.want {
			t.Errorf("%s: %d snapshots, want %d", c.when, got, c.want)
		}
	}
}

func TestALogThatCannotBeWrittenIsReportedAndLosesNothing(t *testing.T) {
	t.Parallel()
	l := newListener(t, 3)
	l.look()
	exec := func(statement string) {
		if err := l.log.do(t.Context(), func(tx *sql.Tx) error { _, err := tx.Exec(statement); return err }); err != nil {
			t.Fatal(err)
		}
	}
	exec(`CREATE TRIGGER full BEFORE INSERT ON changes BEGIN SELECT raise(ABORT, 'full'); END`)
	l.pass(time.Hour, false)
	l.tracks[0].Plays++
	if _, err := l.log.snapshot(t.Context(), false, true); err == nil || l.log.failure.Load() == nil {
		t.Errorf("the snapshot says %v, and health is told %v", err, l.log.failure.Load())
	}
	l.look() // the library is not read again within the hour
	exec(`DROP TRIGGER full`)
	if l.pass(time.Hour, false); l.look().Plays != 1 {
		t.Error("the play is lost")
	}
}

func TestADamagedBaselineDoesNotTurnOldCountsIntoPlays(t *testing.T) {
	t.Parallel()
	l := newListener(t, 0)
	for name, text := range map[string]string{
		"catalog.json": `{"v":1,"tracks":{"A":{"name":"Old","first_seen":"2026-10-01T08:00:00.000Z"},"B":{"name":"New","first_seen":"2026-10-01T12:00:00.000Z"}}}`,
		"snapshots-2026.jsonl": `{"v":1,"t":"2026-10-01T08:00:00.000Z","kind":"baseline","counts":{"A":` + "\n" +
			`{"v":1,"t":"2026-10-01T09:00:00.000Z","kind":"delta","counts":{}}` + "\n" +
			`{"v":1,"t":"2026-10-01T12:00:00.000Z","kind":"delta","counts":{"A":21,"B":3},"last":{"A":"2026-10-01T11:00:00.000Z","B":"2026-10-01T11:30:00.000Z"}}`,
	} {
		if err := os.WriteFile(filepath.Join(l.log.folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if all := l.all(); all.TotalPlays != 1+3 {
		t.Errorf("the import gives %+v", all.Items)
	}
}
