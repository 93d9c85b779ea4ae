package mail

import (
	"context"

	"kairos/shared/fault"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type signature struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

type rule struct {
	Name       string `json:"name"`
	Enabled    bool   `json:"enabled"`
	Match      string `json:"match"`
	Conditions []struct {
		Type       string `json:"type"`
		Header     string `json:"header,omitempty"`
		Qualifier  string `json:"qualifier,omitempty"`
		Expression string `json:"expression,omitempty"`
	} `json:"conditions"`
	Actions []string `json:"actions"`
}

type settings struct {
	Signatures []signature `json:"signatures"`
	Rules      []rule      `json:"rules"`
	Incomplete []tool.Gap  `json:"incomplete,omitempty"`
}

// settingsScript takes whether to read the rules.
var settingsScript = reading[bool, struct {
	settings
	Withheld []string `json:"withheld"`
}]("settings")

var errNeedsAll = fault.New(fault.NotAllowed, "Signatures and rules belong to no account, so they need access to all of Mail.")

func (s *service) settings(ctx context.Context, call worker.Call, withRules bool) (settings, error) {
	if !call.Rights.SeesAll(app) {
		return settings{}, errNeedsAll
	}
	told, err := ask(ctx, s, settingsScript, withRules)
	for _, kind := range told.Withheld {
		told.Incomplete = append(told.Incomplete, tool.Gap{What: "some " + kind, Why: "Mail does not give them. Look in Mail > Settings."})
	}
	return told.settings, err
}

func (s *service) settingsTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_settings", Title: "List signatures and rules", Example: `{}`,
		Description: "Mail's signatures and rules.",
	}, locked(s, func(ctx context.Context, call worker.Call, _ struct{}) (settings, error) {
		return s.settings(ctx, call, true)
	}))
}
