package front

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/dates"
	"kairos/shared/fault"
)

// bookmarks say from when each app is asked for its changes. They hold no state of the front,
// so a next stays good over restarts.
type bookmarks struct {
	// start is the time that the first call named. It stands for an app without a place of its own.
	start time.Time
	byApp map[string]across.ChangesQuestion
}

const (
	bookmarksPrefix = "next."
	bookmarksBase   = 36
)

func (b bookmarks) of(app string) across.ChangesQuestion {
	if question, known := b.byApp[app]; known {
		return question
	}
	return across.ChangesQuestion{Since: b.start}
}

// String is next.START.APP_SINCE_TOLD, and so on for each app, with times in nanoseconds.
func (b bookmarks) String() string {
	digits := func(t time.Time) string { return strconv.FormatInt(t.UnixNano(), bookmarksBase) }
	parts := []string{digits(b.start)}
	for _, app := range slices.Sorted(maps.Keys(b.byApp)) {
		parts = append(parts, app+"_"+digits(b.byApp[app].Since)+"_"+digits(b.byApp[app].Told))
	}
	return bookmarksPrefix + strings.Join(parts, ".")
}

func parseBookmarks(since string, now time.Time) (bookmarks, error) {
	marks := bookmarks{byApp: map[string]across.ChangesQuestion{}}
	text, isNext := strings.CutPrefix(since, bookmarksPrefix)
	if !isNext {
		start, err := dates.Parse("since", since, now)
		marks.start = slices.MaxFunc([]time.Time{start.Time, time.Unix(1, 0)}, time.Time.Compare)
		if err == nil && marks.start.After(now) {
			err = fault.New(fault.InvalidInput, "since (%s) lies in the future.", start).WithFix("Give a time that has passed, or next of an earlier answer.")
		}
		return marks, err
	}
	// A part that is damaged reads as zero, and then fails the comparison below.
	timeOf := func(digits string) time.Time {
		nanos, _ := strconv.ParseInt(digits, bookmarksBase, 64)
		return time.Unix(0, nanos)
	}
	parts := strings.Split(text, ".")
	marks.start = timeOf(parts[0])
	for _, part := range parts[1:] {
		if fields := strings.Split(part, "_"); len(fields) == 3 {
			marks.byApp[fields[0]] = across.ChangesQuestion{Since: timeOf(fields[1]), Told: timeOf(fields[2])}
		}
	}
	if marks.String() != since {
		return marks, fault.New(fault.InvalidInput, "since is not a next of kairos_changes.").WithFix("Pass next exactly as it came, or a time.")
	}
	return marks, nil
}
