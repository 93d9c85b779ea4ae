package remote

import (
	"context"
	"log/slog"

	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/remoteaccess"
)

// mostSignIns of one connection are kept. One more ends the oldest.
const mostSignIns = 10

// outcome is what the sign-in page has to tell. The page's template has the words for each.
type outcome string

const (
	wrongCode  outcome = "wrong"
	busy       outcome = "busy"
	waiting    outcome = "waiting"
	allowed    outcome = "allowed"
	paired     outcome = "paired"
	ranOut     outcome = "ran-out"
	denied     outcome = "denied"
	unanswered outcome = "unanswered"
	notAsked   outcome = "not-asked"
)

// attempt is the last request that came with the right code. It outlives that request, which a
// browser drops at a second tap or a reload.
type attempt struct {
	asked   authorization
	outcome outcome
	// code is the authorization code, once it is allowed.
	code string
}

func (s *service) attemptOf(asked authorization) attempt {
	s.pairing.Lock()
	defer s.pairing.Unlock()
	if !s.attempt.asked.is(asked) {
		return attempt{}
	}
	return s.attempt
}

// tryCode has the user asked on the Mac, if the code is right. It does not wait for the answer.
func (s *service) tryCode(asked authorization, typed string) (outcome, error) {
	s.pairing.Lock()
	defer s.pairing.Unlock()
	isOpen := s.attempt.outcome == waiting
	if isOpen && s.attempt.asked.is(asked) {
		return waiting, nil
	}
	pairing, err := s.pairingWith(typed)
	switch {
	// A stranger does not learn whether a pairing is under way.
	case pairing == nil:
		return wrongCode, err
	case isOpen:
		return busy, nil
	}
	s.attempt = attempt{asked: asked, outcome: waiting}
	go func() {
		ended := s.askUser(*pairing, asked)
		slog.Info("pairing ended", "outcome", ended.outcome)
		s.pairing.Lock()
		defer s.pairing.Unlock()
		s.attempt = ended
	}()
	return waiting, nil
}

// pairingWith is nil for a miss, which it counts.
func (s *service) pairingWith(typed string) (found *remoteaccess.Pairing, err error) {
	err = remoteaccess.Update(s.home, func(file *remoteaccess.File) error {
		pairing := file.Pairing
		switch {
		case pairing == nil:
		case !clock.Recent(pairing.Began, remoteaccess.PairingLife):
			file.Pairing = nil
		case pairing.Code.Is(remoteaccess.PairingHash(typed)):
			found = pairing
		case pairing.Misses+1 >= remoteaccess.MostMisses:
			file.Pairing = nil
		default:
			pairing.Misses++
		}
		return nil
	})
	return found, err
}

// askUser uses up the pairing only if the dialog is answered.
func (s *service) askUser(pairing remoteaccess.Pairing, asked authorization) attempt {
	ctx, cancel := context.WithTimeout(context.Background(), front.CallTime)
	defer cancel()
	question := front.Remotely[front.Pairing]{PublicKey: pairing.PublicKey, Body: front.Pairing{Client: asked.client.Name, Redirect: asked.redirect}}
	_, refusal := front.RemotePair.Ask(ctx, s.conn, wire.Front, question)
	switch {
	case fault.Is(refusal, fault.Timeout):
		return attempt{asked: asked, outcome: unanswered}
	case refusal != nil && !fault.Is(refusal, fault.NotAllowed):
		return attempt{asked: asked, outcome: notAsked}
	}
	ended := attempt{asked: asked, outcome: denied}
	err := remoteaccess.Update(s.home, func(file *remoteaccess.File) error {
		if file.Pairing != nil && file.Pairing.Code.Is(pairing.Code) {
			file.Pairing = nil
		}
		// The connection may have been revoked meanwhile.
		if opened := file.WithKey(pairing.PublicKey); opened != nil && refusal == nil {
			ended.outcome, ended.code = allowed, remoteaccess.NewToken()
			opened.SignIns = append(opened.SignIns[max(0, len(opened.SignIns)+1-mostSignIns):], remoteaccess.SignIn{
				Client: remoteaccess.HashOf(asked.clientID), ClientName: asked.client.Name, Resource: file.Endpoint(), Allowed: clock.Now(),
				Code: remoteaccess.HashOf(ended.code), Challenge: asked.challenge, Redirect: asked.redirect,
			})
		}
		return nil
	})
	if err != nil {
		return attempt{asked: asked, outcome: notAsked}
	}
	return ended
}

// signInOf is the newest sign-in that this request has led to, or nil.
func signInOf(file *remoteaccess.File, asked authorization) (found *remoteaccess.SignIn) {
	for _, opened := range file.Opened {
		for i, signIn := range opened.SignIns {
			if signIn.Client.Is(remoteaccess.HashOf(asked.clientID)) && signIn.Challenge == asked.challenge {
				found = &opened.SignIns[i]
			}
		}
	}
	return found
}
