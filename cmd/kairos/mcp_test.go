package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestTheTypeScriptClientPreviewsConfirmsAndUndoes(t *testing.T) {
	node := simtest.Node(t, 20)
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Files: choirWorld})
	for mode, revision := range map[string]string{"1.x": "", "legacy": "2025-11-25", "modern": "2026-07-28"} {
		t.Run(mode, func(t *testing.T) {
			out := run(t, mac.Command(node, filepath.Join(simtest.Root(), ".ci/typescript-client.mjs"), mode, mac.Home.Binary("kairos"), "mcp"))
			simtest.Parse(t, out).Want("tools", len(mac.Client().Tools()), "prompts", 4, "revision", revision)
		})
	}
}

func TestAReadOnlyInstallation(t *testing.T) {
	mac := startChoir(t, "--write", "none")
	badLinesGetAnErrorAndTheNextRequestWorks(t, mac)
	callIsFitForScripts(t, mac)
}

func badLinesGetAnErrorAndTheNextRequestWorks(t *testing.T, mac *simtest.Mac) {
	call := func(id int, arguments string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"calendar_read","arguments":%s}}`, id, arguments)
	}
	cmd := mac.Command("kairos", "mcp")
	cmd.Stdin = strings.NewReader(strings.Join([]string{
		`{"jsonrpc":"2.0","id":0,"method":"server/discover","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`,
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"} `,
		`garbage`, ``, `{}`, `[{"jsonrpc":"2.0","id":9,"method":"ping"}]`,
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"na`,
		call(3, `{"search":"`+strings.Repeat("x", 13<<20)+`"}`),
		call(4, `{"search":"`+strings.Repeat("x", 5<<20)+`"}`),
		call(5, `null`), call(6, `[1]`), call(7, `{"date":"2027-03-09"}`) + "\r",
	}, "\n"))
	out, err := cmd.Output()
	must(t, err)
	answers := simtest.Parse(t, "["+strings.ReplaceAll(strings.TrimSpace(string(out)), "\n", ",")+"]")
	answers.Want("#", 11)
	answers.Where("id", "0").Mentions("result", "2026-07-28")
	answers.Where("id", "1").Want("result.protocolVersion", "2025-06-18")
	answers.Where("id", "2").Want("error.code", -32700)
	answers.Where("id", "3").Mentions("error.message", "4 MB")
	answers.Where("id", "4").Mentions("result.structuredContent.error.message", "4 MB")
	answers.Where("id", "5").Want("result.isError", "")
	answers.Where("id", "6").Want("result.structuredContent.error.code", fault.InvalidInput)
	answers.Where("id", "7").Want("result.structuredContent.events.0.title", "Choir")
}

func TestPromptsNameTheirTools(t *testing.T) {
	t.Parallel()
	// Without an installation too: the client must still start, and offer health.
	claude := simtest.Boot(t, simtest.Setup{}).Client()
	for name, tool := range map[string]string{"morning_briefing": "kairos_day", "meeting_preparation": "kairos_context", "inbox_triage": "kairos_apply", "weekly_review": "kairos_day"} {
		prompt, err := claude.Session.GetPrompt(context.Background(), &mcp.GetPromptParams{Name: name})
		must(t, err)
		wantText(t, prompt.Messages[0].Content.(*mcp.TextContent).Text, tool)
	}
	wantText(t, strings.Join(claude.Tools(), ","), "kairos_health")
	claude.Call("kairos_health", nil).Want("ok", false).Mentions("summary", "not installed")
}

