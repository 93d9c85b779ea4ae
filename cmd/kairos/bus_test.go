package main

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"kairos/shared/fault"
	"kairos/shared/policy/connections"
	"kairos/shared/simtest"
)

func TestAgentsFailAlone(t *testing.T) {
	mac := startChoir(t)
	aKilledAgentAloneIsRestartedAndTheConnectionWorksAgain(t, mac)
	whileAnAgentIsDown(t, mac)
}

func aKilledAgentAloneIsRestartedAndTheConnectionWorksAgain(t *testing.T, mac *simtest.Mac) {
	claude := mac.Client()
	agents := []string{"bus", "front", "journal", "calendar"}
	for _, victim := range agents {
		pids := map[string]int{}
		for _, agent := range agents {
			pids[agent] = mac.PID(agent)
		}
		mac.Signal(victim, syscall.SIGKILL)
		mac.Eventually("calls work again", func() bool {
			read := claude.Try("calendar_read", choirDay)
			log := claude.Try("kairos_activity", nil)
			for _, code := range []string{read.Text("error.code"), log.Text("error.code")} {
				if code != "" && code != string(fault.Unavailable) {
					t.Fatalf("with %s killed: %s %s", victim, read, log)
				}
			}
			return read.Has("events") && log.Has("changes") && mac.PID(victim) != pids[victim]
		})
		for _, agent := range agents {
			if agent != victim && mac.PID(agent) != pids[agent] {
				t.Errorf("killing %s restarted %s", victim, agent)
			}
		}
	}
}

func whileAnAgentIsDown(t *testing.T, mac *simtest.Mac) {
	claude := mac.Client()
	create := args{"title": "Dentist", "start": "2027-03-09 09:00"}

	start := mac.Stop("journal")
	claude.Call("calendar_read", choirDay)
	claude.Fail(fault.Unavailable, "calendar_create", create).Mentions("message", "kairos.journal")
	start()

	start = mac.Stop("bus")
	wantText(t, strings.Join(mac.Client().Tools(), ","), "calendar_create")
	claude.Fail(fault.Unavailable, "calendar_create", create).Mentions("message", "kairos.bus")
	claude.Call("kairos_health", nil).Mentions("summary", "One problem: kairos.bus is not loaded")
	start()
	// A write that failed while the bus was down must not be sent once it is back.
	choir := claude.Call("calendar_read", choirDay).Want("events.*.title", "Choir")

	// An undo that may yet land blocks a second one, which would bring the event back twice.
	undo := args{"id": claude.Do("calendar_delete", args{"id": choir.Text("events.0.id")}).Text("activity_id")}
	mac.Set("fault.calendar", "land-late")
	first := claude.TryDo("kairos_undo", undo).Want("error.code", fault.OutcomeUnknown).Text("error.activity_id")
	claude.TryDo("kairos_undo", undo).Want("error.code", fault.Conflict).Mentions("error.message", first)
	mac.Set("clock", "+100s")
	mac.Eventually("the undo is settled", func() bool { return claude.Status(first) == "done" })
	claude.Call("calendar_read", choirDay).Want("events.*.title", "Choir")
}

func TestNoProcessHoldsANetworkSocket(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("sockets are read from /proc")
	}
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Files: choirWorld})
	mac.Client().Call("kairos_day", nil)
	mac.Kairos("connection", "add", "phone")
	mac.Kairos("connection", "grant", "phone", "calendar", "all", "read")
	mac.Remote("phone").Call("kairos_day", nil)
	local := mac.ReadFile("/proc/net/unix")
	processes := 0
	sockets := 0
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range environments {
		if environment, _ := os.ReadFile(file); !strings.Contains(string(environment), "HOME="+string(mac.Home)+"\x00") {
			continue
		}
		processes++
		descriptors, _ := filepath.Glob(filepath.Dir(file) + "/fd/*")
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor)
			if inode, ok := strings.CutPrefix(strings.TrimSuffix(target, "]"), "socket:["); ok {
				// The list is not a snapshot, so it is read again for one that seems missing.
				isLocal := func(list string) bool {
					return strings.Contains(list, " "+inode+" ") || strings.Contains(list, " "+inode+"\n")
				}
				sockets++
				if !isLocal(local) && !isLocal(mac.ReadFile("/proc/net/unix")) {
					if still, _ := os.Readlink(descriptor); still == target {
						t.Errorf("%s is not a unix socket", descriptor)
					}
				}
			}
		}
	}
	if processes < 12 || sockets < processes {
		t.Errorf("saw only %d processes with %d sockets", processes, sockets)
	}
}

