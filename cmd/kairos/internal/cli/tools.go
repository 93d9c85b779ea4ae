package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/mcpserver"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

type toolsCmd struct {
	Tool       string `arg:"" optional:"" help:"One tool, to see its arguments and an example."`
	Connection string `default:"terminal" placeholder:"NAME" help:"The connection whose tools to list."`
	asJSON
}

func (c toolsCmd) Run(s session) error {
	offered, err := client.New(s.home, c.Connection).Tools()
	if err != nil {
		return err
	}
	if c.Tool != "" {
		return c.describe(offered)
	}
	c.print(toolList{mcpserver.Describe(offered)}, func() {
		var rows [][]string
		for _, def := range offered {
			rows = append(rows, []string{def.Name, string(def.Effect), def.Title})
		}
		printTable(rows)
		if screen.IsTerminal(os.Stdout) {
			screen.Println("\n`kairos tools NAME` shows a tool's arguments and an example.")
		}
	})
	return nil
}

type toolList struct {
	Tools []*mcp.Tool `json:"tools"`
}

func (c toolsCmd) describe(offered []tool.Def) error {
	def, err := findTool(c.Tool)
	if err != nil {
		return err
	}
	c.print(toolList{mcpserver.Describe([]tool.Def{def})}, func() {
		screen.Printf("%s (%s): %s\n\n%s\n\n", screen.Bold.Of(def.Name), def.Effect, def.Title, def.Description)
		var rows [][]string
		for _, param := range def.Params {
			rows = append(rows, []string{"", param.Name, string(param.Type), describeParam(param)})
		}
		if rows != nil {
			fmt.Println(screen.Bold.Of("Arguments"))
			printTable(rows)
			fmt.Println()
		}
		fmt.Printf("%s\n  kairos call %s '%s'\n", screen.Bold.Of("Example"), def.Name, strings.ReplaceAll(def.Example, "'", `'\''`))
		if !slices.ContainsFunc(offered, func(other tool.Def) bool { return other.Name == def.Name }) {
			screen.Printf("\nThe connection %s may not use it now. `kairos status` shows what is switched on.\n", c.Connection)
		}
	})
	return nil
}

// findTool names the tools that hold what was typed, if none is called so.
func findTool(typed string) (tool.Def, error) {
	name := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(typed)), "-", "_")
	var similar []string
	for _, def := range catalog.Tools() {
		switch {
		case def.SelfTest:
		case def.Name == name:
			return def, nil
		case strings.Contains(def.Name, name):
			similar = append(similar, def.Name)
		}
	}
	unknown := fault.New(fault.InvalidInput, "There is no tool called %s.", safetext.Quote(typed))
	if similar == nil {
		return tool.Def{}, unknown.WithFix("`kairos tools` lists them.")
	}
	return tool.Def{}, unknown.WithFix("Use one of: %s.", strings.Join(similar, ", "))
}

func describeParam(param tool.Param) string {
	var sentences []string
	if param.Required {
		sentences = append(sentences, "Required.")
	}
	if param.Help != "" {
		sentences = append(sentences, strings.TrimSuffix(param.Help, ".")+".")
	}
	if param.Enum != nil {
		sentences = append(sentences, "Values: "+strings.Join(param.Enum, ", ")+".")
	}
	if param.Default != nil {
		sentences = append(sentences, "Default: "+string(param.Default)+".")
	}
	if param.Max != 0 {
		sentences = append(sentences, fmt.Sprintf("At most %d.", param.Max))
	}
	return strings.Join(sentences, " ")
}
