package main

import (
	"fmt"
	"slices"
	"strings"

	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

const writtenByGenerate = "<!-- Written by `make generate`. -->"

var effects = map[tool.Effect]string{
	tool.Reads: "Reads.", tool.Saves: "Saves a file.", tool.Adds: "Adds.", tool.Changes: "Changes.", tool.Removes: "Can remove.",
}

// reference is the manual's page on one agent's tools.
func reference(title string, agent catalog.Agent) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Tools: %s\n\n%s\n\n", title, writtenByGenerate)
	page.WriteString("The [conventions](../tools.md) and the [common result fields](common.md) hold for every tool.\n\n")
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
		page.WriteString("\n" + fieldTable(tool.Fields(def.Result)))
	}
	return page.String()
}

// commonReference is the page on the fields that the front adds to any tool's result.
func commonReference() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Tools: common result fields\n\n%s\n\n", writtenByGenerate)
	page.WriteString("In these tables, `[]` marks a list and `{}` an object with names of its own. A field is text unless it says otherwise, " +
		"and most are left out when they are empty. The [conventions](../tools.md) say what these fields mean.\n")
	for _, common := range commonResults {
		fmt.Fprintf(&page, "\n## %s\n\n%s", common.heading, fieldTable(common.fields()))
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

// fieldTable has a row for each object in a result. Objects with the same fields share a row.
func fieldTable(fields []tool.Field) string {
	var objects []string
	members := map[string][]string{}
	for _, field := range fields {
		object, member := splitPath(field)
		if members[object] == nil {
			objects = append(objects, object)
		}
		members[object] = append(members[object], member)
	}
	var rows []string
	objectsOf := map[string][]string{}
	for _, object := range objects {
		row := strings.Join(members[object], ", ")
		if objectsOf[row] == nil {
			rows = append(rows, row)
		}
		objectsOf[row] = append(objectsOf[row], object)
	}
	var table strings.Builder
	table.WriteString("| In | Result fields |\n|---|---|\n")
	for _, row := range rows {
		fmt.Fprintf(&table, "| %s | %s |\n", strings.Join(objectsOf[row], ", "), row)
	}
	return table.String()
}

// splitPath gives a field's object and its own name, as the table shows them.
func splitPath(field tool.Field) (object, member string) {
	dot := strings.LastIndex(field.Path, ".")
	object = "The result"
	if dot >= 0 {
		object = "`" + field.Path[:dot] + "`"
	}
	member = "`" + field.Path[dot+1:] + "`"
	if field.Kind != "text" {
		member += " (" + field.Kind + ")"
	}
	return object, member
}
