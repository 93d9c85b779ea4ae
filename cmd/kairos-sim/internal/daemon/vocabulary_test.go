package daemon

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

type term struct {
	Name     string `xml:"name,attr"`
	Type     string `xml:"type,attr"`
	Access   string `xml:"access,attr"`
	Plural   string `xml:"plural,attr"`
	Inherits string `xml:"inherits,attr"`
	Extends  string `xml:"extends,attr"`

	Properties []term `xml:"property"`
	Contents   []term `xml:"contents"`
	Elements   []term `xml:"element"`
	Parameters []term `xml:"parameter"`
}

type dictionary struct {
	Classes    []term `xml:"suite>class"`
	Extensions []term `xml:"suite>class-extension"`
	Commands   []term `xml:"suite>command"`
}

func squeezed(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }

// vocabulary holds class.term, class.term= for what can be set, command.name and command.name.parameter.
func vocabulary(t *testing.T, files ...string) map[string]bool {
	var all dictionary
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err == nil {
			err = xml.Unmarshal(data, &all)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	known, plurals := map[string]bool{}, map[string]string{}
	for _, class := range all.Classes {
		if plurals[class.Name] = class.Name + "s"; class.Plural != "" {
			plurals[class.Name] = class.Plural
		}
	}
	var add func(to, from string)
	add = func(to, from string) {
		for _, class := range append(all.Classes, all.Extensions...) {
			if class.Name != from && class.Extends != from {
				continue
			}
			for _, p := range append(class.Properties, class.Contents...) {
				known[squeezed(to+"."+p.Name)] = true
				known[squeezed(to+"."+p.Name+"=")] = known[squeezed(to+"."+p.Name+"=")] || p.Access != "r"
			}
			for _, element := range class.Elements {
				known[squeezed(to+"."+plurals[element.Type])] = true
			}
			if class.Inherits != "" && class.Inherits != from {
				add(to, class.Inherits)
			}
		}
	}
	for _, class := range all.Classes {
		add(class.Name, class.Name)
	}
	for _, command := range all.Commands {
		known[squeezed("command."+command.Name)] = true
		for _, parameter := range command.Parameters {
			known[squeezed("command."+command.Name+"."+parameter.Name)] = true
		}
	}
	return known
}

func TestVocabularyIsApples(t *testing.T) {
	dictionaries := func(app string) []string {
		if runtime.GOOS == "darwin" {
			own, _ := filepath.Glob("/System/Applications/" + app + ".app/Contents/Resources/*.sdef")
			return append(own, "/System/Library/ScriptingDefinitions/CocoaStandard.sdef")
		}
		folder := os.Getenv("KAIROS_REFERENCE")
		if folder == "" {
			t.Skip("KAIROS_REFERENCE does not name the folder with Apple's dictionaries")
		}
		return []string{filepath.Join(folder, "apple", app+".sdef"), filepath.Join(folder, "apple/CocoaStandard.sdef")}
	}
	machine, err := Assemble(Options{Dir: t.TempDir(), Zone: "UTC", Version: 27})
	if err != nil {
		t.Fatal(err)
	}
	for _, app := range machine.Host.Applications {
		known := vocabulary(t, dictionaries(app.Name)...)
		exceptions, _ := os.ReadFile(filepath.Join("..", app.Key, "testdata/exceptions.txt"))
		for line := range strings.Lines(string(exceptions)) {
			if name, source, _ := strings.Cut(line, "#"); strings.TrimSpace(source) != "" {
				known[squeezed(name)], known[squeezed(name)+"="] = true, true
			}
		}
		var used []string
		for _, class := range app.Classes {
			for name, property := range class.Properties {
				if used = append(used, class.Name+"."+name); property.Set != nil {
					used = append(used, class.Name+"."+name+"=")
				}
			}
			for name := range class.Elements {
				used = append(used, class.Name+"."+name)
			}
		}
		for name, command := range app.Commands {
			used = append(used, "command."+name)
			for _, parameter := range command.Parameters {
				used = append(used, "command."+name+"."+parameter)
			}
		}
		for _, name := range used {
			if !known[squeezed(name)] {
				t.Errorf("%s: %s is neither in Apple's dictionary nor a sourced exception", app.Name, name)
			}
		}
	}
}
