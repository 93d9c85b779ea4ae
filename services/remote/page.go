package remote

import (
	"crypto/rand"
	_ "embed"
	"html/template"
	"net/http"
)

var (
	//go:embed page.html
	pageSource   string
	pageTemplate = template.Must(template.New("page").Parse(pageSource))
)

// page is what the sign-in page shows. Nonce lets its own style sheet through.
type page struct {
	// Problem is with the request itself, and then all that is shown.
	Problem string
	Outcome outcome
	// Client and Host say who asks, and Typed is the code as it was sent last.
	Client, Host, Typed string
	// GiveUp leads back to the client, with a refusal.
	GiveUp template.URL
	Nonce  string
}

func showProblem(w http.ResponseWriter, status int, problem string) {
	show(w, status, page{Problem: problem})
}

func show(w http.ResponseWriter, status int, shown page) {
	shown.Nonce = rand.Text()
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; style-src 'nonce-"+shown.Nonce+"'")
	header.Set("X-Frame-Options", "DENY")
	// With no-referrer, a browser would post the form with the Origin null.
	header.Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
	_ = pageTemplate.Execute(w, shown) // only a browser that has gone can make it fail
}
