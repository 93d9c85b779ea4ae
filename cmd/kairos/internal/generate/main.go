// Command generate writes the catalogue, the tool reference and the snapshot of result fields
// from the services' declarations. Run it from the top of the project, as `make generate` does.
package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"

	"kairos/cmd/kairos/internal/agents"
	"kairos/shared/api/wire"
	"kairos/shared/tool"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	recorded, err := os.ReadFile(snapshotFile)
	if err != nil {
		return err
	}
	if err := checkOnlyAdds(string(recorded), snapshot(agents.Catalog())); err != nil {
		return err
	}
	files, err := generated()
	if err != nil {
		return err
	}
	for path, content := range files {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generated gives the content of each file by its path.
func generated() (map[string]string, error) {
	all := agents.Catalog()
	catalogue, err := json.MarshalIndent(all, "", " ")
	files := map[string]string{
		snapshotFile:                     strings.Join(snapshot(all), "\n") + "\n",
		"docs/tools/common.md":           commonReference(),
		"shared/tool/catalog/tools.json": string(catalogue) + "\n",
	}
	for _, agent := range all {
		if page := strings.Replace(agent.Name, wire.Front, tool.Own, 1); len(agent.Tools) > 0 {
			files["docs/tools/"+page+".md"] = reference(page, agent)
		}
	}
	return files, err
}
