package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/api/result"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
)

type arguments struct {
	ID           string `json:"id,omitempty"`
	Query        string `json:"query,omitempty"`
	Date         string `json:"date,omitempty"`
	Title        string `json:"title,omitempty"`
	Start        string `json:"start,omitempty"`
	Confirmation string `json:"confirmation,omitempty"`
}

// conversation plays the part of the model: it calls tools, and puts their results into words.
// It stops at its first error.
type conversation struct {
	session *mcp.ClientSession
	err     error
}

// ask prints what the user says, and calls the tool that answers it.
func ask[R any](c *conversation, said, tool string, args arguments) (answer R) {
	if c.err != nil {
		return answer
	}
	fmt.Printf("\nYou:    %s\n", said)
	reply, err := c.session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		c.err = err
		return answer
	}
	text := reply.Content[0].(*mcp.TextContent).Text
	c.err = json.Unmarshal([]byte(text), &answer)
	if reply.IsError {
		c.err = fmt.Errorf("%s failed: %s", tool, text)
	}
	return answer
}

func (c *conversation) say(format string, values ...any) {
	if c.err == nil {
		fmt.Println("Kairos:", fmt.Sprintf(format, values...))
	}
}

func (c *conversation) goOn(format string, values ...any) {
	fmt.Println("         ", safetext.Line(fmt.Sprintf(format, values...), 100))
}

func (c *conversation) day() {
	day := ask[result.Day](c, "What is on tomorrow?", "kairos_day", arguments{Date: "tomorrow"})
	c.say("Your calendar has %d for tomorrow.", len(day.Events))
	for _, event := range day.Events {
		c.goOn("%s: %s", event.Start, event.Title)
	}
}

func (c *conversation) search() {
	const question = "Where is the door code?"
	found := ask[result.Search](c, question, "kairos_search", arguments{Query: question})
	if hits := append(found.Results, found.Near...); len(hits) > 0 {
		c.say("In %s, in “%s” of %s:", access.Title(hits[0].App), hits[0].Title, hits[0].Date)
		c.goOn("%s", hits[0].Snippet)
	} else {
		c.say("I found nothing.")
	}
}

// eventWrite is the result of a finished write to Calendar.
type eventWrite struct {
	result.EventWrite
	result.Receipt
}

func (c *conversation) moveAndUndo() {
	created := ask[eventWrite](c, "Put the dentist in for tomorrow at nine.", "calendar_create", arguments{Title: "Dentist", Start: "tomorrow 09:00"}).Created
	if c.err != nil {
		return
	}
	c.say("“%s” is in %s on %s.", created.Title, created.Calendar, created.Start)

	move := arguments{ID: created.ID, Start: "16:30"}
	move.Confirmation = c.preview(ask[result.Preview](c, "Move it to half past four.", "calendar_update", move))
	moved := ask[eventWrite](c, "Yes.", "calendar_update", move)
	if c.err != nil {
		return
	}
	c.say("It is now on %s.", moved.Updated.Start)

	undo := arguments{ID: moved.ActivityID}
	undo.Confirmation = c.preview(ask[result.Preview](c, "No, put it back.", "kairos_undo", undo))
	if ask[result.Receipt](c, "Yes.", "kairos_undo", undo).Changed {
		c.say("It is as it was.")
	}
}

// preview shows a change, and gives its confirmation.
func (c *conversation) preview(shown result.Preview) string {
	c.say("Nothing is changed yet. Shall I do this?")
	for _, step := range append(shown.Steps, shown.StepPreview) {
		for _, field := range step.Changes {
			c.goOn("%s: %s → %s", field.Field, field.From, field.To)
		}
	}
	return shown.Confirmation
}
