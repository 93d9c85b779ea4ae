package front

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"kairos/shared/dates"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

type searchArgs struct {
	Query  string   `json:"query" is:"required"`
	Apps   []string `json:"apps" enum:"calendar,reminders,contacts,notes,mail,music"`
	Since  string   `json:"since" help:"Default for events and mail: a year back"`
	Until  string   `json:"until"`
	Limit  int      `json:"limit" default:"25" max:"200"`
	Offset int      `json:"offset"`
}

type searchResult struct {
	tool.Clock
	tool.Selection
	Results []hit `json:"results"`
	// Searched is the range of events and mail.
	Searched dates.ShownRange `json:"searched"`
	coverage
}

type hit struct {
	App     string `json:"app"`
	ID      string `json:"id"`
	Title   string `json:"title"`
	Date    string `json:"date,omitempty"`
	Snippet string `json:"snippet,omitempty"`
	tool.Origin

	score float64
}

func searchTool() ownTool {
	return reading(tool.Def{
		Name: "kairos_search", Title: "Search all apps", Example: `{"query":"lease"}`,
		Description: "One query over all apps, best first, when you do not know where something is. Ids work in each app's tools. Mail bodies are not searched: use mail_search with body.",
	}, (*caller).search)
}

func (c *caller) search(ctx context.Context, args searchArgs) (searchResult, error) {
	now := clock.Now()
	asked, err := dates.ParseRange(args.Since, args.Until, now)
	if err != nil {
		return searchResult{}, err
	}
	span := asked
	if span.Since.IsZero() {
		span.Since = dates.DayStart(slices.MinFunc([]time.Time{now, cmp.Or(span.Until, now)}, time.Time.Compare), -365)
	}
	if span.Until.IsZero() {
		span.Until = dates.DayStart(slices.MaxFunc([]time.Time{now, span.Since}, time.Time.Compare), 366)
	}
	shown, most := span.Shown(), args.Offset+args.Limit
	// Notes, reminders and tracks are filtered by date here, so a range needs all their matches.
	undated := most
	if asked != (dates.Range{}) {
		undated = 5000
	}
	s := c.newSurvey(ctx)
	var reads []*pending
	for name, q := range map[string]query{
		"calendar_read":   {Search: args.Query, Since: shown.Since, Until: shown.Until, Limit: 2000},
		"reminders_read":  {Search: args.Query, Completed: "true", Limit: max(undated, 200)},
		"contacts_search": {Query: args.Query, Limit: most},
		"notes_search":    {Query: args.Query, Limit: max(undated, 50)},
		"mail_search":     {Query: args.Query, Since: shown.Since, Until: shown.Until, Limit: most},
		"music_search":    {Query: args.Query, Limit: undated},
	} {
		app, _, _ := strings.Cut(name, "_")
		if chosen := slices.Contains(args.Apps, app); chosen && !c.Rights.Any(app, access.Read) {
			s.note(tool.Gap{What: app, Why: "This connection does not have " + access.Title(app) + "."})
		} else if chosen || len(args.Apps) == 0 {
			reads = append(reads, s.ask(name, q))
		}
	}
	slices.SortFunc(reads, func(a, b *pending) int { return cmp.Compare(a.app, b.app) })
	var hits []hit
	beyond := 0
	for _, read := range reads {
		answer := read.get()
		hits = append(hits, answer.hits(now)...)
		if more := answer.beyond(); asked == (dates.Range{}) || read.app == "calendar" || read.app == "mail" {
			beyond += more
		} else if more > 0 && read.app != "contacts" {
			s.note(tool.Gap{What: read.app, Why: "Too many match to check all their dates. Add a word."})
		}
	}
	hits = slices.DeleteFunc(hits, func(h hit) bool {
		return h.App != "calendar" && asked != dates.Range{} && (h.Date == "" || !asked.Contains(timeOf(h.Date, now)))
	})
	for i := range hits {
		hits[i].rank(args.Query, now)
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	result := searchResult{Clock: tool.ClockAt(now), Searched: shown, coverage: s.coverage()}
	result.Results, result.Selection = tool.Select(hits, args.Offset, args.Limit)
	result.Total, result.HasMore = result.Total+beyond, result.HasMore || beyond > 0
	return result, nil
}

// beyond counts the matches that an app did not give.
func (f found) beyond() int {
	missing := f.Total - len(f.Events) - len(f.Reminders) - len(f.Contacts) - len(f.Notes) - len(f.Messages) - len(f.Tracks)
	if f.HasMore {
		return max(missing, 1)
	}
	return max(missing, 0)
}

func (f found) hits(now time.Time) (hits []hit) {
	add := func(app, id, title, date string, origin tool.Origin, details ...string) {
		snippet := safetext.Line(strings.Join(slices.DeleteFunc(details, func(d string) bool { return d == "" }), " · "), 160)
		hits = append(hits, hit{App: app, ID: id, Title: safetext.Shorten(title, 200), Date: date, Snippet: snippet, Origin: tool.Others(origin.FromOthers, "title", "snippet")})
	}
	for _, e := range nearestOfSeries(f.Events, now) {
		add("calendar", e.ID, e.Title, e.Start, e.Origin, e.Calendar, e.Location, e.Notes)
	}
	for _, r := range f.Reminders {
		state := ""
		if r.CompletedAt != "" {
			state = "completed"
		}
		add("reminders", r.ID, r.Title, cmp.Or(r.CompletedAt, r.Due), r.Origin, r.List, state, r.Notes)
	}
	for _, c := range f.Contacts {
		add("contacts", c.ID, c.Name, "", c.Origin, append([]string{c.Organization}, c.addresses()...)...)
	}
	for _, n := range f.Notes {
		add("notes", n.ID, n.Title, n.Modified, n.Origin, n.Snippet)
	}
	for _, m := range f.Messages {
		add("mail", m.ID, m.Subject, m.Date, m.Origin, m.From)
	}
	for _, t := range f.Tracks {
		add("music", t.ID, t.Name, t.LastPlayed, tool.Origin{}, t.Artist, t.Album)
	}
	return hits
}

// nearestOfSeries lets a series stand once, as its next occurrence or else its last.
func nearestOfSeries(events []event, now time.Time) (kept []event) {
	place := map[[2]string]int{}
	for _, e := range events {
		series := [2]string{e.Calendar, e.Title}
		at, seen := place[series]
		switch {
		case !e.Recurring:
			kept = append(kept, e)
		case !seen:
			place[series], kept = len(kept), append(kept, e)
		case timeOf(kept[at].Start, now).Before(now):
			kept[at] = e
		}
	}
	return kept
}

// rank puts a match in the title first, and among equals what is nearer to now.
func (h *hit) rank(text string, now time.Time) {
	title, words := fold.Text(h.Title), fold.NewQuery(text)
	phrase := strings.Join(words, " ")
	switch {
	case title == phrase:
		h.score = 4
	case strings.Contains(" "+title+" ", " "+phrase+" "):
		h.score = 3
	case words.MatchesFolded(title):
		h.score = 2
	}
	if h.Date == "" {
		h.score += 0.9
		return
	}
	const halving = 30 * 24
	h.score += 1 / (1 + math.Abs(timeOf(h.Date, now).Sub(now).Hours())/halving)
}
