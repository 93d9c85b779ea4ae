// Package wire is how Kairos' processes call each other over the bus.
//
// A request goes to ask.CALLER.AGENT.OPERATION and is answered in inbox.CALLER. CALLER is an
// agent's name or a connection's public key. The bus lets each publish only under its own,
// so the subject proves who is asking.
package wire

import "strings"

// The agents that every installation has.
const (
	Bus     = "bus"
	Front   = "front"
	Journal = "journal"
)

// The optional agents: one serves HTTP, and one shows the menu bar item.
const (
	Remote = "remote"
	Menu   = "menu"
)

// The operations of the front that agents may ask for. See worker.OpWanted and worker.Call.Identify.
const (
	Wanted   = "wanted"
	Identify = "identify"
)

// Request matches one operation that caller asks of agent.
func Request(caller, agent, operation string) string { return subject(caller, agent, operation) }

// MaxPayload is the largest message. A journal entry holds a text before and after a change,
// in more than one form.
const MaxPayload = 32 << 20

// Any stands for every caller or agent in Requests and Inbox.
const Any = "*"

// Requests matches what caller asks of agent.
func Requests(caller, agent string) string { return subject(caller, agent, Any) }

// Inbox matches the answers to caller.
func Inbox(caller string) string { return inboxPrefix(caller) + ">" }

func subject(caller, agent, operation string) string {
	return "ask." + caller + "." + agent + "." + operation
}

func inboxPrefix(caller string) string { return "inbox." + caller + "." }

func parseSubject(subject string) (caller, operation string) {
	parts := strings.Split(subject, ".")
	return parts[1], parts[3]
}

// A `kairos mcp` outlives an upgrade, so every request names the protocol that it speaks.
const (
	protocol       = "2"
	headerProtocol = "Protocol"
	headerDeadline = "Deadline"
	headerKind     = "Kind"

	kindFault    = "fault"
	kindProgress = "progress"
	kindLost     = "lost"

	// A waiting caller sends these, with the reply subject of the request that they are about.
	operationStillWorking = "still-working"
	operationCancel       = "cancel"
)
