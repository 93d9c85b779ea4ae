package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"kairos/launchd"
	"kairos/shared/policy/access"
	"kairos/shared/simtest"
)

// server is an MCP server driven by bare lines, so that no client library is measured.
type server struct {
	testing.TB
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (s server) ask(method, params string) string {
	fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", time.Now().UnixMicro(), method, params)
	for {
		line, err := s.out.ReadString('\n')
		if err != nil || strings.Contains(line, `"isError":true`) {
			s.Fatalf("%s: %.300s %v", method, line, err)
		}
		if strings.Contains(line, `"result"`) {
			return line
		}
	}
}

func (s server) call(tool, arguments string) {
	s.ask("tools/call", `{"name":"`+tool+`","arguments":`+arguments+`}`)
}

func (s server) stop() {
	_ = s.Process.Kill()
	_ = s.Wait()
}

// launch returns after the answer of tools/list.
func launch(tb testing.TB, cmd *exec.Cmd) server {
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	s := server{tb, cmd, in, bufio.NewReader(out)}
	s.ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	s.ask("tools/list", `{}`)
	return s
}

// timed returns the sorted times of so many runs, in milliseconds.
func timed(runs int, work func()) (times []float64) {
	for range runs {
		began := time.Now()
		work()
		times = append(times, time.Since(began).Seconds()*1000)
	}
	slices.Sort(times)
	return times
}

func median(runs int, work func()) float64 { return timed(runs, work)[runs/2] }

// sum adds up a number from files of processes in /proc.
func sum(pids []int, file, pattern string) (total float64) {
	for _, pid := range pids {
		paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/%s", pid, file))
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
				number, _ := strconv.ParseFloat(string(match[1]), 64)
				total += number
			}
		}
	}
	return total
}

func pssMB(pids ...int) float64 { return sum(pids, "smaps_rollup", `Pss:\s+(\d+)`) / 1024 }

// profile tells a process's own memory from its share of the program's file.
func profile(pid int) string {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	name := strings.ReplaceAll(filepath.Base(string(command)), "\x00", " ")
	part := func(field string) float64 { return sum([]int{pid}, "smaps_rollup", field+`:\s+(\d+)`) / 1024 }
	return fmt.Sprintf("  %-24s %.1f MB of its own, %.1f MB of files", name, part("Pss_Anon"), part("Pss_File"))
}

func agentPIDs(mac *simtest.Mac, apps ...string) (pids []int) {
	for _, agent := range launchd.Agents(apps) {
		pids = append(pids, mac.PID(string(agent)))
	}
	return pids
}

type table struct{ rows []string }

func (t *table) add(what, target, format string, values ...any) {
	measured := fmt.Sprintf(format, values...)
	t.rows = append(t.rows, what+"\t"+measured+"\t"+target)
	// The whole table takes a long time.
	fmt.Println(time.Now().Format(time.TimeOnly), what+":", measured)
}

// BenchmarkTable is `make bench`.
func BenchmarkTable(b *testing.B) {
	t := &table{rows: []string{"WHAT\tMEASURED\tTARGET"}}
	for _, part := range []struct {
		name string
		run  func(*testing.B, *table)
	}{{"peer", againstThePeer}, {"memory", memory}, {"cold", cold}, {"pause", afterAPause}, {"scale", growth}, {"across", acrossApps}, {"recall", recall}, {"apps", appsOwn}} {
		b.Run(part.name, func(b *testing.B) { part.run(b, t) })
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "\n"+strings.Join(t.rows, "\n"))
	_ = out.Flush()
}

func peer() *exec.Cmd {
	return exec.Command("node", filepath.Join(simtest.Root(), "bin/peer/node_modules/mcp-server-apple-events/dist/index.js"))
}

func againstThePeer(b *testing.B, t *table) {
	mac := simtest.Start(b, simtest.Setup{Generate: "demo"})
	ours := func() *exec.Cmd { return mac.Command(mac.Home.Binary("kairos"), "mcp") }
	start := func(command func() *exec.Cmd) float64 {
		var servers []server
		defer func() {
			for _, s := range servers {
				_ = s.Wait()
			}
		}()
		return median(31, func() {
			servers = append(servers, launch(b, command()))
			_ = servers[len(servers)-1].Process.Kill()
		})
	}
	we := start(ours)
	they := start(peer)
	t.add("exec to the answer of tools/list", "1/15", "%.1f ms; peer %.0f ms; 1/%.0f", we, they, they/we)
	if we > they/15 {
		b.Errorf("start-up takes more than 1/15 of the peer's")
	}

	kairos := launch(b, ours())
	defer kairos.stop()
	times := timed(2000, func() { kairos.call("contacts_search", `{"query":"Ines"}`) })
	t.add("a call from memory, all hops", "p50 2 ms, p99 10 ms", "p50 %.2f ms, p99 %.2f ms", times[1000], times[1980])

	mac.Kairos("connection", "add", "phone")
	mac.Kairos("connection", "grant", "phone", "contacts", "all", "read")
	phone := mac.Remote("phone")
	times = timed(2000, func() { phone.Call("contacts_search", simtest.Args{"query": "Ines"}) })
	t.add("the same over the remote socket", "p50 3 ms", "p50 %.2f ms, p99 %.2f ms", times[1000], times[1980])
}

