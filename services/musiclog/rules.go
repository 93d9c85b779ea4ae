package musiclog

import (
	"cmp"
	"time"

	"kairos/shared/api/music"
)

// track is what the log remembers of a track.
type track struct {
	number                  int
	id, name, artist, album string
	// aliases are its earlier names, one a line.
	aliases string
	seconds int
	count   int
	// peak is the count before it last fell, and lost how far it fell. Both are 0 once it is back there.
	peak, lost int
	// firstSeen and last, the last play, are Unix seconds.
	firstSeen, last int64
	gone            bool
}

// interval is the time between two snapshots, in the zone of the later one.
type interval struct{ from, to time.Time }

func (i interval) dayOf(unix int64) int { return dayNumber(time.Unix(unix, 0).In(i.to.Location())) }

func dayNumber(t time.Time) int {
	_, east := t.Zone()
	return int((t.Unix() + int64(east)) / secondsPerDay)
}

const (
	secondsPerDay = 24 * 60 * 60
	// usualSeconds stands in for a length that Music does not give.
	usualSeconds = 180
	// leeway is listening time that always counts as possible: skipping to a track's end is a play too.
	leeway = 2 * 60 * 60
)

// credit is what a changed count means.
type credit struct {
	time                   int64
	plays, uncertain, late int
}

// fits reports whether so many plays of the track take no longer than a span, within reason.
func fits(plays, trackSeconds int, span int64) bool {
	return int64(plays*cmp.Or(trackSeconds, usualSeconds)) <= span*3/2+leeway
}

// creditForNew judges an id that the log has not seen. An old track that is added again brings
// its old count, so the whole count is credited only to a track that is new itself.
func creditForNew(now music.Track, during interval) credit {
	from := during.from.Unix()
	if now.Plays == 0 || now.LastPlayed <= from {
		return credit{time: during.to.Unix()}
	}
	length := int64(cmp.Or(int(now.Seconds), usualSeconds))
	if now.Added > from && int64(now.Plays-1)*length <= now.LastPlayed-now.Added {
		return placeInTime(now.Plays, now.LastPlayed, int(now.Seconds), during)
	}
	return placeInTime(1, now.LastPlayed, int(now.Seconds), during)
}

// advance judges a known track's new count, and brings the track up to date. Where the plays
// cannot be known it credits the fewest that are certain.
func (t *track) advance(now music.Track, during interval) credit {
	step, newer := now.Plays-t.count, now.LastPlayed > t.last
	since := max(t.last, t.firstSeen)
	if !newer {
		since = t.firstSeen // another device's earlier plays leave the date as it is
	}
	// Without a date nothing speaks for earlier plays. A date after the interval's start is a wrong clock's.
	if now.LastPlayed == 0 || since > during.from.Unix() {
		since = during.from.Unix()
	}
	t.count, t.last = now.Plays, max(t.last, now.LastPlayed)
	certain := 0
	if newer {
		certain = 1
	}
	plays := step
	switch {
	case step < 0:
		t.peak, t.lost, plays = max(t.peak, now.Plays-step), t.lost-step, 0
	case t.peak > 0 && !newer:
		plays = 0 // iCloud put back what a reset took
	case t.peak > 0 && now.Plays >= t.peak:
		// It may have done so on top of the plays since the reset.
		plays = max(step-t.lost, certain)
	case now.LastPlayed != 0 && now.LastPlayed < now.Added:
		plays = 0 // the count of its earlier life in the library
	}
	if now.Plays >= t.peak {
		t.peak, t.lost = 0, 0
	}
	if !fits(plays, t.seconds, during.to.Unix()-since) {
		plays = certain // an edit, or a count from elsewhere: nobody listened that long
	}
	return placeInTime(plays, now.LastPlayed, t.seconds, during)
}

// placeInTime puts plays on the day of the last of them, and says how sure that day is.
func placeInTime(plays int, last int64, trackSeconds int, during interval) credit {
	from, to := during.from.Unix(), during.to.Unix()
	c := credit{time: last, plays: plays}
	switch {
	case plays == 0:
		c.time = to
	case last == 0:
		c.time = to
		if during.dayOf(from) != during.dayOf(to) {
			c.uncertain = plays
		}
	case last <= from:
		c.late, c.uncertain = plays, plays-1
	case !fits(plays, trackSeconds, to-from):
		c.late, c.uncertain = plays-1, plays-1
	case during.dayOf(from) != during.dayOf(last):
		c.uncertain = plays - 1
	}
	return c
}
