package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/screen"
	"kairos/services/musiclog"
	"kairos/shared/api/front"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/macos/clock"
	"kairos/shared/text/rawjson"
)

type musicLogCmd struct {
	Snapshot snapshotCmd  `cmd:"" help:"Take a snapshot now, if one is due and Music is open."`
	Status   logStatusCmd `cmd:"" help:"Show the log, with the plays of the last two weeks."`
}

type snapshotCmd struct {
	Force bool `help:"Take one even if none is due, or the log is off."`
	asJSON
}

func (c snapshotCmd) Run(s session) error {
	terminal := s.terminal()
	defer terminal.Close()
	ctx, cancel := context.WithTimeout(s, 3*time.Minute)
	defer cancel()
	raw, err := client.Ask(ctx, terminal, front.Command, front.AgentCommand{Agent: musiclog.Agent, Operation: string(musiclog.OpSnapshot), Input: rawjson.Of(c.Force)})
	var outcome musiclog.Outcome
	if err == nil {
		err = json.Unmarshal(raw, &outcome)
	}
	if err != nil {
		return err
	}
	c.print(outcome, func() {
		screen.Println(outcome.Message)
		if outcome.Taken {
			screen.Printf("Tracks: %d. New plays: %d.\n", outcome.Tracks, outcome.Plays)
		}
	})
	return nil
}

type logStatusCmd struct{ asJSON }

func (c logStatusCmd) Run(s session) error {
	terminal := s.terminal()
	defer terminal.Close()
	var status result.PlayLogStatus
	var timeline result.PlayLogTimeline
	read := func(tool, arguments string, into any) (json.RawMessage, error) {
		raw, err := terminal.Call(s, tool, json.RawMessage(arguments))
		if err == nil {
			err = json.Unmarshal(raw, into)
		}
		return raw, err
	}
	raw, err := read("music_history_status", `{}`, &status)
	if err == nil {
		_, err = read("music_history_timeline", `{"since":"`+dates.Day(dates.DayStart(clock.Now(), -13))+`"}`, &timeline)
	}
	if err != nil {
		return err
	}
	days := struct {
		Periods []result.PlayLogPeriod `json:"periods"`
	}{timeline.Periods}
	c.print(rawjson.Merge(raw, days), func() {
		if status.On {
			screen.Println("The play log is on.")
		} else {
			screen.Println("The play log is off. Switch it on with `kairos install --music-log on`.")
		}
		if status.Snapshots > 0 {
			screen.Printf("Snapshots: %d, from %s to %s\nTracks: %d. Plays: %d. Resets: %d.\n\n", status.Snapshots, status.First, status.Last, status.TracksKnown, status.PlaysLogged, status.Resets)
			printChart(timeline.Periods)
		}
		if status.DamagedLines > 0 {
			screen.Printf("Damaged lines of Kairos 1.0's history that were skipped: %d\n", status.DamagedLines)
		}
	})
	return nil
}

func printChart(days []result.PlayLogPeriod) {
	const width = 40
	most := width
	for _, day := range days {
		if day.Plays != nil {
			most = max(most, *day.Plays)
		}
	}
	for _, day := range days {
		if day.Plays == nil {
			screen.Printf("%s     not logged\n", day.Period)
		} else {
			fmt.Printf("%s %3d %s\n", day.Period, *day.Plays, strings.Repeat("█", (*day.Plays*width+most-1)/most))
		}
	}
}
