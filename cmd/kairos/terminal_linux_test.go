package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// atTerminal runs kairos in a terminal of 80 columns. It answers a question with the answer whose
// key it holds, and any other with Return.
func atTerminal(t *testing.T, mac *simtest.Mac, env []string, answers map[string]string, args ...string) string {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	must(t, err)
	defer keyboard.Close()
	must(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	must(t, unix.IoctlSetWinsize(int(keyboard.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	cmd := mac.Command("kairos", args...)
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin = terminal
	cmd.Stdout = terminal
	cmd.Stderr = terminal
	must(t, cmd.Start())
	must(t, terminal.Close())
	var shown, question string
	for piece := make([]byte, 4096); ; {
		length, err := keyboard.Read(piece)
		if err != nil {
			break
		}
		shown += string(piece[:length])
		question += string(piece[:length])
		if !strings.HasSuffix(question, "] ") {
			continue
		}
		for key, answer := range answers {
			if strings.Contains(question, key) {
				fmt.Fprint(keyboard, answer)
			}
		}
		fmt.Fprintln(keyboard)
		question = ""
	}
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v: %v\n%s", args, err, shown)
	}
	return strings.ReplaceAll(shown, "\r", "")
}

func TestANewUserAtATerminal(t *testing.T) {
	t.Parallel()
	mac := simtest.Boot(t, simtest.Setup{Files: choirWorld})
	mac.WriteFile(mac.Home.Join(".cursor/mcp.json"), "{}")
	mac.WriteFile(mac.Home.Join(".gemini/settings.json"), "{}")
	installing := atTerminal(t, mac, nil, map[string]string{
		"may Kairos read": "calendar mail", "may it change": "calendar", "in a dialog?": "y", "index on disk?": "y",
		"may Cursor read": "mail", "Gemini CLI is": "n",
	}, "install")

	t.Run("the installer does as it was answered", func(t *testing.T) {
		wantText(t, mac.ReadFile(mac.Home.Settings()), "apps = ['calendar', 'mail']", "write = ['calendar']", "confirm = 'dialog'", "index = 'disk'")
		wantText(t, installing, "~/Library/Caches", "waits for your click", "Brief me on today.")
		simtest.Parse(t, mac.Kairos("connection", "list", "--json")).Want("connections.*.name", "claude|terminal|cursor")
		mac.Connect("cursor").For(t).Fail(fault.NotAllowed, "calendar_read", nil)
		if mac.PID("menu") == 0 {
			t.Error("the menu's agent does not run")
		}
	})
	t.Run("a client whose connection exists is not offered as read only", func(t *testing.T) {
		mac.Kairos("connection", "grant", "cursor", "calendar", "all", "all")
		mac.WriteFile(mac.Home.Join(".cursor/mcp.json"), "{}")
		offers := atTerminal(t, mac, nil, map[string]string{"Cursor is": "y"}, "install")
		wantText(t, strings.Join(strings.Fields(offers), " "), "with the rights that the connection cursor has now?", "Connected Cursor")
	})
	t.Run("text fits 80 columns", func(t *testing.T) {
		shown := installing
		for _, command := range []string{"health", "status", "day 2027-03-09", "search choir", "tools", "connection show claude"} {
			shown += atTerminal(t, mac, nil, nil, strings.Fields(command)...)
		}
		for line := range strings.SplitSeq(regexp.MustCompile("\x1b\\[[0-9]*m").ReplaceAllString(shown, ""), "\n") {
			if len([]rune(line)) > 80 {
				t.Errorf("too long: %s", line)
			}
		}
	})
	t.Run("colour respects NO_COLOR and pipes", func(t *testing.T) {
		wantText(t, atTerminal(t, mac, nil, nil, "status"), "\x1b[1m")
		wantNoText(t, atTerminal(t, mac, []string{"NO_COLOR=1"}, nil, "status")+mac.Kairos("status"), "\x1b")
	})
	t.Run("JSON is indented on a terminal alone", func(t *testing.T) {
		wantText(t, atTerminal(t, mac, nil, nil, "call", "kairos_help"), "{\n  \"version\"")
		wantText(t, mac.Kairos("call", "kairos_help"), `{"version"`)
	})
}
