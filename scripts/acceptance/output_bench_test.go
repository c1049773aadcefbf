package acceptance

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// BenchmarkOutput serves a podcast of 1,000 episodes, beside http.FileServer on the same bytes.
func BenchmarkOutput(b *testing.B) {
	dir := b.TempDir()
	files := httptest.NewServer(http.FileServer(http.Dir(dir)))
	b.Cleanup(files.Close)
	source := `<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel><title>Show</title>`
	for i := range 1000 {
		source += fmt.Sprintf(`<item><guid>%d</guid><title>Episode %[1]d</title><description>%s</description><itunes:duration>1800</itunes:duration>`+
			`<enclosure url="https://show.example/%[1]d.mp3" length="1000" type="audio/mpeg"/></item>`, i, strings.Repeat(fmt.Sprint("Notes on ", i, ". "), 100))
	}
	rig.Must(b, os.WriteFile(filepath.Join(dir, "source.xml"), []byte(source+"</channel></rss>"), 0o600))
	f := rig.Serve(b, manual+fmt.Sprintf("feeds: [{id: show, url: %s/source.xml}]", files.URL))
	f.Put("/outputs/all", `{"feeds": ["show"], "podcast": true}`)
	f.Sync()

	client := &http.Client{Transport: &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64}}
	download := func(b *testing.B, address string, to io.Writer) {
		resp, err := client.Get(address)
		if err == nil {
			defer resp.Body.Close()
			_, err = io.Copy(to, resp.Body)
		}
		if err != nil || resp.StatusCode != http.StatusOK {
			b.Errorf("%s: %v", address, err)
		}
	}
	var output strings.Builder
	download(b, f.URL+"/out/all.xml", &output)
	rig.Must(b, os.WriteFile(filepath.Join(dir, "all.xml"), []byte(output.String()), 0o600))

	for _, server := range [][2]string{{"feedwire", f.URL + "/out/all.xml"}, {"FileServer", files.URL + "/all.xml"}} {
		b.Run(server[0], func(b *testing.B) {
			b.SetBytes(int64(output.Len()))
			b.SetParallelism(4)
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					download(b, server[1], io.Discard)
				}
			})
		})
	}
	b.Run("edit and read", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			f.Put("/outputs/all", fmt.Sprintf(`{"feeds": ["show"], "podcast": true, "title": "Edit %d"}`, i))
			download(b, f.URL+"/out/all.xml", io.Discard)
		}
	})
}
