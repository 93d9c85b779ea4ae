package notes

import (
	"context"

	"kairos/shared/api/result"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

func (s *service) foldersTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_folders", Title: "List note folders", Example: `{}`,
		Description: "The folders of Notes, with their paths and how many notes lie directly in each.",
	}, func(ctx context.Context, call worker.Call, _ nothing) (result.Folders, error) {
		response := result.Folders{Folders: []result.Folder{}}
		read, err := listingScript.Run(ctx, s.app, listingRequest{Members: true})
		if err != nil {
			return response, err
		}
		t, err := s.treeOf(*read.Tree)
		counts := map[string]int{}
		for _, folder := range t.placesOf(read.Members) {
			counts[folder]++
		}
		for _, f := range t.visible(call.Rights) {
			response.Folders = append(response.Folders, result.Folder{
				ID: f.ID, Name: f.Name, Path: f.Path, Account: f.Account, NoteCount: counts[f.ID], Shared: f.Shared,
				IsDefault: f.Default && f.AccountID == t.defaultAccount, IsTrash: f.Trash, Origin: tool.Others(f.Shared, "name", "path"),
			})
		}
		response.Incomplete = unreadable{folders: read.UnreadFolders}.gaps(*read.Tree, t, call.Rights, func(f folder) bool { return f.visible(call.Rights) })
		return response, err
	})
}
