package remote_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

type args = simtest.Args

func TestAConnectionWithAToken(t *testing.T) {
	mac := start(t)
	refused := func(t *testing.T, why string, command ...string) {
		t.Helper()
		if out, status := mac.Try(command...); status == 0 || !strings.Contains(out, why) {
			t.Errorf("%v gave %d: %s", command, status, out)
		}
	}
	t.Run("it is off, and not installed, until it is switched on", func(t *testing.T) {
		if strings.Contains(mac.Kairos("status"), "remote") {
			t.Error("the agent is installed")
		}
		refused(t, "is off", "remote", "token", "phone")
		file := mac.Home.Data("cloudflared.yml")
		if out := mac.Kairos("remote", "tunnel"); !strings.Contains(out, "--config '"+file+"' --url") || !strings.Contains(mac.ReadFile(file), `service: "unix:`+mac.Home.RemoteSocket()) {
			t.Errorf("the quick tunnel's command or file is missing: %s", out)
		}
		if out := mac.Kairos("remote", "on", "--url", base); !strings.Contains(out, "--config '"+file+"' run kairos") || !strings.Contains(out, "route dns kairos kairos.test") {
			t.Errorf("the named tunnel's commands are missing from %s", out)
		}
		refused(t, "every right", "remote", "token", "claude")
		refused(t, "every right", "remote", "pair", "Terminal")
		refused(t, "not open", "remote", "allow-writes", "phone")
	})
	phone := mac.Remote("phone")
	office := mac.RemoteToken("office")
	create := args{"title": "Dentist", "start": "2027-03-10 09:00", "calendar": "Home"}

	t.Run("a token acts only as its own connection", func(t *testing.T) {
		phone.For(t).Call("calendar_read", args{"date": "2027-03-09"}).Want("events.*.title", "Choir")
		read := visit(t, mac).call(office, readCall, "Mcp-Session-Id", phone.Session.ID()).want(http.StatusOK)
		if titles := read.text("result.structuredContent.events.*.title"); titles != "Review" {
			t.Errorf("office sees %s", titles)
		}
	})
	t.Run("it is read only until writes are allowed, and activity marks it", func(t *testing.T) {
		phone := phone.For(t)
		if tools := phone.Tools(); slices.Contains(tools, "calendar_create") || slices.Contains(tools, "kairos_undo") {
			t.Errorf("it is offered %v", tools)
		}
		phone.Fail(fault.NotAllowed, "calendar_create", create).Mentions("fix", "allow-writes phone")
		mac.Connect("phone").For(t).Do("calendar_create", create)
		mac.Kairos("remote", "allow-writes", "phone")
		if tools := phone.Tools(); !slices.Contains(tools, "calendar_create") {
			t.Errorf("with writes allowed it is offered %v", tools)
		}
		phone.Do("calendar_create", create)
		simtest.Parse(t, mac.Kairos("activity", "--json")).Want("changes.*.status", "done|done|refused", "changes.*.remote", "true||true")
	})
	t.Run("health says that it is on", func(t *testing.T) {
		phone.For(t).Call("kairos_health", nil).Want("ok", true).Mentions("checks.*.detail", "Remote access is on, at "+base+"/mcp", "kairos.remote answers")
	})
	t.Run("views are offered to a client that announced none", func(t *testing.T) {
		visit(t, mac).call(office, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).want(http.StatusOK, "ui://kairos/day")
		visit(t, mac).call(office, `{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"ui://kairos/day"}}`).want(http.StatusOK, "host.start(")
	})
	t.Run("strangers are refused", func(t *testing.T) { strangersAreRefused(visit(t, mac), office) })
	t.Run("sockets that are held open starve nobody", func(t *testing.T) {
		for range 400 {
			hold(t, mac, "POST /mcp HTTP/1.1\r\nHost: kairos")
		}
		visit(t, mac).call(office, readCall).want(http.StatusOK, "Review")
		mac.Client().For(t).Call("calendar_calendars", nil).Want("calendars.#", 2)
	})
	t.Run("a slow request is cut off", func(t *testing.T) {
		if _, err := io.ReadAll(hold(t, mac, "POST /mcp HTTP/1.1\r\n")); err != nil {
			t.Error(err)
		}
	})
	t.Run("a write that a kill interrupts is made once", func(t *testing.T) {
		keyed := args{"title": "Vet", "start": "2027-03-11 09:00", "calendar": "Home", "key": "vet"}
		body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"calendar_create","arguments":` +
			`{"title":"Vet","start":"2027-03-11 09:00","calendar":"Home","key":"vet"}}}`
		token := mac.RemoteToken("phone")
		// The stopped worker keeps the call in hand until the remote agent is gone.
		mac.Signal("calendar", syscall.SIGSTOP)
		hold(t, mac, head("Authorization: Bearer "+token, len(body))+body)
		visit(t, mac).call(token, `{"jsonrpc":"2.0","id":2,"method":"ping"}`).want(http.StatusOK)
		killed := mac.Signal("remote", syscall.SIGKILL)
		mac.Signal("calendar", syscall.SIGCONT)
		awaitRestart(mac, killed)
		visit(t, mac).call(token, readCall).want(http.StatusOK, "Choir")
		phone = mac.Remote("phone")
		mac.Eventually("the repeated call is answered", func() bool { return phone.Try("calendar_create", keyed).Has("created") })
		phone.For(t).Call("calendar_read", args{"date": "2027-03-11"}).Want("events.*.title", "Vet")
	})
	t.Run("an upgrade keeps it on", func(t *testing.T) {
		mac.Kairos("install", "--yes", "--write", "calendar")
		visit(t, mac).call(office, readCall).want(http.StatusOK, "Review")
	})
	t.Run("a pause, a removal and a revoke hold for the next request", func(t *testing.T) {
		v := visit(t, mac)
		mac.Kairos("connection", "pause", "office")
		v.call(office, readCall).want(http.StatusOK, "not_allowed", "paused")
		mac.Kairos("connection", "remove", "office")
		mac.Kairos("connection", "add", "office")
		v.call(office, readCall).want(http.StatusUnauthorized)
		token := mac.RemoteToken("phone")
		v.call(token, readCall).want(http.StatusOK)
		mac.Kairos("remote", "revoke", "phone")
		v.call(token, readCall).want(http.StatusUnauthorized)
		wantNowhere(t, mac, token, office)
	})
	t.Run("off leaves no agent and no socket", func(t *testing.T) {
		mac.Kairos("remote", "off")
		if _, err := os.Lstat(mac.Home.RemoteSocket()); err == nil || strings.Contains(mac.Kairos("health"), "remote") {
			t.Error("something is left")
		}
	})
}

func TestRemoteAccessForAWhile(t *testing.T) {
	mac := start(t)
	token := mac.RemoteToken("phone")
	for name, pass := range map[string]func(){"awake": func() { mac.Wait("2m") }, "asleep": func() { mac.Set("clock", "+2m"); mac.Wait("1m") }} {
		t.Run(name, func(t *testing.T) {
			simtest.Parse(t, mac.Kairos("remote", "on", "--url", base, "--for", "2h", "--json")).Mentions("until", ":")
			mac.Wait("119m")
			visit(t, mac).call(token, readCall).want(http.StatusOK, "Choir")
			pass()
			mac.Eventually("the agent is gone", func() bool { return mac.PID("remote") == 0 })
			simtest.Parse(t, mac.Kairos("remote", "status", "--json")).Want("on", false)
			simtest.Parse(t, mac.Kairos("health", "--json")).Want("summary", "Kairos is working.")
		})
	}
}

func strangersAreRefused(v visitor, token string) {
	missing := v.send(http.MethodPost, "/mcp", readCall).want(http.StatusUnauthorized)
	if got := missing.header.Get("WWW-Authenticate"); !strings.Contains(got, base+"/.well-known/oauth-protected-resource/mcp") {
		v.Errorf("WWW-Authenticate is %q", got)
	}
	v.call(token+"x", readCall).want(http.StatusUnauthorized)
	v.call(token, readCall, "Host", "other.test").want(http.StatusForbidden)
	v.call(token, readCall, "Host", "other.test", "X-Forwarded-Host", "kairos.test").want(http.StatusForbidden)
	v.call(token, readCall, "Host", "localhost", "X-Forwarded-Host", "kairos.test").want(http.StatusOK)
	v.call(token, readCall, "Origin", "https://other.test").want(http.StatusForbidden)
	v.call(token, readCall, "Origin", "https://claude.ai").want(http.StatusOK)
	v.call(token, readCall, "Origin", "https://chatgpt.com").want(http.StatusOK)
	v.send(http.MethodPost, "/authorize", "", "Origin", "https://claude.ai").want(http.StatusForbidden)
	v.call(token, readCall, "Origin", "null").want(http.StatusForbidden)
	v.call(token, readCall, "Padding", strings.Repeat("x", 30_000)).want(http.StatusRequestHeaderFieldsTooLarge)
	v.send(http.MethodGet, "/", "").want(http.StatusNotFound)
	// Neither answer waits for the body that is announced.
	for header, status := range map[string]string{"Authorization: Bearer " + token: "413", "Authorization: none": "401"} {
		if answer, _ := io.ReadAll(hold(v.T, v.mac, head(header, 5<<20))); !strings.HasPrefix(string(answer), "HTTP/1.1 "+status) {
			v.Errorf("a large request got %q, want %s", answer, status)
		}
	}
}

func head(header string, length int) string {
	return fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: kairos.test\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\n%s\r\nContent-Length: %d\r\n\r\n", header, length)
}

// hold sends text, and leaves the socket open until the test ends.
func hold(t *testing.T, mac *simtest.Mac, text string) net.Conn {
	t.Helper()
	var socket net.Conn
	// A full backlog refuses at once.
	mac.Eventually("the socket accepts", func() bool {
		socket, _ = net.Dial("unix", mac.Home.RemoteSocket())
		return socket != nil
	})
	t.Cleanup(func() { _ = socket.Close() })
	if _, err := io.WriteString(socket, text); err != nil {
		t.Fatal(err)
	}
	return socket
}

func awaitRestart(mac *simtest.Mac, killed int) {
	mac.Eventually("the agent is back", func() bool {
		_, status := mac.Try("status")
		return mac.PID("remote") != killed && status == 0
	})
}

// wantNowhere looks for secrets in the file and in the logs.
func wantNowhere(t *testing.T, mac *simtest.Mac, secrets ...string) {
	t.Helper()
	stored := mac.ReadFile(mac.Home.RemoteAccess()) + mac.Kairos("logs", "-n", "10000")
	for _, secret := range secrets {
		if strings.Contains(stored, secret) {
			t.Errorf("%s is stored", secret)
		}
	}
}
