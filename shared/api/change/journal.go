package change

import (
	"encoding/json"
	"time"

	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
)

// The journal's operations for the front.
const (
	// Recall finds the change that was made with an idempotency key. A new key gives an Entry without an ID.
	Recall wire.Op[IdempotencyKey, Entry] = "recall"
	// Check runs Begin's checks on the steps of a plan together, and stores nothing.
	Check wire.Op[[]Step, wire.Nothing] = "check-steps"
	// Begin checks the key, blocked items and the removal limit, and records the intent, in one transaction.
	Begin wire.Op[Step, wire.Nothing] = "begin"
	// Abandon fails those of these changes that no worker has claimed, and returns them all.
	// Without ids it fails every unclaimed change.
	Abandon wire.Op[[]string, []Entry] = "abandon"
	// Fetch returns a change, or the steps of a plan, with what undo needs.
	Fetch         wire.Op[string, []Entry]       = "fetch"
	List          wire.Op[Filter, Listing]       = "list"
	RecordRefusal wire.Op[Refusal, wire.Nothing] = "record-refusal"
	// ListWritten lists the items that were written in one app since a time, oldest first.
	ListWritten wire.Op[Filter, []WrittenItem] = "list-written"
)

// The journal's operations for the workers.
const (
	// Claim marks a change as started. It fails for one that was abandoned, so that "never
	// claimed" is proof that nothing was written.
	Claim wire.Op[string, wire.Nothing] = "claim"
	// Checkpoint replaces a started change's Intent.Data.
	Checkpoint wire.Op[CheckpointData, wire.Nothing] = "checkpoint"
	Finish     wire.Op[Ending, wire.Nothing]         = "finish"
	// FetchUnsettled returns a change that is still unsettled, and fails for any other.
	FetchUnsettled wire.Op[string, Unsettled] = "fetch-unsettled"
)

// Settle asks a worker to look at the app about an unsettled change. One that landed is
// finished by the worker before it answers.
const Settle wire.Op[string, Verdict] = "settle"

// MaxWriteDelay is how long a killed script's write may take to land all the same.
const MaxWriteDelay = 2 * time.Minute

// WriteTimeout is how long a write may run once it has started. The call's deadline decides only whether it starts.
const WriteTimeout = 3 * time.Minute

// NeverStarted is the reason of a change that was given up before a worker claimed it.
const NeverStarted = "It was never started."

// ConfirmationLife is counted on the wall clock.
const ConfirmationLife = 10 * time.Minute

// IdempotencyKey is the key argument of a write, with the scope in which it holds.
type IdempotencyKey struct {
	Connection string `json:"connection"`
	Tool       string `json:"tool"`
	Text       string `json:"text"`
}

// Step is a write on its way into the journal.
type Step struct {
	ID string `json:"id"`
	// PlanID is empty for a single write.
	PlanID     string `json:"plan_id,omitempty"`
	Connection string `json:"connection"`
	App        string `json:"app"`
	Agent      string `json:"agent"`
	Tool       string `json:"tool"`
	Key        string `json:"key,omitempty"`
	// ArgumentsHash tells whether a call that repeats Key has other arguments.
	ArgumentsHash string `json:"arguments_hash,omitempty"`
	Undoes        string `json:"undoes,omitempty"`
	// OverLimit says that the user has allowed its removals with a click. They still count.
	OverLimit bool   `json:"over_limit,omitempty"`
	Intent    Intent `json:"plan"`
}

// IdempotencyKey is the step's key with its scope.
func (s Step) IdempotencyKey() IdempotencyKey {
	return IdempotencyKey{Connection: s.Connection, Tool: s.Tool, Text: s.Key}
}

// CheckpointData is what a worker stores between the scripts of one change, in case it is interrupted.
type CheckpointData struct {
	ID   string          `json:"id"`
	Data json.RawMessage `json:"data"`
	// Backup, once given, is the file that holds the item as it was.
	Backup string `json:"backup,omitempty"`
}

// Ending is how a claimed change ended. A failure is outcome_unknown or proves that nothing changed.
type Ending struct {
	ID      string       `json:"id"`
	Outcome Outcome      `json:"outcome"`
	Failure *fault.Error `json:"failure,omitempty"`
	// Settled says that the write was interrupted, and that a later look at the app found it made.
	Settled bool `json:"settled,omitempty"`
}

