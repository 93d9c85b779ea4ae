package musiclog

import (
	"context"
	"database/sql"
	"time"

	"kairos/shared/dates"
	"kairos/shared/storage/database"
	"kairos/shared/text/fold"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// longestGap is the most between two snapshots that is not reported.
const longestGap = 30 * time.Hour

type rangeArgs struct {
	Since string `json:"since" help:"A day. Default: 30 days back"`
	Until string `json:"until"`
	Query string `json:"query" help:"Only tracks with these words in name, artist or album"`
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

// coverage says how much of a range the log has seen.
type coverage struct {
	First    string `json:"first,omitempty"`
	Last     string `json:"last,omitempty"`
	Complete bool   `json:"complete"`
	Gaps     []gap  `json:"gaps,omitempty"`

	logged days
}

type gap struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// history starts every answer.
type history struct {
	tool.Clock
	Range      dates.ShownRange `json:"range"`
	TotalPlays int              `json:"total_plays"`
	Coverage   coverage         `json:"coverage"`
	Note       string           `json:"note"`
}

const cannotKnow = "Only plays of library tracks are counted, from hourly totals. uncertain_day_plays may belong to an earlier day; " +
	"late_sync_plays came from another device later, and more may follow."

func shownTime(unix int64, now time.Time) string {
	return dates.Time(time.Unix(unix, 0).In(now.Location()))
}

func (s *service) describe(tx *sql.Tx, span days, now time.Time) (history, error) {
	h := history{Clock: tool.ClockAt(now), Range: dates.ShownRange{Since: dates.Day(dateOf(span.first)), Until: dates.Day(dateOf(span.last))}, Note: cannotKnow}
	type look struct{ seq, time, east int64 }
	// Only the first and the last snapshot, and those at both ends of a gap.
	looks, err := database.Rows(tx, func(rows *sql.Rows, l *look) error { return rows.Scan(&l.seq, &l.time, &l.east) }, `
		WITH gaps AS MATERIALIZED (SELECT a.seq FROM snapshots a JOIN snapshots b ON b.seq = a.seq + 1 WHERE b.time - a.time > ?)
		SELECT seq, time, east FROM snapshots WHERE seq IN (SELECT min(seq) FROM snapshots UNION ALL SELECT max(seq) FROM snapshots
			UNION ALL SELECT seq FROM gaps UNION ALL SELECT seq + 1 FROM gaps) ORDER BY seq`, int64(longestGap.Seconds()))
	if len(looks) == 0 {
		h.Coverage.logged = days{1, 0}
		h.Note = "The play log has no snapshot yet, so nothing is known: this is not zero listening."
	} else {
		day := func(l look) int { return int((l.time + l.east) / secondsPerDay) }
		first, last := looks[0], looks[len(looks)-1]
		c := coverage{First: shownTime(first.time, now), Last: shownTime(last.time, now), logged: days{day(first), day(last)}}
		for i, l := range looks[1:] {
			if before := looks[i]; l.seq == before.seq+1 && l.time-before.time > int64(longestGap.Seconds()) && day(l) >= span.first && day(before) <= span.last {
				c.Gaps = append(c.Gaps, gap{shownTime(before.time, now), shownTime(l.time, now)})
			}
		}
		if now.Unix()-last.time > int64(longestGap.Seconds()) && day(last) <= span.last {
			c.Gaps = append(c.Gaps, gap{c.Last, dates.Time(now)})
		}
		current := now.Unix()-last.time < 2*60*60
		c.Complete = c.Gaps == nil && c.logged.first < span.first && (c.logged.last > span.last || current)
		if h.Coverage = c; !c.Complete {
			h.Note = "The log does not cover the whole range; see coverage. Plays in a gap are counted, on uncertain days. " + cannotKnow
		}
	}
	if !s.isOn() {
		h.Note += " The play log is off; the user can switch it on with `kairos install --music-log on`."
	}
	return h, err
}

// played returns the tracks that were played in the range and match the query, by number.
func played(tx *sql.Tx, span days, query string) (map[int]track, error) {
	tracks, err := database.Rows(tx, func(rows *sql.Rows, t *track) error {
		return rows.Scan(&t.number, &t.name, &t.artist, &t.album, &t.aliases)
	},
		`SELECT number, name, artist, album, aliases FROM tracks WHERE number IN (SELECT track FROM changes WHERE day BETWEEN ? AND ?)`, span.first, span.last)
	words, matching := fold.NewQuery(query), make(map[int]track, len(tracks))
	for _, t := range tracks {
		if words.Matches(t.name, t.artist, t.album, t.aliases) {
			matching[t.number] = t
		}
	}
	return matching, err
}

type statusResult struct {
	tool.Clock
	On          bool   `json:"on"`
	Snapshots   int    `json:"snapshots"`
	First       string `json:"first,omitempty"`
	Last        string `json:"last,omitempty"`
	LastCheck   string `json:"last_check,omitempty"`
	TracksKnown int    `json:"tracks_known"`
	PlaysLogged int    `json:"plays_logged"`
	Resets      int    `json:"resets"`
	// NotCounted is how far counts rose without listening: restored, edited or brought along.
	NotCounted   int      `json:"increases_not_counted"`
	Imported     int      `json:"imported_snapshots,omitempty"`
	DamagedLines int      `json:"damaged_lines,omitempty"`
	Coverage     coverage `json:"coverage"`
	Note         string   `json:"note"`
}

func (s *service) statusTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_history_status", Title: "The play log's state", Example: `{}`, Description: "Whether the listening history is being kept, and since when.",
	}, func(ctx context.Context, call worker.Call, _ struct{}) (r statusResult, err error) {
		err = s.log.do(ctx, func(tx *sql.Tx) error {
			h, err := s.describe(tx, days{dayNumber(call.Now) - 29, dayNumber(call.Now)}, call.Now)
			if err != nil {
				return err
			}
			r = statusResult{Clock: h.Clock, On: s.isOn(), First: h.Coverage.First, Last: h.Coverage.Last, LastCheck: h.Coverage.Last, Coverage: h.Coverage, Note: h.Note}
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
