package result

import (
	"kairos/shared/dates"
	"kairos/shared/tool"
)

// PlayLogStatus is the result of music_history_status.
type PlayLogStatus struct {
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
	NotCounted   int             `json:"increases_not_counted"`
	Imported     int             `json:"imported_snapshots,omitempty"`
	DamagedLines int             `json:"damaged_lines,omitempty"`
	Coverage     PlayLogCoverage `json:"coverage"`
	Note         string          `json:"note"`
}

// PlayLogCoverage says how much of a range the log has seen.
type PlayLogCoverage struct {
	First    string       `json:"first,omitempty"`
	Last     string       `json:"last,omitempty"`
	Complete bool         `json:"complete"`
	Gaps     []PlayLogGap `json:"gaps,omitempty"`
}

// PlayLogGap is a long time without a snapshot.
type PlayLogGap struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// PlayLogSummary starts every result about a range of days.
type PlayLogSummary struct {
	tool.Clock
	Range      dates.ShownRange `json:"range"`
	TotalPlays int              `json:"total_plays"`
	LogOff     bool             `json:"log_off,omitempty"`
	Coverage   PlayLogCoverage  `json:"coverage"`
	Note       string           `json:"note"`
}

// PlayLogTop is the result of music_history_top.
type PlayLogTop struct {
	PlayLogSummary
	tool.Selection
	Items []PlayLogItem `json:"items"`
}

// PlayLogItem is a track, an artist or an album, with its plays in the range.
type PlayLogItem struct {
	Name      string `json:"name"`
	Artist    string `json:"artist,omitempty"`
	Album     string `json:"album,omitempty"`
	Plays     int    `json:"plays"`
	Uncertain int    `json:"uncertain_day_plays,omitempty"`
	Late      int    `json:"late_sync_plays,omitempty"`
	LastPlay  string `json:"last_play"`
}

// PlayLogTimeline is the result of music_history_timeline.
type PlayLogTimeline struct {
	PlayLogSummary
	Periods []PlayLogPeriod `json:"periods"`
}

// PlayLogPeriod is one step of a timeline.
type PlayLogPeriod struct {
	// Period is a day, the Monday of a week, or a month.
	Period string `json:"period"`
	// Plays is null for a period that the log knows nothing of.
	Plays     *int `json:"plays"`
	Uncertain int  `json:"uncertain_day_plays,omitempty"`
}
