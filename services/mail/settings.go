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
}

// settingsScript takes whether to read the rules.
var settingsScript = reading[bool, settings]("settings")

var errNeedsAll = fault.New(fault.NotAllowed, "Signatures and rules belong to no account, so they need access to all of Mail.")

func (s *service) settings(ctx context.Context, call worker.Call, withRules bool) (settings, error) {
	if !call.Rights.SeesAll(app) {
		return settings{}, errNeedsAll
	}
	return ask(ctx, s, settingsScript, withRules)
}

func (s *service) settingsTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_settings", Title: "List signatures and rules", Example: `{}`,
		Description: "Mail's signatures and rules.",
	}, locked(s, func(ctx context.Context, call worker.Call, _ struct{}) (settings, error) {
		return s.settings(ctx, call, true)
	}))
}
