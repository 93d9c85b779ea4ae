package remote_test

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"kairos/shared/policy/remoteaccess"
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
			v.typeCode(clientID, "AAAA-AAAA").want(http.StatusForbidden)
		}
		v.typeCode(clientID, code).want(http.StatusForbidden)
		code = v.pairingCode()
		mac.Set("clock", "+5m")
		v.typeCode(clientID, code).want(http.StatusForbidden)
		if dialogs() != 0 {
			v.Error("a dialog was shown")
		}
	})
	run("only a click authorises, and a code is good once", func(v visitor) {
		for _, answer := range []string{"deny", "ignore"} {
			mac.Set("dialog", answer)
			code := v.pairingCode()
			if back := v.typeCode(clientID, code).returned(); back.Get("error") != "access_denied" || back.Has("code") {
				v.Errorf("after %s the client gets %v", answer, back)
			}
			v.typeCode(clientID, code).want(http.StatusForbidden)
		}
		mac.Set("dialog", "allow")
		if back := v.typeCode(clientID, v.pairingCode()).returned(); back.Get("state") != "a b&c" || back.Get("iss") != base {
			v.Errorf("the client gets %v", back)
		}
		shown := mac.Dump().Mentions("dialogs.0", "“phone”", "\nAccess goes to: client.example\n", "It can read: Calendar. It can change nothing.").Text("dialogs.0")
		if strings.Count(shown, "\nAccess goes to") != 1 {
			v.Errorf("the client's name made a line of its own: %s", shown)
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
	run("tokens run out, rotate, survive a kill, and end on reuse", func(v visitor) {
		first := v.signIn(clientID)
		v.call(first.text("refresh_token"), readCall).want(http.StatusUnauthorized)
		mac.Set("clock", "+61m")
		v.call(first.text("access_token"), readCall).want(http.StatusUnauthorized)
		awaitRestart(mac, mac.Signal("remote", syscall.SIGKILL))
		v.client.CloseIdleConnections()
		second := v.refresh(clientID, first).want(http.StatusOK)
		v.call(second.text("access_token"), readCall).want(http.StatusOK, "Choir")
		wantNowhere(v.T, mac, second.text("access_token"), second.text("refresh_token"))
		v.refresh(clientID, first).want(http.StatusBadRequest, "invalid_grant")
		v.call(second.text("access_token"), readCall).want(http.StatusUnauthorized)
		v.refresh(clientID, second).want(http.StatusBadRequest, "invalid_grant")
	})
	run("a refresh whose answer never left can be repeated", func(v visitor) {
		first := v.signIn(clientID)
		v.refresh(clientID, first).want(http.StatusOK)
		// This waits until the refresh has tidied up. The edit then leaves what a kill before that would.
		other := v.signIn(clientID)
		err := remoteaccess.Update(mac.Home, func(file *remoteaccess.File) error {
			signIns := file.Opened[0].SignIns
			signIns[len(signIns)-2].Unanswered = remoteaccess.HashOf(first.text("refresh_token"))
			return nil
		})
		if err != nil {
			v.Fatal(err)
		}
		v.call(v.refresh(clientID, first).want(http.StatusOK).text("access_token"), readCall).want(http.StatusOK, "Choir")
		v.call(other.text("access_token"), readCall).want(http.StatusOK)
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
