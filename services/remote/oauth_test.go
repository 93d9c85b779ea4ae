package remote_test

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
)

func TestSigningIn(t *testing.T) {
	mac := start(t)
	mac.Kairos("remote", "on", "--url", base)
	clientID := visit(t, mac).register()
	run := func(name string, test func(visitor)) { t.Run(name, func(t *testing.T) { test(visit(t, mac)) }) }
	dialogs := func() int { return len(mac.Dump().Items("dialogs")) }

	run("a redirect must be safe to send a code to", func(v visitor) {
		for _, address := range []string{"http://client.example/back", "javascript:alert(1)", "https://client.example/#x", "https://me@client.example/", "https://сlient.example/"} {
			v.send(http.MethodPost, "/register", `{"redirect_uris":["`+address+`"]}`).want(http.StatusBadRequest, "invalid_redirect_uri")
		}
		v.send(http.MethodPost, "/register", strings.Repeat(" ", 20_000)).want(http.StatusRequestEntityTooLarge)
	})
	run("one address that is not served refuses no registration, and a loopback's port is free", func(v visitor) {
		const cursor = "cursor://anysphere.cursor-mcp/oauth/callback"
		made := v.send(http.MethodPost, "/register", `{"redirect_uris":["other://back","`+cursor+`","http://127.0.0.1/","http://localhost:8787/callback"]}`).want(http.StatusCreated)
		if kept := made.text("redirect_uris"); strings.Contains(kept, "other:") {
			v.Errorf("it registered %s", kept)
		}
		for address, status := range map[string]int{
			cursor: 200, "http://127.0.0.1:50123/": 200, "http://localhost:9/callback": 200, "http://localhost/callback": 200,
			"other://back": 400, "http://localhost:8787/other": 400, "http://127.0.0.1:1@client.example/": 400, "http://localhost:8787.client.example/callback": 400,
		} {
			v.send(http.MethodGet, page(made.text("client_id"), "redirect_uri", address), "").want(status)
		}
		v.send(http.MethodGet, page(clientID, "redirect_uri", "https://client.example:8443/back?from=kairos"), "").want(http.StatusBadRequest)
	})
	run("the page has no script, cannot be framed, and redirects no bad request", func(v visitor) {
		shown := v.send(http.MethodGet, page(clientID), "").want(http.StatusOK, "client.example")
		if policy := shown.header.Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(shown.body, "<script") {
			v.Errorf("the policy is %s, and the page %s", policy, shown.body)
		}
		for name, value := range map[string]string{
			"client_id": "x" + clientID, "redirect_uri": callback + "x", "response_type": "token",
			"code_challenge_method": "plain", "code_challenge": "", "resource": "https://other.test/mcp",
		} {
			v.send(http.MethodGet, page(clientID, name, value), "").want(http.StatusBadRequest)
		}
	})
	run("five misses or five minutes end a pairing, and raise no dialog", func(v visitor) {
		code := v.pairingCode()
		for range 5 {
			v.typeCode(clientID, "AAAA-AAAA").want(http.StatusOK, "code is wrong")
		}
		v.typeCode(clientID, code).want(http.StatusOK, "code is wrong")
		code = v.pairingCode()
		mac.Set("clock", "+5m")
		v.typeCode(clientID, code).want(http.StatusOK, "code is wrong")
		if dialogs() != 0 {
			v.Error("a dialog was shown")
		}
	})
	run("only a click authorises, and only an answer uses the code up", func(v visitor) {
		code := v.pairingCode()
		mac.Set("dialog", "ignore")
		v.typeCode(clientID, code).want(http.StatusOK, "Nobody answered")
		mac.Set("dialog", "deny")
		v.typeCode(clientID, code).want(http.StatusOK, "denied on the Mac", "error=access_denied")
		v.typeCode(clientID, code).want(http.StatusOK, "code is wrong")
		mac.Set("dialog", "allow")
		if back := v.typeCode(clientID, v.pairingCode()).returned(); back.Get("state") != "a b&c" || back.Get("iss") != base {
			v.Errorf("the client gets %v", back)
		}
		shown := mac.Dump().Mentions("dialogs.0", "“phone”", "\nAccess goes to: client.example\n", "It can read: Calendar. It can change nothing.").Text("dialogs.0")
		if strings.Count(shown, "\nAccess goes to") != 1 {
			v.Errorf("the client's name made a line of its own: %s", shown)
		}
	})
	run("Cursor is sent back to its own scheme", func(v visitor) {
		const cursor = "cursor://anysphere.cursor-mcp/oauth/callback"
		id := v.send(http.MethodPost, "/register", `{"redirect_uris":["`+cursor+`"]}`).text("client_id")
		if back := v.typeCode(id, v.pairingCode(), "redirect_uri", cursor).header.Get("Location"); !strings.HasPrefix(back, cursor+"?code=") {
			v.Errorf("it returns to %s", back)
		}
	})
	run("an authorization code needs its verifier, address, client and time", func(v visitor) {
		for name, value := range map[string]string{"code_verifier": verifier + "x", "redirect_uri": callback + "x", "client_id": v.register()} {
			form := v.authorise(clientID)
			form.Set(name, value)
			v.post("/token", form).want(http.StatusBadRequest, "invalid_grant")
		}
		form := v.authorise(clientID)
		mac.Set("clock", "+3m")
		v.post("/token", form).want(http.StatusBadRequest, "invalid_grant")
		form.Set("resource", "https://other.test/mcp")
		v.post("/token", form).want(http.StatusBadRequest, "invalid_target")
	})
	run("using a code twice ends its tokens", func(v visitor) {
		form := v.authorise(clientID)
		access := v.post("/token", form).want(http.StatusOK).text("access_token")
		v.call(access, readCall).want(http.StatusOK, "Choir")
		v.post("/token", form).want(http.StatusBadRequest, "invalid_grant")
		v.call(access, readCall).want(http.StatusUnauthorized)
	})
	run("tokens run out, rotate, survive a kill, and end on a late reuse", func(v visitor) {
		first := v.signIn(clientID)
		v.call(first.text("refresh_token"), readCall).want(http.StatusUnauthorized)
		mac.Set("clock", "+23h")
		v.call(first.text("access_token"), readCall).want(http.StatusOK)
		mac.Set("clock", "+61m")
		v.call(first.text("access_token"), readCall).want(http.StatusUnauthorized)
		awaitRestart(mac, mac.Signal("remote", syscall.SIGKILL))
		v.client.CloseIdleConnections()
		second := v.refresh(clientID, first).want(http.StatusOK)
		v.call(second.text("access_token"), readCall).want(http.StatusOK, "Choir")
		wantNowhere(v.T, mac, second.text("access_token"), second.text("refresh_token"))
		mac.Set("clock", "+11m")
		v.refresh(clientID, first).want(http.StatusBadRequest, "invalid_grant")
		v.call(second.text("access_token"), readCall).want(http.StatusUnauthorized)
		v.refresh(clientID, second).want(http.StatusBadRequest, "invalid_grant")
	})
	run("a replaced refresh token gives good tokens for ten minutes", func(v visitor) {
		first := v.signIn(clientID)
		second := v.refresh(clientID, first).want(http.StatusOK)
		mac.Set("clock", "+9m")
		third := v.refresh(clientID, first).want(http.StatusOK)
		for _, tokens := range []reply{first, second, third} {
			v.call(tokens.text("access_token"), readCall).want(http.StatusOK, "Choir")
		}
		// The client may have kept either, but only one line goes on.
		mac.Set("clock", "+2d")
		v.refresh(clientID, second).want(http.StatusOK)
		mac.Set("clock", "+11m")
		v.refresh(clientID, third).want(http.StatusBadRequest, "invalid_grant")
	})
	run("floods are refused, store nothing, and leave a paired client alone", func(v visitor) {
		paired := v.signIn(clientID)
		statuses := map[int]int{}
		before := dialogs()
		for range 100 {
			statuses[v.send(http.MethodPost, "/register", `{"redirect_uris":["https://flood.example/"]}`).status]++
			statuses[v.typeCode(clientID, "AAAA-AAAA").status]++
		}
		if statuses[http.StatusTooManyRequests] < 100 || dialogs() != before || strings.Contains(mac.ReadFile(mac.Home.RemoteAccess()), "flood") {
			v.Errorf("the answers were %v", statuses)
		}
		v.call(v.refresh(clientID, paired).want(http.StatusOK).text("access_token"), readCall).want(http.StatusOK, "Choir")
	})
}