type unixDialer string

func (path unixDialer) Dial(_, _ string) (net.Conn, error) { return net.Dial("unix", string(path)) }

func TestAClientsKeyReachesOnlyTheFront(t *testing.T) {
	mac := startChoir(t)
	mac.Kairos("connection", "add", "guest")
	pair, guest, err := connections.Owner("guest").Load(mac.Home)
	must(t, err)
	_, claude, err := connections.Owner("claude").Load(mac.Home)
	must(t, err)
	denials := make(chan error, 100)
	dial := func(options ...nats.Option) (*nats.Conn, error) {
		return nats.Connect("nats://kairos", append(options, nats.SetCustomDialer(unixDialer(mac.Home.Socket())), nats.SkipHostLookup(),
			nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { denials <- err }))...)
	}
	stranger, _ := nkeys.CreateUser()
	strangerKey, _ := stranger.PublicKey()
	for name, options := range map[string][]nats.Option{
		"no key": nil, "an unknown key": {nats.Nkey(strangerKey, stranger.Sign)}, "another's public key": {nats.Nkey(claude, pair.Sign)},
	} {
		if conn, err := dial(options...); err == nil {
			conn.Close()
			t.Errorf("the bus admits a client with %s", name)
		}
	}
	conn, err := dial(nats.Nkey(guest, pair.Sign))
	must(t, err)
	defer conn.Close()
	denied := func(what string) {
		t.Helper()
		select {
		case err := <-denials:
			wantText(t, err.Error(), "Permissions Violation", what)
		case <-time.After(30 * time.Second):
			t.Fatalf("%s is not denied", what)
		}
	}
	for _, subject := range []string{"ask." + guest + ".calendar.read", "ask." + guest + ".journal.list", "ask.front.calendar.apply", "ask." + claude + ".front.call", "inbox." + claude + ".x.1", "inbox.front.x.1"} {
		must(t, conn.Publish(subject, nil))
		denied(subject)
	}
	for _, subject := range []string{">", "inbox.>", "inbox." + claude + ".>", "inbox.front.>", "ask.*.front.*", "ask.*.calendar.*"} {
		_, err := conn.SubscribeSync(subject)
		must(t, err)
		denied(subject)
	}

	// The front must not act on a request whose answer is aimed at somebody else.
	mac.Kairos("connection", "grant", "guest", "calendar", "all", "all")
	inbox, err := conn.SubscribeSync("inbox." + guest + ".>")
	must(t, err)
	for title, reply := range map[string]string{"Aimed": "ask.front.calendar.apply", "Foreign": "inbox." + claude + ".x.1", "Honest": "inbox." + guest + ".x.1"} {
		must(t, conn.PublishMsg(&nats.Msg{
			Subject: "ask." + guest + ".front.call", Reply: reply,
			Header: nats.Header{"Protocol": {"2"}, "Deadline": {fmt.Sprint(time.Now().Add(time.Minute).UnixMilli())}},
			Data:   fmt.Appendf(nil, `{"tool":"calendar_create","arguments":{"title":%q,"start":"2027-03-09 09:00"}}`, title),
		}))
	}
	_, err = inbox.NextMsg(time.Minute)
	must(t, err)
	mac.Client().Call("calendar_read", choirDay).Want("events.*.title", "Honest|Choir")

	// What workers ask the front names its own rights.
	must(t, conn.PublishMsg(&nats.Msg{
		Subject: "ask." + guest + ".front.identify", Reply: "inbox." + guest + ".x.2", Data: []byte(`{"call":{},"body":{"name":"Ines"}}`),
		Header: nats.Header{"Protocol": {"2"}, "Deadline": {fmt.Sprint(time.Now().Add(time.Minute).UnixMilli())}},
	}))
	for {
		answer, err := inbox.NextMsg(time.Minute)
		must(t, err)
		if answer.Subject == "inbox."+guest+".x.2" {
			wantText(t, string(answer.Data), "not_allowed")
			return
		}
	}
}
