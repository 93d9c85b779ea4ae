package crossapp

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/services/front/caller"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/macos/clock"
	"kairos/shared/text/rank"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type searchArgs struct {
	Query  string   `json:"query" is:"required,search" operators:"from:,to:,subject:,is:unread,is:read,is:flagged,has:attachment"`
	Apps   []string `json:"apps" enum:"$apps"`
	Since  string   `json:"since" help:"Default: all time"`
	Until  string   `json:"until"`
	Limit  int      `json:"limit" default:"25" max:"200"`
	Offset int      `json:"offset"`
}

func searchTool() caller.Tool {
	return caller.ReadTool(tool.Def{
		Name: "kairos_search", Title: "Search all apps", FromMemory: true, Example: `{"query":"lease"}`,
		Description: "Find anything in all apps, with the text of mail and attachments, best first. A whole question works: results hold every word, near has the best of the rest. Ids work in each app's tools.",
	}, search)
}

func search(ctx context.Context, c *caller.Caller, args searchArgs) (result.Search, error) {
	now := clock.Now()
	asked, err := dates.ParseRange(args.Since, args.Until, now)
	if err != nil {
		return result.Search{}, err
	}
	workers := newFanOut(ctx, c)
	apps := workers.appsOrAll(args.Apps)
	// Each app ranks all its matches, so its best Offset+Limit hold all that the page can need.
	question := across.SearchQuestion{Query: args.Query, Asked: asked, Window: searchWindow(asked, now), Most: args.Offset + args.Limit}
	found := result.Search{Clock: tool.ClockAt(now), Searched: question.Window.Shown()}
	var matches, near []across.Match
	var ifEmpty string
	for _, sent := range askApps(workers, apps, worker.OpSearch, question) {
		answer := sent.answerOrGap()
		found.Total += answer.Total
		found.NotSearched = append(found.NotSearched, answer.NotSearched...)
		found.People = append(found.People, answer.People...)
		ifEmpty = cmp.Or(ifEmpty, answer.IfEmpty)
		if !answer.Searched.Since.IsZero() {
			found.Searched = answer.Searched.In(now.Location()).Shown()
		}
		matches = append(matches, ofApp(sent.app, answer.Matches)...)
		near = append(near, ofApp(sent.app, answer.Near)...)
	}
	if found.Total == 0 {
		found.Note = ifEmpty
	}
	found.Results = best(matches, args.Offset, args.Limit)
	if args.Offset == 0 {
		found.Near = best(near, 0, max(rank.Rows-found.Total, 0))
	}
	found.HasMore = found.Total > question.Most
	found.Coverage = workers.coverage(now.Location())
	return found, nil
}

func ofApp(app string, matches []across.Match) []across.Match {
	for i := range matches {
		matches[i].Hit.App = app
	}
	return matches
}

func best(matches []across.Match, offset, limit int) []result.Hit {
	slices.SortFunc(matches, across.Compare)
	page, _ := tool.Select(matches, offset, limit)
	hits := []result.Hit{}
	for _, match := range page {
		hits = append(hits, match.Hit)
	}
	return hits
}

// searchWindow closes an open end a year beyond now, or beyond the other end if that is further.
func searchWindow(asked dates.Range, now time.Time) dates.Range {
	window := asked
	if window.Since.IsZero() {
		earliest := slices.MinFunc([]time.Time{now, cmp.Or(window.Until, now)}, time.Time.Compare)
		window.Since = dates.DayStart(earliest, -365)
	}
	if window.Until.IsZero() {
		latest := slices.MaxFunc([]time.Time{now, window.Since}, time.Time.Compare)
		window.Until = dates.DayStart(latest, 366)
	}
	return window
}
