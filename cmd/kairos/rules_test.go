package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

func TestImportRules(t *testing.T) {
	t.Parallel()
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports ","}} {{join .Deps ","}}`, "./...")
	list.Dir = simtest.Root()
	out, err := list.Output()
	must(t, err)
	area := func(path string) string { return strings.Join(append(strings.Split(path, "/"), "", "")[:3], "/") }
	for line := range strings.Lines(string(out)) {
		columns := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		importer := columns[0]
		simulator := strings.HasPrefix(importer, "kairos/cmd/kairos-sim")
		tooling := simulator || slices.Contains([]string{"simtest", "demo", "e2e"}, filepath.Base(importer))
		for imported := range strings.SplitSeq(columns[1], ",") {
			var broken string
			ours := strings.HasPrefix(imported, "kairos/")
			switch {
			case ours && simulator != strings.HasPrefix(imported, "kairos/cmd/kairos-sim"):
				broken = "the simulator shares nothing with the product"
			case strings.HasPrefix(imported, "kairos/services/") && !strings.HasPrefix(importer, "kairos/cmd/") && area(imported) != area(importer):
				broken = "only commands import a service"
			case imported == "os/exec" && !tooling && importer != "kairos/shared/macos/program":
				broken = "only shared/macos/program starts programs"
			case imported == "net/http" && !tooling && importer != "kairos/services/remote":
				broken = "only the remote agent speaks HTTP, as a server on a unix socket"
			case imported == "kairos/shared/simtest" && !tooling:
				broken = "the product has no use for it"
			}
			if broken != "" {
				t.Errorf("%s imports %s: %s", importer, imported, broken)
			}
		}
		for _, parser := range []string{"enmime", "excelize", "x/image"} {
			if importer == "kairos/cmd/kairos" && strings.Contains(columns[2], parser) {
				t.Errorf("kairos links %s, which reads strangers' bytes; it belongs in kairos-reader", parser)
			}
		}
		if importer == "kairos/cmd/kairos" && strings.Contains(columns[2], "nats-server") {
			t.Error("kairos links nats-server, whose timer would wake every agent each second")
		}
	}
}

func TestNoScriptCanRunCodeOrReachTheNetwork(t *testing.T) {
	t.Parallel()
	forbidden := regexp.MustCompile(`doShellScript|NSTask|\beval\(|\bFunction\(|\.runScript\([^)]|NSURLSession|ContentsOfURL|openLocation|\$\.system|\bRef\(\)[^ ]|\.send\(|\.redirect\(|\.bounce\(`)
	scripts := 0
	for _, folder := range []string{"services", "shared", "cmd/kairos"} {
		must(t, filepath.WalkDir(filepath.Join(simtest.Root(), folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".js" || strings.Contains(path, "testdata") {
				return err
			}
			source, err := os.ReadFile(path)
			scripts++
			if forbidden.Match(source) {
				t.Errorf("%s holds %s", path, forbidden.Find(source))
			}
			return err
		}))
	}
	if scripts < 5 {
		t.Errorf("found only %d scripts", scripts)
	}
}

// layers orders the groups of shared/, as docs/architecture.md shows them, the lowest first.
var layers = [][]string{
	{"list"},
	{"text", "fault", "turn", "version"},
	{"macos", "dates"},
	{"policy", "storage", "refresh", "simtest"},
	{"tool"},
	{"api"},
	{"worker", "reader"},
	{"eventkit"},
}

// A group may use only lower layers, so the groups can form no circle.
func TestTheGroupsOfSharedUseOnlyLowerLayers(t *testing.T) {
	t.Parallel()
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./shared/...")
	list.Dir = simtest.Root()
	out, err := list.Output()
	must(t, err)
	groupOf := func(path string) string {
		group, _, _ := strings.Cut(strings.TrimPrefix(path, "kairos/shared/"), "/")
		return group
	}
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, groupOf(path)) })
	}
	crossings := 0
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		importer := paths[0]
		if layerOf(importer) < 0 {
			t.Errorf("%s is in no layer; give its group one, here and in docs/architecture.md", importer)
			continue
		}
		for _, imported := range paths[1:] {
			if !strings.HasPrefix(imported, "kairos/") || groupOf(imported) == groupOf(importer) {
				continue
			}
			crossings++
			isLower := layerOf(imported) >= 0 && layerOf(imported) < layerOf(importer)
			if !isLower {
				t.Errorf("%s imports %s, which is not in a lower layer of shared/", importer, imported)
			}
		}
	}
	if crossings == 0 {
		t.Error("found no import between two groups")
	}
}
