// Command generate writes the catalogue and the tool reference from the services'
// declarations. Run it from the top of the project, as `make generate` does.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/agents"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

func main() {
	files, err := generated()
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func generated() (map[string]string, error) {
	files := map[string]string{}
	for _, agent := range agents.Catalog() {
		data, err := json.MarshalIndent(agent, "", " ")
		if err != nil {
			return nil, err
		}
		files["shared/tool/catalog/tools/"+agent.Name+".json"] = string(data) + "\n"
		page := strings.Replace(agent.Name, "front", tool.Own, 1)
		files["docs/tools/"+page+".md"] = reference(page, agent)
	}
	return files, nil
}

var effects = map[tool.Effect]string{
	tool.Reads: "Reads.", tool.Saves: "Saves a file.", tool.Adds: "Adds.", tool.Changes: "Changes.", tool.Removes: "Can remove.",
}

func reference(title string, agent catalog.Agent) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Tools: %s\n\n<!-- Written by `make generate`. -->\n\nThe [conventions](../tools.md) hold for every tool.\n\n", title)
	for _, limit := range agent.Limits {
		fmt.Fprintf(&page, "- %s\n", limit)
	}
	for _, def := range agent.Tools {
		if def.SelfTest {
			continue
		}
		fmt.Fprintf(&page, "\n## `%s`\n\n*%s* %s\n\n```sh\nkairos call %s '%s'\n```\n", def.Name, effects[def.Effect], def.Description, def.Name, def.Example)
		page.WriteString("\n| Argument | Type | Meaning |\n|---|---|---|\n")
		for _, p := range def.Params {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", p.Name, p.Type, meaning(p))
		}
	}
	return page.String()
}

func meaning(p tool.Param) string {
	parts := []string{"", strings.ReplaceAll(strings.TrimSuffix(p.Help, "."), "|", `\|`)}
	if p.Required {
		parts[0] = "Required"
	}
	if p.Enum != nil {
		parts = append(parts, "Values: `"+strings.Join(p.Enum, "`, `")+"`")
	}
	if p.Default != nil {
		parts = append(parts, "Default: `"+string(p.Default)+"`")
	}
	if p.Max != 0 {
		parts = append(parts, fmt.Sprint("At most ", p.Max))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ". ")
}