// mostMB is the budget for all six apps in the demo world.
const mostMB = 100

// settling is long enough for a process to give back what its last call needed.
const settling = 15 * time.Second

// memory measures the agents with one `kairos mcp`, after a question to each app.
func memory(b *testing.B, t *table) {
	theirs := launch(b, peer())
	time.Sleep(settling)
	t.add("PSS of the peer", "", "%.1f MB", pssMB(theirs.Process.Pid))
	theirs.stop()

	for target, apps := range map[string][]string{"": {"calendar", "reminders"}, fmt.Sprint(mostMB, " MB"): access.Apps} {
		b.Run(strconv.Itoa(len(apps)), func(b *testing.B) {
			mac := simtest.Start(b, simtest.Setup{Generate: "demo", Apps: strings.Join(apps, ",")})
			pids := agentPIDs(mac, apps...)
			what := fmt.Sprintf("%d apps: ", len(apps))
			nanoseconds := func() float64 { return sum(pids, "task/*/schedstat", `^(\d+)`) }
			time.Sleep(settling)
			before := nanoseconds()
			time.Sleep(2 * settling)
			t.add(what+"CPU with no client", "0.1% of a core", "%.3f%%", 100*(nanoseconds()-before)/float64(2*settling))

			kairos := launch(b, mac.Command(mac.Home.Binary("kairos"), "mcp"))
			defer kairos.stop()
			kairos.call("kairos_day", `{}`)
			time.Sleep(settling)
			used := pssMB(append(pids, kairos.Process.Pid)...)
			t.add(what+"PSS of the agents and kairos mcp", target, "%.1f MB", used)
			if used > mostMB {
				b.Errorf("the memory is over its budget of %d MB", mostMB)
			}
			for _, pid := range append(pids, kairos.Process.Pid) {
				fmt.Println(profile(pid))
			}
			if slices.Contains(apps, "music") {
				mac.Kairos("music-log", "snapshot", "--force")
				time.Sleep(settling)
				t.add(what+"the same once the play log is used", "", "%.1f MB", pssMB(append(pids, kairos.Process.Pid)...))
			}
		})
	}
}

func growth(b *testing.B, t *table) {
	for _, scale := range []string{"1", "10", "100"} {
		b.Run(scale, func(b *testing.B) {
			world := filepath.Join(b.TempDir(), "world")
			if out, err := exec.Command(filepath.Join(simtest.Plain.Build(b), "kairos-sim"), "generate", world, "--scale", scale).CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, out)
			}
			mac := simtest.Start(b, simtest.Setup{World: world})
			kairos := launch(b, mac.Command("kairos", "mcp"))
			defer kairos.stop()
			search := func() { kairos.call("kairos_search", `{"query":"ines"}`) }
			var cold float64
			cost := mac.Cost(func() { cold = median(1, search) })
			t.add("first kairos_search, demo world × "+scale, "no faster than the data", "%.0f ms; %.1f s simulated; PSS %.0f MB", cold, float64(cost.SimulatedMS)/1000, pssMB(agentPIDs(mac, access.Apps...)...))
		})
	}
}

// acrossApps compares a cross-app call with the same call narrowed to its slowest app.
func acrossApps(b *testing.B, t *table) {
	mac := simtest.Start(b, simtest.Setup{NoBackground: true, Generate: "large"})
	for _, call := range []struct {
		what, tool string
		inTurn     []string
	}{
		{"kairos_day, warm", "kairos_day", []string{`{}`}},
		{"kairos_search, warm", "kairos_search", []string{`{"query":"ines"}`}},
		{"kairos_search, other words each time", "kairos_search", []string{`{"query":"ines"}`, `{"query":"amara"}`}},
	} {
		measure := func(apps string) float64 {
			cmd := mac.Command("kairos", "mcp")
			cmd.Env = append(cmd.Env, "KAIROS_APPS="+apps)
			kairos := launch(b, cmd)
			calls := 0
			defer kairos.stop()
			return median(21, func() {
				calls++
				kairos.call(call.tool, call.inTurn[calls%len(call.inTurn)])
			})
		}
		var times []float64
		for _, app := range access.Apps {
			times = append(times, measure(app))
		}
		slowest := slices.Max(times)
		all := measure("all")
		t.add(call.what, "100 ms more", "%.0f ms, %.0f more than %s alone; each app %.0f", all, all-slowest, access.Apps[slices.Index(times, slowest)], times)
	}
}

// appsOwn adds what the services' own benchmarks and large-world tests report.
func appsOwn(b *testing.B, t *table) {
	cmd := exec.Command("go", "test", "-v", "-p", "1", "-parallel", "1", "-run", "Large", "-bench", "LargeWorld|BySender|AYear", "-benchtime", "20x", "-timeout", "2h", "./services/...")
	cmd.Dir = simtest.Root()
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Errorf("%v: %s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		if _, row, ok := strings.Cut(strings.TrimSpace(line), simtest.FigureMark); ok {
			t.rows = append(t.rows, row)
		}
	}
}