// Status is what callers are told of an entry. The stages planned, started and undecided are all unknown.
type Status string

// The statuses. Refused is not a change: it appears only where refusals are asked for.
const (
	StatusDone    Status = "done"
	StatusFailed  Status = "failed"
	StatusUnknown Status = "unknown"
	StatusRefused Status = "refused"
)

// Entry is a change as the journal holds it.
type Entry struct {
	ID string `json:"id"`
	// PlanID is the id of its plan, unless it was made alone.
	PlanID        string    `json:"plan_id,omitempty"`
	Time          time.Time `json:"time"`
	Connection    string    `json:"connection"`
	App           string    `json:"app"`
	Agent         string    `json:"agent"`
	Tool          string    `json:"tool"`
	ArgumentsHash string    `json:"arguments_hash,omitempty"`
	Outline       Outline   `json:"outline"`
	Status        Status    `json:"status"`
	// Reason says why it failed, is unknown or was refused.
	Reason   string `json:"reason,omitempty"`
	UndoneBy string `json:"undone_by,omitempty"`
	// Backup is set while the outcome is unknown, if a file holds the item as it was. Reason names it too.
	Backup string `json:"backup,omitempty"`
	// WhyNoUndo is empty when nothing in the journal stands in the way of an undo.
	WhyNoUndo string `json:"why_no_undo,omitempty"`
	// BlockedBy is the later change that must be undone first, if that is why.
	BlockedBy string `json:"blocked_by,omitempty"`
	// Mistyped marks the refusal of a call that was only wrong, such as in an argument or an id.
	Mistyped bool `json:"mistyped,omitempty"`
	// Serial rises with each change, whatever the clock does.
	Serial int64 `json:"serial,omitempty"`
	// Running says that the outcome is unknown only because the write is still under way.
	Running bool `json:"running,omitempty"`
	// Result is kept only under a key or in a plan, and comes with Recall and Abandon. Done comes only with Fetch.
	Result json.RawMessage `json:"result,omitempty"`
	Done   *Done           `json:"done,omitempty"`
}

// Stands reports a change that was or may have been made, and that neither is an undo nor was undone.
func (e Entry) Stands() bool {
	return (e.Status == StatusDone || e.Status == StatusUnknown) && e.UndoneBy == "" && e.Outline.Action != "undo"
}

// BackupWords tell where the item is kept, after a sentence. They are empty without a backup.
func (e Entry) BackupWords() string {
	if e.Backup == "" {
		return ""
	}
	return " The text as it was is in " + e.Backup + "."
}

// Filter selects entries, newest first.
type Filter struct {
	Since      time.Time     `json:"since"`
	Until      time.Time     `json:"until"`
	App        string        `json:"app,omitempty"`
	Connection string        `json:"connection,omitempty"`
	Rights     access.Rights `json:"rights"`
	Refusals   bool          `json:"refusals,omitempty"`
	Offset     int           `json:"offset"`
	Limit      int           `json:"limit"`
}

// Listing is the selected entries and how many there are in all.
type Listing struct {
	Total   int     `json:"total"`
	Entries []Entry `json:"entries"`
	// SelfTest counts the self-test's changes, which are left out unless the filter names its connection.
	SelfTest int `json:"self_test,omitempty"`
}

// WrittenItem is an item that a finished change wrote.
type WrittenItem struct {
	Item       string    `json:"item"`
	Connection string    `json:"connection"`
	Started    time.Time `json:"started"`
	Ended      time.Time `json:"ended"`
	// Created says that the change made the item, or brought it back.
	Created bool `json:"created,omitempty"`
	// MayBeRemoved says that the change may have removed the item, or replaced its id.
	MayBeRemoved bool `json:"may_be_removed,omitempty"`
}

// Refusal is a call that Kairos turned down. It holds no content.
type Refusal struct {
	Connection string `json:"connection"`
	App        string `json:"app"`
	Tool       string `json:"tool"`
	// Item is an id or a collection's path, where one is known.
	Item   string     `json:"item,omitempty"`
	Code   fault.Code `json:"code"`
	Reason string     `json:"reason"`
	Remote bool       `json:"remote,omitempty"`
	Client string     `json:"client,omitempty"`
}
