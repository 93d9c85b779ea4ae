package mail

import (
	"context"

	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// settingsScript takes whether to read the rules.
var settingsScript = reading[bool, struct {
	result.MailSettings
	Withheld []string `json:"withheld"`
}]("settings")

var errNeedsAll = fault.New(fault.NotAllowed, "Signatures and rules belong to no account, so they need access to all of Mail.")

func (s *service) settings(ctx context.Context, call worker.Call, withRules bool) (result.MailSettings, error) {
	if !call.Rights.SeesAll(app) {
		return result.MailSettings{}, errNeedsAll
	}
	given, err := ask(ctx, s, settingsScript, withRules)
	for _, kind := range given.Withheld {
		given.Incomplete = append(given.Incomplete, tool.Gap{What: "some " + kind, Why: "Mail does not give them. Look in Mail > Settings."})
	}
	return given.MailSettings, err
}

func (s *service) settingsTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_settings", Title: "List signatures and rules", Example: `{}`,
		Description: "Mail's signatures and rules.",
	}, locked(s, func(ctx context.Context, call worker.Call, _ struct{}) (result.MailSettings, error) {
		return s.settings(ctx, call, true)
	}))
}
