package notes

import (
	"context"

	"kairos/shared/tool"
	"kairos/shared/worker"
)

type shownFolder struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Path      string `json:"path"`
	Account   string `json:"account"`
	NoteCount int    `json:"note_count"`
	Shared    bool   `json:"shared"`
	IsDefault bool   `json:"is_default"`
	IsTrash   bool   `json:"is_trash,omitempty"`
	tool.Origin
}

type foldersResult struct {
	Folders    []shownFolder `json:"folders"`
	Incomplete []tool.Gap    `json:"incomplete,omitempty"`
}

func (s *service) foldersTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_folders", Title: "List note folders", Example: `{}`,
		Description: "The folders of Notes, with their paths and how many notes lie directly in each.",
	}, func(ctx context.Context, call worker.Call, _ nothing) (foldersResult, error) {
		result := foldersResult{Folders: []shownFolder{}}
		read, err := surveyScript.Run(ctx, s.app, surveyRequest{Members: true})
		if err != nil {
			return result, err
		}
		t, err := s.treeOf(read.Tree)
		places, counts := map[string]string{}, map[string]int{}
		for folder, ids := range read.Members {
			for _, id := range ids {
				places[id] = t.deeper(places[id], folder)
			}
		}
		for _, folder := range places {
			counts[folder]++
		}
		for _, f := range t.visible(call.Rights) {
			result.Folders = append(result.Folders, shownFolder{
				ID: f.ID, Name: f.Name, Path: f.Path, Account: f.Account, NoteCount: counts[f.ID], Shared: f.Shared,
				IsDefault: f.Default && f.AccountID == t.defaultAccount, IsTrash: f.Trash, Origin: tool.Others(f.Shared, "name", "path"),
			})
		}
		result.Incomplete = unread{folders: read.UnreadFolders}.gaps(read.Tree, t, call.Rights, func(f folder) bool { return f.visible(call.Rights) })
		return result, err
	})
}
