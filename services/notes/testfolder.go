package notes

import (
	"context"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type testFolder struct {
	Name string `json:"name"`
	Make bool   `json:"make"`
}

var testFolderScript = osa.Write[testFolder, bool]("test folder", osa.From(&scripts, "testfolder"))

// testFolderTool is the self-test's only way to get its folder, through the journal like any change.
func (s *service) testFolderTool() worker.Tool {
	return worker.Write[result.FolderCreated](tool.Def{
		Name: "notes_create_test_folder", Title: "Create the self-test's folder", Description: "For kairos selftest.", Example: `{}`,
		Effect: tool.Adds, Actions: []access.Action{access.Create}, SelfTest: true,
		MakesTestItem: true,
	}, func(context.Context, worker.Call, struct{}) (change.Intent, error) {
		return s.makingTestFolder().Plan(change.Intent{Outline: change.Outline{
			Action: "create", Summary: "Create the folder " + safetext.Quote(access.TestName), Needs: []access.Need{{Action: access.Create}},
			NoUndo: "Deleting a folder by script could destroy its notes.",
		}}, testFolder{access.TestName, true}), nil
	})
}

func (s *service) makingTestFolder() worker.Operation[testFolder, bool] {
	made := worker.Outcome[bool]{Result: result.FolderCreated{}, After: true}
	return worker.Operation[testFolder, bool]{
		Name: "test-folder",
		Apply: func(ctx context.Context, run worker.Run[testFolder]) (worker.Outcome[bool], error) {
			exists, err := testFolderScript.Run(ctx, s.app, run.Data)
			if err == nil && !exists {
				err = fault.New(fault.NotApplied, "Notes did not keep the folder.")
			}
			return made, err
		},
		Settle: func(ctx context.Context, run worker.Run[testFolder]) (change.Verdict, worker.Outcome[bool], error) {
			exists, err := testFolderScript.Run(ctx, s.app, testFolder{Name: run.Data.Name})
			if exists {
				return change.Landed, made, err
			}
			return change.NotLanded, made, err
		},
	}
}
