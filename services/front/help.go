package front

import (
	"context"
	"encoding/json"
	"slices"

	"kairos/services/front/caller"
	"kairos/shared/api/result"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/version"
)

func helpTool() caller.Tool {
	return caller.ReadTool(tool.Def{
		Name: "kairos_help", Title: "What Kairos can do", Example: `{}`,
		Description: "What this connection can do in each app, with an example for each tool, and the limits. Use when asked what you can do on this Mac, or after not_allowed.",
	}, help)
}

var confirmHelp = map[config.Confirm]string{
	config.ConfirmOn:     "Editing and deleting first return a preview. Repeat the call with its confirmation once the user agrees.",
	config.ConfirmOff:    "Changes are made at once, without a preview.",
	config.ConfirmDialog: "Every change waits for the user's click in a dialog on the Mac.",
}

func help(_ context.Context, c *caller.Caller, _ struct{}) (result.Help, error) {
	answer := result.Help{
		Version: version.Number, Connection: c.Name, Changes: confirmHelp[c.Confirm], Files: c.Files,
		Dates: "2027-03-09, 2027-03-09 18:00, 2027-03-09T18:00+01:00, 9 March, today, tomorrow 09:00, Friday, now, in 2 hours, 3 days ago; in ranges also last week or March. A bare until includes that day.",
	}
	for _, app := range append(slices.Clone(access.Apps), tool.Own) {
		answer.Apps = append(answer.Apps, helpFor(c, app))
	}
	return answer, nil
}

func helpFor(c *caller.Caller, app string) result.AppHelp {
	help := result.AppHelp{App: app}
	if app != tool.Own && !c.Rights.Any(app, access.Read) {
		help.Note = "Not available to this connection."
		return help
	}
	used := []access.Action{access.Read}
	for _, agent := range catalog.Agents() {
		if agent.App != app {
			continue
		}
		help.Limits = append(help.Limits, agent.Limits...)
		for _, def := range agent.Tools {
			if def.OfferedTo(c.Rights, c.AskForRights) {
				help.Tools = append(help.Tools, result.ToolHelp{Name: def.Name, Does: def.Title, Example: json.RawMessage(def.Example)})
				used = append(used, def.Actions...)
			}
		}
	}
	help.May = list.Keep(access.Actions, func(a access.Action) bool { return slices.Contains(used, a) && c.Rights.Any(app, a) })
	if slices.Contains(access.WritableApps, app) && !slices.Contains(c.Rights.Write, app) {
		help.Note = "Read only. The user can allow changes with `kairos install --write`."
	}
	return help
}
