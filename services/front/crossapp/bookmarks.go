package crossapp

import (
	"cmp"
	"hash/crc32"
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
	// start is the time that the first call named. It stands for an app without a bookmark of its own.
	start time.Time
	byApp map[string]appBookmark
}

type appBookmark struct {
	across.ChangesQuestion
	// recent are the changes that were told and whose dates are not before Since, newest first.
	// A worker that has restarted goes by dates, and offers them again.
	recent []toldChange
}

// toldChange recognises a change by a hash of its item, and its second.
type toldChange struct{ item, second int64 }

func toldOf(c across.Change) toldChange {
	return toldChange{int64(crc32.ChecksumIEEE([]byte(c.Item))), c.At.Unix()}
}

func (b bookmarks) of(app string) appBookmark {
	if own, known := b.byApp[app]; known {
		return own
	}
	return appBookmark{ChangesQuestion: across.ChangesQuestion{Bookmark: across.Bookmark{Since: b.start}}}
}

func (b appBookmark) wasTold(c across.Change) bool {
	return c.ByDate && slices.Contains(b.recent, toldOf(c))
}

// movedTo is the bookmark after an answer that told these changes.
func (b appBookmark) movedTo(next across.ChangesQuestion, told []across.Change) appBookmark {
	const mostRecent = 12
	recent := slices.Clone(b.recent)
	for _, c := range told {
		recent = append(recent, toldOf(c))
	}
	slices.SortFunc(recent, func(a, b toldChange) int { return cmp.Or(cmp.Compare(b.second, a.second), cmp.Compare(a.item, b.item)) })
	recent = slices.DeleteFunc(slices.Compact(recent), func(c toldChange) bool { return c.second < next.Since.Unix() })
	if len(recent) > mostRecent {
		// Dates before Since are never offered again. After a restart they are named as a gap.
		next.Since = time.Unix(min(recent[mostRecent].second, next.Told.Unix())+1, 0)
		recent = recent[:mostRecent]
	}
	return appBookmark{next, recent}
}

const (
	bookmarksPrefix = "next."
	bookmarksBase   = 36
)

func digits(number int64) string { return strconv.FormatInt(number, bookmarksBase) }

// numberOf reads what is damaged as zero, which parseBookmarks then notices.
func numberOf(digits string) int64 {
	number, _ := strconv.ParseInt(digits, bookmarksBase, 64)
	return number
}

func timeDigits(t time.Time) string {
	if t.IsZero() {
		return "0"
	}
	return digits(t.UnixNano())
}

func timeOf(digits string) time.Time {
	if digits == "0" {
		return time.Time{}
	}
	return time.Unix(0, numberOf(digits))
}

// String is next.START, and then for each app .APP_SINCE_TOLD with _ITEM-SECOND for each recent
// change, and .APP-KEY_SINCE_TOLD for each part of it that lags.
func (b bookmarks) String() string {
	text := bookmarksPrefix + timeDigits(b.start)
	add := func(name string, at across.Bookmark) {
		text += "." + name + "_" + timeDigits(at.Since) + "_" + timeDigits(at.Told)
	}
	for _, app := range slices.Sorted(maps.Keys(b.byApp)) {
		own := b.byApp[app]
		add(app, own.Bookmark)
		for _, c := range own.recent {
			text += "_" + digits(c.item) + "-" + digits(c.second)
		}
		for _, key := range slices.Sorted(maps.Keys(own.Lagging)) {
			add(app+"-"+key, own.Lagging[key])
		}
	}
	return text
}

func parseBookmarks(since string, now time.Time) (bookmarks, error) {
	marks := bookmarks{byApp: map[string]appBookmark{}}
	text, isNext := strings.CutPrefix(since, bookmarksPrefix)
	if !isNext {
		start, err := dates.Parse("since", since, now)
		marks.start = slices.MaxFunc([]time.Time{start.Time, time.Unix(1, 0)}, time.Time.Compare)
		if err == nil && marks.start.After(now) {
			err = fault.New(fault.InvalidInput, "since (%s) lies in the future.", start).WithFix("Give a time that has passed, or next of an earlier answer.")
		}
		return marks, err
	}
	parts := strings.Split(text, ".")
	marks.start = timeOf(parts[0])
	for _, part := range parts[1:] {
		if fields := strings.Split(part, "_"); len(fields) >= 3 {
			marks.add(fields[0], across.Bookmark{Since: timeOf(fields[1]), Told: timeOf(fields[2])}, fields[3:])
		}
	}
	if marks.String() != since {
		return marks, fault.New(fault.InvalidInput, "since is not a next of kairos_changes.").WithFix("Pass next exactly as it came, or a time.")
	}
	return marks, nil
}

func (b bookmarks) add(name string, at across.Bookmark, recent []string) {
	if app, key, lags := strings.Cut(name, "-"); lags {
		if own, known := b.byApp[app]; known {
			own.Lagging[key] = at
		}
		return
	}
	own := appBookmark{ChangesQuestion: across.ChangesQuestion{Bookmark: at, Lagging: map[string]across.Bookmark{}}}
	for _, text := range recent {
		item, second, _ := strings.Cut(text, "-")
		own.recent = append(own.recent, toldChange{numberOf(item), numberOf(second)})
	}
	b.byApp[name] = own
}
