package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"kairos/shared/simtest"
)

func TestEveryCommandIsParsedAsKongWouldParseIt(t *testing.T) {
	var walk func(node *kong.Node, words []string)
	walk = func(node *kong.Node, words []string) {
		for _, child := range node.Children {
			walk(child, append(slices.Clone(words), child.Name))
		}
		for _, value := range node.Values() {
			if len(value.Tag.Xor)+len(value.Tag.And) > 0 {
				t.Errorf("%s has a tag that validate does not know", value.Name)
			}
		}
		for _, rest := range []string{"", "zsh", "a b", "a b c d", "--json", "--url a", "--wrong"} {
			args := slices.Concat(words, strings.Fields(rest))
			got, err := parse(args)
			want, wantErr := newParser().Parse(args)
			if (err == nil) != (wantErr == nil) || (err == nil && !reflect.DeepEqual(got, want.Selected().Target.Addr().Interface())) {
				t.Errorf("%q gives %+v, %v; kong's error is %v", args, got, err, wantErr)
			}
		}
	}
	walk(newParser().Model.Node, nil)
}

func TestTheShortcutForMCPAgreesWithTheParser(t *testing.T) {
	for line, wantsShortcut := range map[string]bool{
		"mcp":                          true,
		"mcp --connection work":        true,
		"mcp --connection=work":        false,
		"mcp --connection --help":      false,
		"mcp --connection":             false,
		"mcp --connection work --help": false,
		"mcp --wrong work":             false,
		"version":                      false,
	} {
		t.Run(line, func(t *testing.T) {
			args := strings.Fields(line)
			got, isUsual := usualMCP(args)
			if isUsual != wantsShortcut {
				t.Fatalf("the shortcut is taken: %v, want %v", isUsual, wantsShortcut)
			}
			if !isUsual {
				return
			}
			want, err := parse(args)
			if err != nil || !reflect.DeepEqual(want, &got) {
				t.Errorf("the shortcut gives %+v; the parser gives %+v, %v", got, want, err)
			}
		})
	}
}

func TestTheLinkerDropsUnusedMethods(t *testing.T) {
	program, err := os.ReadFile(filepath.Join(simtest.Plain.Build(t), "kairos"))
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(program, []byte("kong.(*Context).Apply")) || bytes.Contains(program, []byte("kong.(*Kong).Parse")) {
		t.Error("something looks methods up by name; `go build -ldflags=-dumpdep` marks it with <ReflectMethod>")
	}
}
