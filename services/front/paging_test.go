package front

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

func TestPartsFitAndAddUpToTheWhole(t *testing.T) {
	type item struct {
		N    int    `json:"n"`
		Text string `json:"text"`
	}
	type result struct {
		Items  []item `json:"items"`
		Paging paging `json:"paging,omitzero"`
	}
	texts := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.SampledFrom([]string{"a", "\"\\\n", "😀é", "\u2028<"}).Draw(t, "unit"), rapid.IntRange(0, 4000).Draw(t, "times"))
	})
	for seed := range 25 {
		whole := result{Items: []item{}}
		for i, text := range rapid.SliceOfN(texts, 0, 12).Example(seed) {
			whole.Items = append(whole.Items, item{i, text})
		}
		got := make([]string, len(whole.Items))
		for args, more := (tool.Arguments{JSON: json.RawMessage(`{}`)}), true; more; {
			raw, err := cut(rawjson.Of(whole), "tool", args, 5000)
			var part result
			if err != nil || json.Unmarshal(raw, &part) != nil || size(raw) > 5000 {
				t.Fatalf("seed %d: a part of %d characters: %v", seed, size(raw), err)
			}
			for _, one := range part.Items {
				got[one.N] += one.Text
			}
			args.Cursor, more = part.Paging.Cursor, part.Paging.HasMore
		}
		for i, one := range whole.Items {
			if got[i] != one.Text {
				t.Errorf("seed %d: item %d has %d bytes of %d", seed, i, len(got[i]), len(one.Text))
			}
		}
	}
}

func FuzzCursor(f *testing.F) {
	args := tool.Arguments{JSON: json.RawMessage(`{}`)}
	bound := rawjson.Hash("tool", args.JSON)[:8]
	for _, seed := range []string{"0.0.@.x", "1.99999.@.x", "-1.0.@.x", "9223372036854775807.9223372036854775807.@.x", "..."} {
		f.Add(seed)
	}
	whole := json.RawMessage(`{"items":[{"text":"short"},{"text":"` + strings.Repeat("long ", 2000) + `"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		args := tool.Arguments{JSON: args.JSON, Cursor: strings.ReplaceAll(text, "@", bound)}
		if part, err := cut(whole, "tool", args, 5000); err == nil && (!json.Valid(part) || size(part) > 5000) {
			t.Errorf("the cursor %q gives %s", args.Cursor, part)
		}
	})
}
