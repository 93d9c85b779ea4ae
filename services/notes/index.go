package notes

import (
	"context"

	"kairos/services/notes/document"
	"kairos/services/notes/index"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

var (
	surveyScript   = reading[index.SurveyRequest, index.Survey]("survey")
	textsScript    = osa.ReadInParts[index.TextsRequest, index.Texts]("texts", osa.Columns, osa.From(&scripts, "library", "texts"))
	standingScript = reading[index.StandingRequest, []*index.Standing]("standing")
	someScript     = reading[[]string, []index.Single]("some")
)

// newIndex gives the index its way to Notes.
func (s *service) newIndex() *index.Index {
	return index.New(index.Reader{
		Count: s.app.Counter("notes"),
		Survey: func(ctx context.Context, request index.SurveyRequest) (index.Survey, error) {
			return surveyScript.Run(ctx, s.app, request)
		},
		Texts: func(ctx context.Context, request index.TextsRequest, take func(index.Texts)) error {
			return textsScript.Run(ctx, s.app, request, take)
		},
		Standings: func(ctx context.Context, request index.StandingRequest) ([]*index.Standing, error) {
			return standingScript.Run(ctx, s.app, request)
		},
		Singles: s.readSingles,
		File:    s.readForIndex,
		Folders: s.folderFacts,
	}, worker.DiskIndex(app, index.DiskVersion))
}

// readSingles reads a few notes, with the words of their tables.
func (s *service) readSingles(ctx context.Context, ids []string) ([]index.Single, error) {
	singles, err := someScript.Run(ctx, s.app, ids)
	for i, single := range singles {
		if single.Tables != "" {
			tables, err := document.FromHTML(document.StandardHTML(single.Tables, false))
			singles[i].TableText = tables.TableText()
			singles[i].TablesUnread = err != nil
		}
	}
	return singles, err
}

func (s *service) folderFacts(raw index.Tree) (map[string]index.FolderFacts, error) {
	t, err := s.treeOf(raw)
	facts := map[string]index.FolderFacts{}
	for _, f := range t.folders {
		facts[f.ID] = index.FolderFacts{Depth: len(f.Within), Trash: f.Trash}
	}
	return facts, err
}
