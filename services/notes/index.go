package notes

import (
	"context"

	"kairos/services/notes/index"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

var (
	surveyScript = reading[index.SurveyRequest, index.Survey]("survey")
	textsScript  = osa.ReadInParts[index.TextsRequest, index.Texts]("texts", osa.Columns, osa.From(&scripts, "library", "texts"))
	someScript   = reading[[]string, []index.Single]("some")
)

// newIndex gives the index its way to Notes.
func (s *service) newIndex() *index.Index {
	return index.New(index.Reader{
		Survey: func(ctx context.Context, request index.SurveyRequest) (index.Survey, error) {
			return surveyScript.Run(ctx, s.app, request)
		},
		Texts: func(ctx context.Context, request index.TextsRequest, take func(index.Texts)) error {
			return textsScript.Run(ctx, s.app, request, take)
		},
		Singles: func(ctx context.Context, ids []string) ([]index.Single, error) {
			return someScript.Run(ctx, s.app, ids)
		},
		Places: s.placesOf,
	}, worker.DiskIndex(app, index.DiskVersion))
}

func (s *service) placesOf(raw index.Tree) (map[string]index.Place, error) {
	t, err := s.treeOf(raw)
	places := map[string]index.Place{}
	for _, f := range t.folders {
		places[f.ID] = index.Place{Depth: len(f.Within), Trash: f.Trash}
	}
	return places, err
}
