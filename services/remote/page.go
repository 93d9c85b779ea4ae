package remote

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
	"net/url"
)

const style = `:root{color-scheme:light dark}body{font:17px/1.5 system-ui,sans-serif;max-width:26rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}` +
	`label{display:block;font-weight:600}input,button{font:inherit;box-sizing:border-box;width:100%;padding:.6rem;margin:.4rem 0}` +
	`input{letter-spacing:.1em;text-transform:uppercase}[role=alert]{border-left:4px solid #d33;padding-left:.7rem}`

const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Connect to Kairos</title>
<style>%s</style>
<main>
<h1>Connect to Kairos</h1>
%s
</main>
</html>
`

const form = `<p>A client that calls itself <strong><bdi>%s</bdi></strong> asks for access, and returns to <strong>%s</strong>.</p>
<p>On the Mac, run <code>kairos remote pair NAME</code> and type its code here. Then click Allow in the dialog on the Mac, within 45 seconds.</p>
%s<form method="post">
<label for="code">Pairing code</label>
<input id="code" name="code" required autofocus autocomplete="one-time-code" autocapitalize="characters" spellcheck="false" maxlength="40">
<button>Continue</button>
</form>`

func showForm(w http.ResponseWriter, status int, asked authorization, problem string) {
	returnsTo, _ := url.Parse(asked.redirect) // it parsed when it was registered
	show(w, status, fmt.Sprintf(form, html.EscapeString(asked.client.Name), html.EscapeString(returnsTo.Host), alert(problem)))
}

func showProblem(w http.ResponseWriter, status int, problem string) { show(w, status, alert(problem)) }

func alert(problem string) string {
	if problem == "" {
		return ""
	}
	return `<p role="alert">` + html.EscapeString(problem) + "</p>\n"
}

func show(w http.ResponseWriter, status int, content string) {
	styleHash := sha256.Sum256([]byte(style))
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(styleHash[:])+"'")
	header.Set("X-Frame-Options", "DENY")
	// With no-referrer, a browser would post the form with the Origin null.
	header.Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, page, style, content)
}