func callIsFitForScripts(t *testing.T, mac *simtest.Mac) {
	for _, c := range []struct {
		args   []string
		status int
		path   string
		want   string
	}{
		{[]string{"calendar_read", "-"}, 0, "events.0.title", "Choir"},
		{[]string{"calendar_read", "{date: today}"}, 2, "error.code", "invalid_input"},
		{[]string{"calendar_reed"}, 2, "error.code", "invalid_input"},
		{[]string{"calendar_read", `{"calendar":"Nope"}`}, 3, "error.code", "not_found"},
		{[]string{"calendar_create", `{"title":"x","start":"today"}`}, 5, "error.code", "not_allowed"},
		{[]string{"calendar_read", "--connection", "nobody"}, 5, "error.code", "not_allowed"},
	} {
		var stderr strings.Builder
		cmd := mac.Command("kairos", append([]string{"call"}, c.args...)...)
		cmd.Stdin = strings.NewReader("\ufeff{\"date\": \"2027-03-09\"}\r\n")
		cmd.Stderr = &stderr
		out, _ := cmd.Output()
		simtest.ParseResult(t, c.args[0], string(out)).Want(c.path, c.want)
		if status := cmd.ProcessState.ExitCode(); status != c.status || (status == 0) != (stderr.Len() == 0) {
			t.Errorf("%v: status %d, stderr %q", c.args, status, stderr.String())
		}
	}
}

func TestCommandsForPeople(t *testing.T) {
	mac := startChoir(t)
	claude := mac.Client()
	claude.Call("calendar_create", args{"title": "Bell\x1b[31m\a\nringing", "start": "2027-03-09 09:00"})
	claude.Fail(fault.InvalidInput, "calendar_create", args{"title": "Secret plan", "start": "next blue moon"})

	activity := mac.Kairos("activity", "--connection", "claude", "--app", "calendar")
	wantText(t, activity, "done", "ringing", "invalid ", "calendar_create", "invalid_input")
	if strings.ContainsAny(activity, "\x1b\a") || strings.Contains(activity, "Secret") || strings.Contains(activity, "moon") {
		t.Errorf("activity shows terminal codes or a refusal's content:\n%q", activity)
	}
	wantText(t, mac.Kairos("activity", "--connection", "terminal"), "No changes")

	follow := mac.Command("kairos", "activity", "--follow", "--json")
	log, err := os.Create(filepath.Join(mac.Dir, "follow"))
	must(t, err)
	follow.Stdout = log
	must(t, follow.Start())
	defer func() {
		_ = follow.Process.Kill()
		_ = follow.Wait()
		_ = log.Close()
	}()
	wantText(t, mac.Kairos("undo"), "Undone")
	mac.Eventually("the undo is followed", func() bool { return strings.Contains(mac.ReadFile(log.Name()), `"action":"undo"`) })
	claude.Call("calendar_read", choirDay).Want("events.*.title", "Choir")

	if out, status := mac.Try("activity", "--connection", "cluade"); status != fault.NotFound.ExitStatus() {
		t.Errorf("a misspelled connection gives %d: %s", status, out)
	}

	simtest.Parse(t, mac.Kairos("status", "--json")).Want("agents.*.answers", "true|true|true|true")
	wantText(t, mac.Kairos("tools"), "calendar_read")
	logs := mac.Kairos("logs", "-n", "1000")
	wantText(t, logs, "started")
	if strings.Contains(logs, "ringing") || strings.Contains(logs, "moon") {
		t.Errorf("the logs hold content:\n%s", logs)
	}
	before := mac.PID("calendar")
	mac.Kairos("restart", "calendar")
	if mac.PID("calendar") == before {
		t.Error("restart left the old process")
	}
	completed, err := mac.Command("/bin/bash", "-c", `PATH="$0:$PATH"; eval "$(kairos completion bash)"
		try() { COMP_WORDS=(kairos "$@"); COMP_CWORD=$#; _kairos; echo "${COMPREPLY[*]}"; }
		try conn; try call calendar_re; try connection grant cl; try install --confirm d; try activity --fo`, mac.Bin).CombinedOutput()
	if want := "connect connection\ncalendar_read\nclaude\ndialog\n--follow\n"; string(completed) != want || err != nil {
		t.Errorf("completion gave %q (%v), want %q", completed, err, want)
	}
}
