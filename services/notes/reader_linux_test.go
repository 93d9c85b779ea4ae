package notes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"kairos/shared/simtest"
)

// readersOf lists the kairos-reader processes that an agent has started and not yet collected.
func readersOf(agent int) (pids []int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, stat := range stats {
		line, _ := os.ReadFile(stat)
		if fields := strings.Fields(string(line)); len(fields) > 3 && fields[1] == "(kairos-reader)" && fields[3] == strconv.Itoa(agent) {
			pid, _ := strconv.Atoi(fields[0])
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestTheReaderThatWaitsForTheNextNote(t *testing.T) {
	mac, claude := start(t, simtest.Setup{Files: world("", "Notes/0", "Plan 0\n**A**", "Notes/1", "Plan 1\n**A**", "Notes/2", "Plan 2\n**A**")})
	agent := mac.PID("notes")
	ids := []string{mac.id("Plan 0"), mac.id("Plan 1"), mac.id("Plan 2")}
	read := func(t *testing.T, note int) {
		claude.For(t).Call("notes_read", args{"id": ids[note]}).Want("markdown", fmt.Sprintf("# Plan %d\n**A**", note))
	}
	t.Run("serves that one too", func(t *testing.T) {
		mac.Eventually("two reads have one reader", func() bool {
			read(t, 0)
			first := readersOf(agent)
			read(t, 1)
			return len(first) == 1 && slices.Equal(first, readersOf(agent))
		})
	})
	t.Run("can die without costing a call", func(t *testing.T) {
		mac.Eventually("a reader is killed", func() bool {
			read(t, 0)
			waiting := readersOf(agent)
			return len(waiting) == 1 && syscall.Kill(waiting[0], syscall.SIGKILL) == nil
		})
		read(t, 1)
	})
	t.Run("gives calls at the same time each their own note", func(t *testing.T) {
		var calls sync.WaitGroup
		for i := range 6 {
			calls.Go(func() { read(t, i%len(ids)) })
		}
		calls.Wait()
	})
	t.Run("ends when no more are read", func(*testing.T) {
		mac.Eventually("no reader is left", func() bool { return readersOf(agent) == nil })
	})
}
