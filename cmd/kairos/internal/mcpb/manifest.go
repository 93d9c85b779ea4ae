package mcpb

import (
	"fmt"

	"kairos/shared/policy/access"
	"kairos/shared/tool/catalog"
)

type manifest struct {
	ManifestVersion  string              `json:"manifest_version"`
	Name             string              `json:"name"`
	DisplayName      string              `json:"display_name"`
	Version          string              `json:"version"`
	Description      string              `json:"description"`
	LongDescription  string              `json:"long_description"`
	Author           author              `json:"author"`
	License          string              `json:"license"`
	Server           server              `json:"server"`
	Tools            []listedTool        `json:"tools"`
	ToolsGenerated   bool                `json:"tools_generated"`
	PromptsGenerated bool                `json:"prompts_generated"`
	Compatibility    compatibility       `json:"compatibility"`
	UserConfig       map[string]checkbox `json:"user_config"`
}

type author struct {
	Name string `json:"name"`
}

type server struct {
	Type       string  `json:"type"`
	EntryPoint string  `json:"entry_point"`
	Config     command `json:"mcp_config"`
}

type command struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

type listedTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

type compatibility struct {
	Platforms []string `json:"platforms"`
}

type checkbox struct {
	Type        string `json:"type"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Default     bool   `json:"default"`
}

const longDescription = "Kairos reads by default, shows a change before making it, logs it and can undo it. It never sends or destroys anything.\n\n" +
	"Its first start installs background agents, and macOS asks once for each app. " +
	"Removing this extension leaves them: `~/.local/bin/kairos uninstall` removes them."

func manifestOf(version string) manifest {
	m := manifest{
		ManifestVersion: "0.3", Name: "kairos", DisplayName: "Kairos", Version: version,
		Description:     "Careful access to Calendar, Reminders, Contacts, Notes, Mail and Music.",
		LongDescription: longDescription,
		Author:          author{Name: "The Kairos project"},
		License:         "MIT",
		// The shell needs no executable bit on the script.
		Server:         server{Type: "binary", EntryPoint: launcherPath, Config: command{Command: "/bin/sh", Args: []string{"${__dirname}/" + launcherPath}}},
		ToolsGenerated: true, PromptsGenerated: true,
		Compatibility: compatibility{Platforms: []string{"darwin"}},
		UserConfig:    map[string]checkbox{},
	}
	for _, def := range catalog.Tools() {
		if !def.SelfTest {
			m.Tools = append(m.Tools, listedTool{Name: def.Name, Description: def.Title})
		}
	}
	for _, app := range access.WritableApps {
		m.UserConfig["write_"+app] = checkbox{
			Type: "boolean", Title: "May change " + access.Title(app),
			Description: "Counts when Kairos is first installed. Later, use: kairos install --write",
		}
		m.Server.Config.Args = append(m.Server.Config.Args, "--write", fmt.Sprintf("%s=${user_config.write_%s}", app, app))
	}
	return m
}
