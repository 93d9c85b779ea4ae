// Package views holds the pages that a client with MCP Apps draws beside a tool's result.
package views

import (
	"embed"
	"strings"
)

// The names that MCP Apps gives to itself and to its pages.
const (
	Extension = "io.modelcontextprotocol/ui"
	MediaType = "text/html;profile=mcp-app"
)

//go:embed parts
var parts embed.FS

// ownParts are the scripts that only one view needs, beside the one with its name.
var ownParts = map[string][]string{"day": {"calendar.js"}, "plan": {"steps.js"}}

// URI is the address of the view that a tool's declaration names.
func URI(name string) string { return "ui://kairos/" + name }

// Page is the view as one document, which loads nothing else.
func Page(name string) string {
	return strings.NewReplacer(
		"/*STYLE*/", read("common.css", name+".css"),
		"/*SCRIPT*/", read("dom.js", "host.js", "results.js")+read(ownParts[name]...)+read(name+".js"),
	).Replace(read("page.html"))
}

func read(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, err := parts.ReadFile("parts/" + name)
		if err != nil {
			panic("views: " + err.Error())
		}
		text.Write(content)
	}
	return text.String()
}
