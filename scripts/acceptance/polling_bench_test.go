package acceptance

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// usage reads a process's CPU time, and its anonymous memory in MiB.
func usage(b *testing.B, pid int) (cpu time.Duration, memory float64) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		b.Skip("this system has no /proc")
	}
	for _, field := range strings.Fields(string(stat))[13:15] {
		ticks, _ := strconv.Atoi(field)
		cpu += time.Duration(ticks) * 10 * time.Millisecond
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	rig.Must(b, err)
	kib, _ := strconv.ParseFloat(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return cpu, kib / 1024
}

// BenchmarkNotModified measures the whole process on feeds that answer 304, after a restart.
func BenchmarkNotModified(b *testing.B) {
	for _, feeds := range []int{2000, 100_000} {
		b.Run(strconv.Itoa(feeds), func(b *testing.B) {
			var config strings.Builder
			config.WriteString("schedule: {mode: on-request}\nnetwork: {spacing: 0, cap: {requests: 10000000}}\nfeeds:\n")
			for host := range 50 {
				blog := rig.NewBlog(b)
				blog.Add(rig.Article{Title: "Old", Published: time.Now().Add(-100 * time.Hour)})
				for i := range feeds / 50 {
					config.WriteString(polled(blog.URL, "", fmt.Sprintf("f%d-%d", host, i)))
				}
			}
			f := rig.Serve(b, config.String())
			f.Sync()
			f.Stop()
			f.Config = ""
			restarted := time.Now()
			f.Start()
			ready := time.Since(restarted)

			before, _ := usage(b, f.PID())
			for b.Loop() {
				if result := f.Sync(); result.Feeds != feeds || result.Failed > 0 {
					b.Fatalf("%+v", result)
				}
			}
			after, memory := usage(b, f.PID())
			asked := time.Now()
			for range 100 {
				f.Call(http.MethodGet, "/status", "", nil)
			}
			b.ReportMetric(time.Since(asked).Seconds()*1000/100, "ms/status")
			b.ReportMetric(float64((after-before).Microseconds())/float64(b.N*feeds), "cpu-µs/feed")
			b.ReportMetric(memory, "MiB")
			b.ReportMetric(ready.Seconds(), "s-to-ready")
		})
	}
}
