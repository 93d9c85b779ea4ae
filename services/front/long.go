package front

import (
	"encoding/json"
	"sync"
	"time"

	"kairos/services/front/caller"
	"kairos/services/front/shape"
	"kairos/shared/macos/clock"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

const (
	// fewParts is up to how many parts a result is read anew for each.
	fewParts = 4
	// longAnswerLife is how old a further part can be.
	longAnswerLife = 2 * time.Minute
)

// longAnswers holds a *longAnswer by the connection's public key.
type longAnswers struct{ sync.Map }

// longAnswer is a connection's last result of many parts.
type longAnswer struct {
	*shape.Answer
	// call is a hash of all that the result depends on.
	call   string
	readAt time.Time
}

// answer reads, unless the call asks for a further part of the answer that is held.
func (all *longAnswers) answer(c *caller.Caller, def tool.Def, args tool.Arguments, read func() (json.RawMessage, error)) (*shape.Answer, error) {
	call := rawjson.Hash(def.Name, args.JSON, c.Rights, c.Env, c.MaxResultChars)
	found, _ := all.Load(c.PublicKey)
	if held, _ := found.(*longAnswer); held != nil && held.call == call {
		if args.Cursor != "" && !args.Fresh && clock.Recent(held.readAt, longAnswerLife) {
			return held.Answer, nil
		}
		all.Delete(c.PublicKey)
	}
	began := clock.Now()
	whole, err := read()
	if err != nil {
		return nil, err
	}
	answer, err := shape.NewAnswer(whole, def, args, c.MaxResultChars)
	if err == nil && answer.Bytes() > fewParts*c.MaxResultChars {
		publicKey := c.PublicKey
		all.Store(publicKey, &longAnswer{answer, call, began})
		// The timer holds no answer, so that one that is replaced is let go at once.
		time.AfterFunc(longAnswerLife, func() {
			if held, _ := all.Load(publicKey); held != nil && held.(*longAnswer).readAt.Equal(began) {
				all.CompareAndDelete(publicKey, held)
			}
		})
	}
	return answer, err
}
