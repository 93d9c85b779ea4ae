package tool

import (
	"encoding/json"
	"strings"
	"testing"
)

type sampleArgs struct {
	Title string   `json:"title" is:"required"`
	Notes *string  `json:"notes" is:"text"`
	Due   string   `json:"due" is:"nullclears"`
	Done  bool     `json:"done"`
	Limit int      `json:"limit" default:"20" max:"100"`
	Days  int      `json:"days" max:"9"`
	IDs   []string `json:"ids" max:"2"`
	Clear []string `json:"clear" enum:"due,notes"`
}

var sample = For[sampleArgs, struct{}](Def{Name: "sample", Effect: Adds})

func TestNormalise(t *testing.T) {
	for given, want := range map[string]string{
		`{"limit":"5.0","done":"TRUE","title":" x "}`:          `{"title":"x","done":true,"limit":5}`,
		`{"title":7,"limit":1e9,"ids":12,"notes":""}`:          `{"title":"7","notes":"","limit":100,"ids":["12"]}`,
		`{"title":"x","ids":"[\"a\",\"b\"]","limit":null}`:     `{"title":"x","limit":20,"ids":["a","b"]}`,
		`"{\"title\":\"x\",\"clear\":\"Notes\",\"due\":null}"`: `{"title":"x","limit":20,"clear":["notes","due"]}`,
		`{"title":"x","ids":"Doe, J <j@x.org>","key":"k"}`:     `{"title":"x","limit":20,"ids":["Doe, J <j@x.org>"]}`,
		`{"title":" "}`: "needs the argument title", `{"title":"x","title":"y"}`: "twice", `{"titel":"x"}`: "no argument",
		`{"title":"x","notes":"null"}`: `the text "null"`, `{"title":"x","days":10}`: "from 0 to 9", `{"title":"x","days":1.5}`: "whole number",
		`{"title":"x","clear":["title"]}`: "one of due, notes", `{"title":"x","ids":[1,2,3]}`: "at most 2", `{"title":"a\u0000"}`: "NUL",
		`{"title":{}}`: "must be text", `{"title":"x","done":"maybe"}`: "true or false", `{"title":"x"} {}`: "not a JSON object",
	} {
		args, err := sample.Normalise(json.RawMessage(given))
		if err == nil && string(args.JSON) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %s, %v; want %s", given, args.JSON, err, want)
		}
	}
}

type searchArgs struct {
	Query      string   `json:"query" is:"search"`
	Since      string   `json:"since"`
	Until      string   `json:"until"`
	Mailbox    string   `json:"mailbox"`
	UnreadOnly bool     `json:"unread_only"`
	Apps       []string `json:"apps" enum:"$apps"`
}

func TestOtherWordsForTheSameArgument(t *testing.T) {
	def := For[searchArgs, struct{}](Def{Name: "sample", Effect: Reads})
	for given, want := range map[string]string{
		`{"start":"Monday","before":"Friday"}`:                    `{"since":"Monday","until":"before Friday"}`,
		`{"period":"March","unread":true}`:                        `{"since":"March","until":"March","unread_only":true}`,
		`{"apps":["email","reminder"]}`:                           `{"apps":["mail","reminders"]}`,
		`{"query":"rent After:2026/12/01 before:\"1 March\""}`:    `{"query":"rent","since":"2026/12/01","until":"before 1 March"}`,
		`{"search":"in:\"Sent Messages\" newer_than:2m from:bo"}`: `{"query":"from:bo","since":"2mo ago","mailbox":"Sent Messages"}`,
		`{"query":"older_than:1y"}`:                               `{"until":"before 1y ago"}`,
		`{"query":"\"check in:Oslo\"  -in:sent"}`:                 `{"query":"\"check in:Oslo\"  -in:sent"}`,
		`{"query":"subject:\"the after:party\""}`:                 `{"query":"subject:\"the after:party\""}`,
		`{"query":"in:sent OR in:inbox after: lunch"}`:            `{"query":"in:sent OR in:inbox after: lunch"}`,
		`{"query":"in:sent","mailbox":"inbox"}`:                   `{"query":"in:sent","mailbox":"inbox"}`,
		`{"unread":false}`:                                        "no argument “unread”",
		`{"date":"today","since":"Monday"}`:                       "twice",
	} {
		t.Run(given, func(t *testing.T) {
			args, err := def.Normalise(json.RawMessage(given))
			if err == nil && string(args.JSON) != want || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("it gives %s, %v; want %s", args.JSON, err, want)
			}
		})
	}
}

func FuzzNormalise(f *testing.F) {
	f.Add(`{"title":"x","limit":"5","ids":"[1]","clear":"due,notes","due":null,"done":0}`)
	f.Fuzz(func(t *testing.T, given string) {
		args, err := sample.Normalise(json.RawMessage(given))
		if err != nil {
			return
		}
		if err := json.Unmarshal(args.JSON, new(sampleArgs)); err != nil {
			t.Errorf("%q gives %s, which the tool cannot read: %v", given, args.JSON, err)
		}
	})
}
