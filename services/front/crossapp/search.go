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
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type searchArgs struct {
	Query  string   `json:"query" is:"required,search"`
	Apps   []string `json:"apps" enum:"$apps"`
	Since  string   `json:"since" help:"Default for events and mail: a year back"`
	Until  string   `json:"until"`
	Limit  int      `json:"limit" default:"25" max:"200"`
	Offset int      `json:"offset"`
}

func searchTool() caller.Tool {
	return caller.ReadTool(tool.Def{
		Name: "kairos_search", Title: "Search all apps", FromMemory: true, Example: `{"query":"lease"}`,
		Description: "One query over all apps, best first, when you do not know where something is. Ids work in each app's tools. Mail bodies are not searched: use mail_search with body.",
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
	found := result.Search{Clock: tool.ClockAt(now), Searched: question.Window.Shown(), Results: []result.Hit{}}
	var matches []across.Match
	var notSearched []string
	for _, sent := range askApps(workers, apps, worker.OpSearch, question) {
		answer := sent.answerOrGap()
		found.Total += answer.Total
		notSearched = append(notSearched, answer.NotSearched...)
		for _, match := range answer.Matches {
			match.Hit.App = sent.app
			matches = append(matches, match)
		}
	}
	slices.SortFunc(matches, across.Compare)
	shown, _ := tool.Select(matches, args.Offset, args.Limit)
	for _, match := range shown {
		found.Results = append(found.Results, match.Hit)
	}
	if found.Total == 0 {
		found.NotSearched = notSearched
	}
	found.HasMore = found.Total > question.Most
	found.Coverage = workers.coverage()
	return found, nil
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
