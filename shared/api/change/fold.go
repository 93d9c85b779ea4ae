package change

import (
	"fmt"

	"kairos/shared/list"
)

// Row is a change or a refusal alone, or the entries of one plan, newest first.
type Row []Entry

// Fold puts the entries of each plan together, where its newest stands.
func Fold(entries []Entry) (rows []Row) {
	rowOf := map[string]int{}
	for _, entry := range entries {
		if at, isKnown := rowOf[entry.PlanID]; isKnown && entry.PlanID != "" {
			rows[at] = append(rows[at], entry)
			continue
		}
		rowOf[entry.PlanID] = len(rows)
		rows = append(rows, Row{entry})
	}
	return rows
}

// Whole describes a row as one entry. That of a plan has the plan's id, and tells of its first step.
func (r Row) Whole() Entry {
	whole := r[0]
	if len(r) == 1 {
		return whole
	}
	count := func(holds func(Entry) bool) int {
		return len(list.Keep(r, holds))
	}
	made := count(func(e Entry) bool { return e.Status == StatusDone })
	undone := count(func(e Entry) bool { return e.UndoneBy != "" })
	whole.ID, whole.PlanID, whole.Outline.Item = whole.PlanID, "", ""
	whole.Outline.Summary = fmt.Sprintf("%d steps: %s, …", len(r), r[len(r)-1].Outline.Summary)
	whole.Outline.FromOthers = count(func(e Entry) bool { return e.Outline.FromOthers }) > 0
	if whole.Status == StatusFailed && made > 0 {
		whole.Status, whole.Reason = StatusDone, "The last step failed. "+whole.Reason
	}
	whole.UndoneBy = ""
	if undone > 0 && undone == made {
		whole.UndoneBy = r[len(r)-1].UndoneBy
	} else if undone > 0 {
		whole.Outline.Summary += fmt.Sprintf(" (%d undone)", undone)
	}
	if count(func(e Entry) bool { return e.WhyNoUndo == "" }) > 0 {
		whole.WhyNoUndo = ""
	}
	return whole
}
