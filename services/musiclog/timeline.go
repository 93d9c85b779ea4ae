package musiclog

import (
	"context"
	"database/sql"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/storage/database"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type timelineArgs struct {
	rangeArgs
	Bucket string `json:"bucket" enum:"day,week,month" default:"day"`
}

const mostYears = 30

func (s *service) timelineTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_history_timeline", Title: "Plays over time", View: "history", Example: `{"bucket":"week","query":"Low Sun"}`,
		Description: "Plays per day, week or month, from the play log. null means not logged, not zero.",
	}, s.timeline)
}

type dayPlays struct{ day, track, plays, uncertain int }

func (s *service) timeline(ctx context.Context, call worker.Call, args timelineArgs) (answer result.PlayLogTimeline, err error) {
	span, err := args.days(call.Now)
	if err != nil {
		return answer, err
	}
	if span.last-span.first > mostYears*366 {
		return answer, fault.New(fault.InvalidInput, "A timeline can span %d years at most.", mostYears).WithFix("music_history_status says when the log began.")
	}
	byDay := map[int]dayPlays{}
	var logged days
	var inGap map[int]bool
	err = s.log.do(ctx, func(tx *sql.Tx) (err error) {
		if answer.PlayLogSummary, logged, err = s.describe(tx, span, call.Now); err != nil {
			return err
		}
		if inGap, err = daysInGaps(tx); err != nil {
			return err
		}
		tracks, err := played(tx, span, args.Query)
		if err != nil {
			return err
		}
		all, err := database.Rows(tx, func(rows *sql.Rows, p *dayPlays) error { return rows.Scan(&p.day, &p.track, &p.plays, &p.uncertain) },
			`SELECT day, track, plays, uncertain FROM changes WHERE day BETWEEN ? AND ? AND plays > 0`, span.first, span.last)
		for _, p := range all {
			if _, matches := tracks[p.track]; matches {
				byDay[p.day] = dayPlays{plays: byDay[p.day].plays + p.plays, uncertain: byDay[p.day].uncertain + p.uncertain}
			}
		}
		return err
	})
	for day := span.first; day <= span.last; day++ {
		name := periodOf(day, args.Bucket)
		if day == span.first || name != answer.Periods[len(answer.Periods)-1].Period {
			answer.Periods = append(answer.Periods, result.PlayLogPeriod{Period: name})
		}
		current, sum := &answer.Periods[len(answer.Periods)-1], byDay[day]
		if sum.plays == 0 && (day < logged.first || day > logged.last || inGap[day]) {
			continue
		}
		if current.Plays == nil {
			current.Plays = new(0)
		}
		*current.Plays += sum.plays
		current.Uncertain += sum.uncertain
		answer.TotalPlays += sum.plays
	}
	return answer, err
}

func periodOf(day int, bucket string) string {
	date := dateOf(day)
	switch bucket {
	case "week":
		return dates.Day(date.AddDate(0, 0, -(int(date.Weekday())+6)%7))
	case "month":
		return date.Format("2006-01")
	}
	return dates.Day(date)
}
