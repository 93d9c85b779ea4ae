package index

import (
	"context"
	"slices"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
)

// StandingRequest asks for what decides whether notes may be shown. Neither changes a note's date.
type StandingRequest struct {
	IDs []string `json:"ids"`
	// WithFolders asks for each note's folder. Otherwise it is told only if it is none of the Ordinary ones.
	WithFolders bool     `json:"with_folders"`
	Ordinary    []string `json:"ordinary"`
}

// Standing answers for one note. It is nil for a note that is gone, or that Notes failed to tell about.
type Standing struct {
	Locked bool   `json:"locked"`
	Folder string `json:"folder"`
}

// lastCheck is the latest check that found its notes as the index has them.
type lastCheck struct {
	StandingRequest
	at time.Time
}

// Check looks at the locks and folders of notes that a call, which began at asked, is about to show.
// If it reports a change, the answer has to be made again.
func (x *Index) Check(ctx context.Context, ids []string, withFolders bool, asked time.Time) (changed bool, err error) {
	request, isQuickerWhole := x.standingRequest(ids, withFolders, asked)
	if len(request.IDs) == 0 {
		return false, nil
	}
	if isQuickerWhole {
		return true, x.CheckAll(ctx)
	}
	began := clock.Now()
	standings, err := x.read.Standings(ctx, request)
	if err != nil {
		return false, err
	}
	var differing []string
	x.mu.Lock()
	for i, id := range request.IDs {
		if i >= len(standings) || !x.standsAs(id, standings[i], withFolders) {
			differing = append(differing, id)
		}
	}
	if differing == nil {
		x.checked = lastCheck{request, began}
	}
	x.mu.Unlock()
	return differing != nil, x.readSingles(ctx, differing)
}

// CheckAll looks at the locks and folders of all notes.
func (x *Index) CheckAll(ctx context.Context) error {
	return x.survey(ctx, SurveyRequest{Folders: true, Members: true})
}

func (x *Index) standingRequest(ids []string, withFolders bool, asked time.Time) (request StandingRequest, isQuickerWhole bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	isJustChecked := clock.Recent(x.checked.at, refresh.Brief) && (x.checked.WithFolders || !withFolders) &&
		!slices.ContainsFunc(ids, func(id string) bool { return !slices.Contains(x.checked.IDs, id) })
	isJustSurveyed := x.surveyedAt.After(asked.Add(-refresh.Brief)) && !x.surveyedAt.After(clock.Now())
	if isJustChecked || isJustSurveyed {
		return request, false
	}
	request = StandingRequest{IDs: ids, WithFolders: withFolders}
	for id, folder := range x.folders {
		if !folder.Trash {
			request.Ordinary = append(request.Ordinary, id)
		}
	}
	eventsEach := 1
	if withFolders {
		eventsEach = 3
	}
	const columnsOfSurvey = 3
	wholePrice := columnsOfSurvey*x.column.Of(x.count) + eventPrice*time.Duration(len(x.folders))
	return request, eventPrice*time.Duration(eventsEach*len(ids)) > wholePrice
}

func (x *Index) standsAs(id string, standing *Standing, withFolder bool) bool {
	n := x.notes[id]
	if n == nil || standing == nil || standing.Locked != n.Locked {
		return false
	}
	if withFolder || standing.Folder != "" {
		return standing.Folder == x.places[id]
	}
	return !x.folders[x.places[id]].Trash
}
