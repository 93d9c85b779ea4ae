package shape

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

func TestPartsFitAndAddUpToTheWhole(t *testing.T) {
	type item struct {
		N    int    `json:"n"`
		Text string `json:"text"`
	}
	type listing struct {
		Items  []item        `json:"items"`
		Paging result.Paging `json:"paging,omitzero"`
	}
	texts := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.SampledFrom([]string{"a", "\"\\\n", "😀é", "\u2028<"}).Draw(t, "unit"), rapid.IntRange(0, 4000).Draw(t, "times"))
	})
	for seed := range 25 {
		whole := listing{Items: []item{}}
		for i, text := range rapid.SliceOfN(texts, 0, 12).Example(seed) {
			whole.Items = append(whole.Items, item{i, text})
		}
		got := make([]string, len(whole.Items))
		for args, more := (tool.Arguments{JSON: json.RawMessage(`{}`)}), true; more; {
			raw, err := pageOf(rawjson.Of(whole), args, 5000)
			var part listing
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

func TestAListInsideAListIsCutByItems(t *testing.T) {
	type account struct {
		Name      string   `json:"name"`
		Mailboxes []string `json:"mailboxes"`
	}
	type listing struct {
		Accounts []account     `json:"accounts"`
		Paging   result.Paging `json:"paging,omitzero"`
	}
	for name, counts := range map[string][]int{"alone": {250}, "between small ones": {3, 250, 2}, "twice": {250, 400}} {
		t.Run(name, func(t *testing.T) {
			var whole listing
			var want, got []string
			for i, count := range counts {
				one := account{Name: fmt.Sprint("Account ", i)}
				for n := range count {
					mailbox := fmt.Sprint(strings.Repeat("Projects/", 10), n)
					one.Mailboxes = append(one.Mailboxes, mailbox)
					want = append(want, one.Name+mailbox)
				}
				whole.Accounts = append(whole.Accounts, one)
			}
			args := tool.Arguments{JSON: json.RawMessage(`{}`)}
			for {
				raw, err := pageOf(rawjson.Of(whole), args, 5000)
				var part listing
				if err != nil || json.Unmarshal(raw, &part) != nil || size(raw) > 5000 {
					t.Fatalf("a part of %d characters: %v", size(raw), err)
				}
				for _, one := range part.Accounts {
					for _, mailbox := range one.Mailboxes {
						got = append(got, one.Name+mailbox)
					}
				}
				if !part.Paging.HasMore {
					break
				}
				args.Cursor = part.Paging.Cursor
			}
			if !slices.Equal(got, want) {
				t.Errorf("the parts hold %d mailboxes of %d, or not in order", len(got), len(want))
			}
		})
	}
}

func FuzzCursor(f *testing.F) {
	args := tool.Arguments{JSON: json.RawMessage(`{}`)}
	bound := rawjson.Hash("tool", args.JSON)[:8]
	for _, seed := range []string{"0.0.@.x", "1.99999.@.x", "-1.0.@.x", "9223372036854775807.9223372036854775807.@.x", "1_3.7.@.x", "..."} {
		f.Add(seed)
	}
	whole := json.RawMessage(`{"items":[{"text":"short"},{"text":"` + strings.Repeat("long ", 2000) + `"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		args := tool.Arguments{JSON: args.JSON, Cursor: strings.ReplaceAll(text, "@", bound)}
		if part, err := pageOf(whole, args, 5000); err == nil && (!json.Valid(part) || size(part) > 5000) {
			t.Errorf("the cursor %q gives %s", args.Cursor, part)
		}
	})
}

func TestNoShorteningLosesAStepOrAFailure(t *testing.T) {
	filed := result.MailFiled{Messages: make([]result.Message, 20), Tally: result.Tally{Succeeded: 20}}
	filed.Fail(slices.Repeat([]result.MessageFailure{{ID: "m1", Reason: "It stayed."}}, 30)...)
	var whole result.Applied
	for range 50 {
		whole.Steps = append(whole.Steps, result.StepOutcome{Tool: "mail_move", Status: "done", Result: rawjson.Of(filed)})
	}
	for _, limit := range []int{60_000, 5000} {
		short := string(Shorten(rawjson.Of(whole), limit))
		if strings.Count(short, `"id":"m1"`) != 50*30 || strings.Count(short, "It stayed.") != 50 || strings.Count(short, `"succeeded":20,"failed_count":30`) != 50 {
			t.Errorf("within %d: %.500s", limit, short)
		}
	}
}

func pageOf(whole json.RawMessage, args tool.Arguments, limit int) (json.RawMessage, error) {
	answer, err := NewAnswer(whole, tool.Def{Name: "tool"}, args, limit)
	if err != nil {
		return nil, err
	}
	return answer.Part(args.Cursor, false)
}
