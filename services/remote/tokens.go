package remote

import (
	"crypto/rand"
	"crypto/sha256"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"kairos/shared/macos/clock"
	"kairos/shared/policy/remoteaccess"
)

type tokens struct {
	Access    string `json:"access_token"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
	Refresh   string `json:"refresh_token"`
}

var errInvalidGrant = oauthError{"invalid_grant", "The code or refresh token is wrong, used or too old. Sign in again."}

// trade is a code or a refresh token that a client offers for new tokens.
type trade struct {
	form     url.Values
	clientID string
	secret   string
}

func (s *service) issueTokens(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		answer(w, http.StatusBadRequest, oauthError{"invalid_request", "The body must be a form of up to 16 KB."})
		return
	}
	offered := trade{form: r.PostForm, clientID: r.PostForm.Get("client_id")}
	if user, _, isBasic := r.BasicAuth(); isBasic && offered.clientID == "" {
		offered.clientID = user
	}
	switch r.PostForm.Get("grant_type") {
	case byCode:
		offered.secret = r.PostForm.Get("code")
	case byRefresh:
		offered.secret = r.PostForm.Get("refresh_token")
	default:
		answer(w, http.StatusBadRequest, oauthError{"unsupported_grant_type", "Use authorization_code or refresh_token."})
		return
	}
	if !isOwnResource(fileOf(r), r.PostForm["resource"]) {
		answer(w, http.StatusBadRequest, oauthError{"invalid_target", "resource must be " + fileOf(r).Endpoint() + "."})
		return
	}
	// A guess ends here, before any lock that a real client needs.
	if opened, _ := offered.find(fileOf(r)); opened == nil {
		answer(w, http.StatusBadRequest, errInvalidGrant)
		return
	}
	s.sockets.trust(r)
	s.complete(w, offered)
}

// complete stores the new tokens before it sends them.
func (s *service) complete(w http.ResponseWriter, offered trade) {
	var issued tokens
	err := remoteaccess.Update(s.home, func(file *remoteaccess.File) error {
		opened, at := offered.find(file)
		if opened == nil {
			return nil
		}
		exists, err := s.exists(opened.PublicKey)
		if exists {
			issued = offered.rotate(file, opened, at)
		}
		return err
	})
	switch {
	case err != nil:
		failed(w, err)
		return
	case issued.Access == "":
		answer(w, http.StatusBadRequest, errInvalidGrant)
		return
	}
	answer(w, http.StatusOK, issued)
}

func (t trade) isCode() bool { return t.form.Get("grant_type") == byCode }

// family is the first half of a refresh token, which all those of one sign-in share.
func (t trade) family() string {
	family, _, _ := strings.Cut(t.secret, ".")
	return family
}

// find gives the sign-in that the secret belongs to, or once did.
func (t trade) find(file *remoteaccess.File) (opened *remoteaccess.Opened, at int) {
	belongs := func(signIn remoteaccess.SignIn) bool {
		if t.isCode() {
			return signIn.Code.Is(remoteaccess.HashOf(t.secret))
		}
		return signIn.Family.Is(remoteaccess.HashOf(t.family()))
	}
	for i := range file.Opened {
		if at := slices.IndexFunc(file.Opened[i].SignIns, belongs); at >= 0 {
			return &file.Opened[i], at
		}
	}
	return nil, 0
}

// rotate gives the sign-in new tokens. A trade that is not valid ends the sign-in: someone else
// has its secret, or it is too old.
func (t trade) rotate(file *remoteaccess.File, opened *remoteaccess.Opened, at int) tokens {
	signIn := &opened.SignIns[at]
	isOwn := signIn.Client.Is(remoteaccess.HashOf(t.clientID)) && signIn.Resource == file.Endpoint()
	if !isOwn {
		return tokens{}
	}
	if !t.use(signIn) {
		opened.SignIns = slices.Delete(opened.SignIns, at, at+1)
		slog.Warn("a sign-in ended, because its code or refresh token was reused, unproven or too old")
		return tokens{}
	}
	family := t.family()
	if t.isCode() {
		family = "kairos_" + rand.Text()
	}
	issued := tokens{Access: remoteaccess.NewToken(), Type: "Bearer", ExpiresIn: int(remoteaccess.AccessLife.Seconds()), Refresh: family + "." + rand.Text() + rand.Text()}
	signIn.Family = remoteaccess.HashOf(family)
	signIn.Add(remoteaccess.HashOf(issued.Access), remoteaccess.HashOf(issued.Refresh))
	return issued
}

// use reports whether the secret is good.
func (t trade) use(signIn *remoteaccess.SignIn) bool {
	if !t.isCode() {
		return signIn.UseRefresh(remoteaccess.HashOf(t.secret))
	}
	verifier := sha256.Sum256([]byte(t.form.Get("code_verifier")))
	isProven := unpadded.EncodeToString(verifier[:]) == signIn.Challenge
	// OAuth 2.1 lets a client leave the address out here.
	sameRedirect := !t.form.Has("redirect_uri") || t.form.Get("redirect_uri") == signIn.Redirect
	return signIn.Issued.IsZero() && isProven && sameRedirect && clock.Recent(signIn.Allowed, remoteaccess.CodeLife)
}
