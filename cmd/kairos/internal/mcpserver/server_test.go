package mcpserver

import (
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

func TestTheListIsSmallAndPlain(t *testing.T) {
	rights := access.Rights{Apps: access.Apps}
	for _, app := range access.Apps {
		rights.Grants = append(rights.Grants, access.Rule{App: app, ID: access.All, Actions: access.Actions})
	}
	const envelope = 200
	for limit, write := range map[int][]string{30_000: nil, 56_000: access.WritableApps} {
		rights.Write = write
		list, _ := json.Marshal(Describe(catalog.Offered(rights, false)))
		t.Logf("%d of %d bytes", len(list), limit)
		if len(list)+envelope > limit {
			t.Errorf("tools/list has %d bytes with writing for %v, above %d", len(list), write, limit)
		}
		if found := regexp.MustCompile(`"(\$schema|\$ref|oneOf|anyOf|outputSchema)"|"type":\[`).Find(list); found != nil {
			t.Errorf("tools/list holds %s, which some clients reject", found)
		}
	}
	if len(Instructions) >= 2000 {
		t.Errorf("the instructions have %d characters", len(Instructions))
	}
	for _, def := range catalog.Tools() {
		if _, err := def.Normalise(json.RawMessage(def.Example)); err != nil || def.Title == "" || def.Description == "" {
			t.Errorf("%s needs a title, a description and a valid example: %v", def.Name, err)
		}
		if def.Writes() && def.App != tool.Own && def.Actions == nil {
			t.Errorf("%s names no action, so it is offered to nobody", def.Name)
		}
	}
}

var record = flag.Bool("record", false, "add the present tools to the snapshot, when they are released")

// promised is what a program written against a release can rely on.
type promised struct {
	Tool    string          `json:"tool"`
	Param   string          `json:"argument"`
	Type    tool.Type       `json:"type"`
	Enum    []string        `json:"enum,omitempty"`
	Default json.RawMessage `json:"default,omitempty"`
	Max     int             `json:"max,omitempty"`
	// Required may be dropped, never added.
	Required bool `json:"required,omitempty"`
}

func TestToolsOnlyGain(t *testing.T) {
	const snapshot = "../../../../testdata/released/tools.json"
	var now, released []promised
	for _, def := range catalog.Tools() {
		for _, p := range def.Params {
			if !def.SelfTest {
				now = append(now, promised{def.Name, p.Name, p.Type, p.Enum, p.Default, p.Max, p.Required})
			}
		}
	}
	data, err := os.ReadFile(snapshot)
	if err == nil {
		err = json.Unmarshal(data, &released)
	}
	if err != nil {
		t.Fatal(err)
	}
	same := func(a promised) func(promised) bool {
		return func(b promised) bool { return a.Tool == b.Tool && a.Param == b.Param }
	}
	for _, old := range released {
		at := slices.IndexFunc(now, same(old))
		if at < 0 {
			t.Errorf("%s has lost %s", old.Tool, old.Param)
			continue
		}
		p := now[at]
		lostValue := p.Enum != nil && (old.Enum == nil || slices.ContainsFunc(old.Enum, func(v string) bool { return !slices.Contains(p.Enum, v) }))
		lowerMax := p.Max != 0 && (old.Max == 0 || p.Max < old.Max)
		newlyRequired := p.Required && !old.Required
		if p.Type != old.Type || lostValue || string(p.Default) != string(old.Default) || lowerMax || newlyRequired {
			t.Errorf("%s was %s and is %s", old.Tool, rawjson.Of(old), rawjson.Of(p))
		}
	}
	var additions string
	for _, p := range now {
		if p.Required && !slices.ContainsFunc(released, same(p)) && slices.ContainsFunc(released, func(old promised) bool { return old.Tool == p.Tool }) {
			t.Errorf("%s has the new required argument %s", p.Tool, p.Param)
		}
		if line := string(rawjson.Of(p)); !strings.Contains(string(data), line) {
			additions += line + ",\n"
		}
	}
	if *record && !t.Failed() {
		// They go first, so that no released line changes.
		if err := os.WriteFile(snapshot, []byte(strings.Replace(string(data), "[\n", "[\n"+additions, 1)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestToolsAreFoundByEverydayWords(t *testing.T) {
	hints := map[string]string{}
	for _, listed := range Describe(catalog.Tools()) {
		hints[listed.Name], _ = listed.Meta["anthropic/searchHint"].(string)
		if isLoaded := listed.Meta["anthropic/alwaysLoad"] == true; hints[listed.Name] == "" || isLoaded != (listed.Name == "kairos_day" || listed.Name == "kairos_search") {
			t.Errorf("%s has %v", listed.Name, listed.Meta)
		}
	}
	for word, name := range map[string]string{
		"email": "mail_search", "appointment": "calendar_create", "availability": "calendar_free", "song": "music_control", "phone number": "contacts_search", "todo": "reminders_read",
	} {
		if !strings.Contains(hints[name], word) {
			t.Errorf("%q does not find %s", word, name)
		}
	}
	for name := range toolWords {
		if _, err := catalog.Find(name); err != nil {
			t.Errorf("there are words for %s, which is no tool", name)
		}
	}
}
