package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// modernMeta is what every request carries under MCP 2026-07-28.
const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

// rawClient speaks to `kairos mcp` line by line, to see what an SDK would hide.
type rawClient struct {
	*testing.T
	in    io.WriteCloser
	lines chan string
}

func startRaw(t *testing.T, mac *simtest.Mac, connection string) rawClient {
	cmd := mac.Command("kairos", "mcp", "--connection", connection)
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = in.Close()
		_ = cmd.Wait()
	})
	client := rawClient{t, in, make(chan string, 100)}
	go func() {
		defer close(client.lines)
		scanner := bufio.NewScanner(out)
		scanner.Buffer(nil, 1<<20)
		for scanner.Scan() {
			client.lines <- scanner.Text()
		}
	}()
	return client
}

func (c rawClient) send(line string) {
	c.Helper()
	_, err := io.WriteString(c.in, line+"\n")
	must(c, err)
}

func (c rawClient) next() simtest.JSON {
	c.Helper()
	select {
	case line := <-c.lines:
		return simtest.Parse(c, line)
	case <-time.After(time.Minute):
		c.Fatal("no message came")
		return simtest.JSON{}
	}
}

func request(id int, method string, params ...string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, method, strings.Join(params, ","))
}

func (c rawClient) ask(method string, params ...string) simtest.JSON {
	c.Helper()
	c.send(request(1, method, params...))
	return c.next()
}

func (c rawClient) shakeHands(revision string) {
	c.Helper()
	c.ask("initialize", `"protocolVersion":"`+revision+`","capabilities":{},"clientInfo":{"name":"raw","version":"1"}`).
		Want("result.protocolVersion", revision, "result.capabilities.tools.listChanged", true)
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

func TestTheProtocolIsSpokenInFull(t *testing.T) {
	mac := startChoir(t)
	connect := func(t *testing.T, name, actions string, flags ...string) rawClient {
		mac.Kairos(append([]string{"connection", "add", name}, flags...)...)
		mac.Kairos("connection", "grant", name, "calendar", "all", actions)
		return startRaw(t, mac, name)
	}
	activity := func(t *testing.T, name string) simtest.JSON {
		return simtest.Parse(t, mac.Kairos("activity", "--json", "--connection", name))
	}
	const create = `"name":"calendar_create","arguments":{"title":"Dentist","start":"2027-03-10 09:00"}`

	t.Run("every result of 2026-07-28 is complete, and the list is private", func(t *testing.T) {
		client := connect(t, "modern", "read")
		client.ask("tools/list", modernMeta).Want("result.resultType", "complete", "result.cacheScope", "private")
		client.ask("tools/call", modernMeta, `"name":"calendar_read"`).Want("result.resultType", "complete")
		client.ask("tools/call", modernMeta, create).Want("result.resultType", "complete", "result.structuredContent.error.code", fault.NotAllowed)
		activity(t, "modern").Want("changes.*.status", "refused")
		client.ask("tools/call", modernMeta, `"name":"calendar_reed"`).Want("error.code", -32602)
	})

	t.Run("2025-03-26 has batches", func(t *testing.T) {
		client := startRaw(t, mac, "claude")
		client.shakeHands("2025-03-26")
		notice := `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":99}}`
		client.send("[" + notice + "]")
		client.send("[" + request(2, "ping") + "," + notice + ",7," + request(3, "tools/call", `"name":"calendar_read","arguments":{"date":"2027-03-09"}`) + "]")
		answers := client.next().Want("#", 3, "0.error.code", -32600)
		answers.Where("id", "2").Want("result", "{}")
		answers.Where("id", "3").Want("result.structuredContent.events.0.title", "Choir")
	})

	t.Run("a grant is announced after a probe and a handshake", func(t *testing.T) {
		client := connect(t, "legacy", "read")
		client.ask("server/discover", modernMeta).Mentions("result.supportedVersions", "2026-07-28")
		client.shakeHands("2025-11-25")
		client.ask("tools/list").Mentions("result.tools.*.name", "calendar_read")
		mac.Kairos("connection", "grant", "legacy", "calendar", "all", "create")
		client.next().Want("method", "notifications/tools/list_changed")
		client.ask("tools/list").Mentions("result.tools.*.name", "calendar_create")
	})

	t.Run("a cancelled call closes its dialog and gets no answer", func(t *testing.T) {
		client := connect(t, "hasty", "all", "--confirm", "dialog")
		mac.Set("dialog", "hold")
		client.send(request(7, "tools/call", modernMeta, create))
		mac.Eventually("the dialog is up", func() bool { return mac.Dump().Text("open_dialogs") == "1" })
		client.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
		mac.Eventually("the dialog is closed", func() bool { return mac.Dump().Text("open_dialogs") == "0" })
		mac.Eventually("the call is logged", func() bool { return activity(t, "hasty").Int("total") == 1 })
		activity(t, "hasty").Mentions("changes.0.reason", "cancelled")
		mac.Set("dialog", "allow")
		client.ask("tools/call", modernMeta, `"name":"calendar_read","arguments":{"date":"2027-03-10"}`).Want("id", 1, "result.structuredContent.count", 0)
		must(t, client.in.Close())
		for line := range client.lines {
			t.Errorf("the cancelled call got %s", line)
		}
	})

	t.Run("a write that was cancelled too late is logged as it ended", func(t *testing.T) {
		client := connect(t, "late", "all")
		mac.Set("sleep", "true")
		defer mac.Set("sleep", "false")
		mac.Set("fault.calendar", "hang-after")
		client.send(request(7, "tools/call", modernMeta, create))
		mac.Eventually("the event is saved", func() bool { return mac.Dump().Int("calendar.events.#") == 2 })
		client.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
		must(t, client.in.Close())
		for line := range client.lines {
			t.Errorf("the cancelled call got %s", line)
		}
		mac.Set("sleep", "false")
		mac.Kairos("restart", "calendar")
		mac.Eventually("it is settled", func() bool { return activity(t, "late").Text("changes.*.status") == "done" })
	})

	t.Run("a change of the settings is announced to a subscriber, and an unknown one is named", func(t *testing.T) {
		client := startRaw(t, mac, "claude")
		client.ask("tools/list", modernMeta).Mentions("result.tools.*.name", "calendar_create")
		client.send(request(2, "subscriptions/listen", modernMeta, `"notifications":{"toolsListChanged":true}`))
		client.next().Want("method", "notifications/subscriptions/acknowledged")

		settings := mac.ReadFile(mac.Home.Settings())
		mac.WriteFile(mac.Home.Settings(), settings+"\nnovelty = true\n")
		client.ask("tools/call", modernMeta, `"name":"calendar_read"`).Mentions("result.structuredContent.error.message", "novelty")

		mac.WriteFile(mac.Home.Settings(), "version = 1\napps = ['calendar']\n")
		client.next().Want("method", "notifications/tools/list_changed")
		if now := client.ask("tools/list", modernMeta).Text("result.tools.*.name"); strings.Contains(now, "calendar_create") {
			t.Errorf("writing is off, and the tools are %s", now)
		}
	})
}
