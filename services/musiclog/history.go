package musiclog

import (
	"context"
	"database/sql"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/storage/database"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// longestGap is the most between two snapshots that is not reported.
const longestGap = 30 * time.Hour

type rangeArgs struct {
	Since string `json:"since" help:"A day. Default: 30 days back"`
	Until string `json:"until"`
	Query string `json:"query" is:"search" help:"Only tracks with these words in name, artist or album"`
}

// days is a range of day numbers, both included.
type days struct{ first, last int }

func (a rangeArgs) days(now time.Time) (days, error) {
	span, err := dates.ParseRange(a.Since, a.Until, now)
	if span.Until.IsZero() {
		span.Until = dates.DayStart(now, 1)
	}
	if span.Since.IsZero() {
		span.Since = dates.DayStart(span.Until, -30)
	}
	if err == nil {
		err = span.Check()
	}
	return days{dayNumber(span.Since), dayNumber(span.Until.Add(-time.Second))}, err
}

func dateOf(day int) time.Time { return time.Unix(int64(day)*secondsPerDay, 0).UTC() }

const cannotKnow = "Only plays of library tracks are counted, from hourly totals. uncertain_day_plays may belong to an earlier day; " +
	"late_sync_plays came from another device later, and more may follow."

func shownTime(unix int64, now time.Time) string {
	return dates.Time(time.Unix(unix, 0).In(now.Location()))
}

// snapshotTime is when a snapshot was taken. east is the zone's offset then, in seconds.
type snapshotTime struct{ seq, time, east int64 }

func (t snapshotTime) day() int { return int((t.time + t.east) / secondsPerDay) }

// edgeSnapshots lists the first and the last snapshot, and those at both ends of a gap.
func edgeSnapshots(tx *sql.Tx) ([]snapshotTime, error) {
	return database.Rows(tx, func(rows *sql.Rows, t *snapshotTime) error { return rows.Scan(&t.seq, &t.time, &t.east) }, `
		WITH gaps AS MATERIALIZED (SELECT a.seq FROM snapshots a JOIN snapshots b ON b.seq = a.seq + 1 WHERE b.time - a.time > ?)
		SELECT seq, time, east FROM snapshots WHERE seq IN (SELECT min(seq) FROM snapshots UNION ALL SELECT max(seq) FROM snapshots
			UNION ALL SELECT seq FROM gaps UNION ALL SELECT seq + 1 FROM gaps) ORDER BY seq`, int64(longestGap.Seconds()))
}

// describe says how well the log covers a range. logged runs from its first snapshot to its last.
func (s *service) describe(tx *sql.Tx, span days, now time.Time) (summary result.PlayLogSummary, logged days, err error) {
	summary.Clock = tool.ClockAt(now)
	summary.Range = dates.ShownRange{Since: dates.Day(dateOf(span.first)), Until: dates.Day(dateOf(span.last))}
	edges, err := edgeSnapshots(tx)
	if len(edges) == 0 {
		logged = days{first: 1, last: 0} // holds no day
		summary.Note = "The play log has no snapshot yet, so nothing is known: this is not zero listening."
	} else {
		logged = days{first: edges[0].day(), last: edges[len(edges)-1].day()}
		summary.Coverage = coverageOf(edges, span, now)
		summary.Note = cannotKnow
		if !summary.Coverage.Complete {
			summary.Note = "The log does not cover the whole range; see coverage. Plays in a gap are counted, on uncertain days. " + cannotKnow
		}
	}
	if summary.LogOff = !s.isOn(); summary.LogOff {
		summary.Note += " The play log is off; the user can switch it on with `kairos install --music-log on`."
	}
	return summary, logged, err
}

func isGap(before, after snapshotTime) bool {
	return after.seq == before.seq+1 && after.time-before.time > int64(longestGap.Seconds())
}

// daysInGaps are those that a gap covers whole.
func daysInGaps(tx *sql.Tx) (map[int]bool, error) {
	edges, err := edgeSnapshots(tx)
	inGap := map[int]bool{}
	for i := 1; i < len(edges); i++ {
		for day := edges[i-1].day() + 1; day < edges[i].day() && isGap(edges[i-1], edges[i]); day++ {
			inGap[day] = true
		}
	}
	return inGap, err
}

func coverageOf(edges []snapshotTime, span days, now time.Time) result.PlayLogCoverage {
	first, last := edges[0], edges[len(edges)-1]
	coverage := result.PlayLogCoverage{First: shownTime(first.time, now), Last: shownTime(last.time, now)}
	for i, after := range edges[1:] {
		before := edges[i]
		touchesRange := after.day() >= span.first && before.day() <= span.last
		if isGap(before, after) && touchesRange {
			coverage.Gaps = append(coverage.Gaps, result.PlayLogGap{From: shownTime(before.time, now), To: shownTime(after.time, now)})
		}
	}
	sinceLast := time.Duration(now.Unix()-last.time) * time.Second
	if sinceLast > longestGap && last.day() <= span.last {
		coverage.Gaps = append(coverage.Gaps, result.PlayLogGap{From: coverage.Last, To: dates.Time(now)})
	}
	reachesEnd := last.day() > span.last || sinceLast < 2*time.Hour
	coverage.Complete = coverage.Gaps == nil && first.day() < span.first && reachesEnd
	return coverage
}

// played returns the tracks that were played in the range and match the query, by number.
func played(tx *sql.Tx, span days, query string) (map[int]track, error) {
	tracks, err := database.Rows(tx, func(rows *sql.Rows, t *track) error {
		return rows.Scan(&t.number, &t.name, &t.artist, &t.album, &t.aliases)
	},
		`SELECT number, name, artist, album, aliases FROM tracks WHERE number IN (SELECT track FROM changes WHERE day BETWEEN ? AND ?)`, span.first, span.last)
	words := search.Parse(query)
	matching := make(map[int]track, len(tracks))
	for _, t := range tracks {
		if words.Matches(t.name, t.artist, t.album, t.aliases) {
			matching[t.number] = t
		}
	}
	return matching, err
}

func (s *service) statusTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_history_status", Title: "The play log's state", Example: `{}`, Description: "Whether the listening history is being kept, and since when.",
	}, func(ctx context.Context, call worker.Call, _ struct{}) (r result.PlayLogStatus, err error) {
		err = s.log.do(ctx, func(tx *sql.Tx) error {
			h, _, err := s.describe(tx, days{dayNumber(call.Now) - 29, dayNumber(call.Now)}, call.Now)
			if err != nil {
				return err
			}
			r = result.PlayLogStatus{Clock: h.Clock, On: s.isOn(), First: h.Coverage.First, Last: h.Coverage.Last, LastCheck: h.Coverage.Last, Coverage: h.Coverage, Note: h.Note}
			return tx.QueryRow(`SELECT (SELECT count(*) FROM snapshots), (SELECT count(*) FROM tracks),
				coalesce(sum(plays), 0), coalesce(sum(step < 0), 0), coalesce(sum(max(step - plays, 0)), 0),
				(SELECT coalesce(max(value), 0) FROM facts WHERE name = ?), (SELECT coalesce(max(value), 0) FROM facts WHERE name = ?) FROM changes`,
				factImported, factDamaged).Scan(&r.Snapshots, &r.TracksKnown, &r.PlaysLogged, &r.Resets, &r.NotCounted, &r.Imported, &r.DamagedLines)
		})
		if checked := s.log.lastCheck.Load(); checked != 0 {
			r.LastCheck = shownTime(checked, call.Now)
		}
		return r, err
	})
}
