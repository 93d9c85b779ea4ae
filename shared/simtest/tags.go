package simtest

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
)

var jsonTag = regexp.MustCompile(`json:"(\w+)(,omit)?`)

// mcpOptional are the optional fields of MCP's own messages that tests ask for.
var mcpOptional = []string{"isError"}

// taggedNames has every name in a JSON tag of the product or the simulator, and whether some
// tag lets it be left out.
var taggedNames = sync.OnceValues(func() (map[string]bool, error) {
	optional := map[string]bool{}
	for _, name := range mcpOptional {
		optional[name] = true
	}
	project := os.DirFS(Root())
	collect := func(path string, _ fs.DirEntry, err error) error {
		isProgram := strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go")
		if err != nil || !isProgram {
			return err
		}
		source, err := fs.ReadFile(project, path)
		for _, tag := range jsonTag.FindAllStringSubmatch(string(source), -1) {
			optional[tag[1]] = optional[tag[1]] || tag[2] != ""
		}
		return err
	}
	for _, folder := range []string{"cmd", "launchd", "services", "shared"} {
		if err := fs.WalkDir(project, folder, collect); err != nil {
			return nil, err
		}
	}
	return optional, nil
})

// checkMissing judges a name that was not found in JSON without a declared shape, such as the
// simulator's dump. An object can only lack a field that is optional. Where there is no object
// to look at, as in an empty list, the name must at least be some field's.
func checkMissing(name string, inObject bool) error {
	names, err := taggedNames()
	if err != nil {
		return err
	}
	optional, known := names[name]
	switch {
	case !known:
		return fmt.Errorf("no JSON tag in the project has the name %q", name)
	case inObject && !optional:
		return fmt.Errorf("the object lacks %q, which is never left out", name)
	}
	return nil
}
