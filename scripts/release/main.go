// Command release builds static archives, with their checksums. Run it in the repository's root:
//
//	go run ./scripts/release v1.2.3
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	out       = flag.String("out", "dist", "the `folder` to write to")
	platforms = flag.String("platforms", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64", "what to build for")
)

// toolchain is fixed, since a binary carries its standard library, with whatever faults that has.
const toolchain = "go1.27.3"

// shipped goes into each archive beside the binary, as far as git tracks it.
var shipped = []string{"README.md", "CHANGELOG.md", "LICENSE", "docs", "deploy"}

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: release [-out FOLDER] [-platforms LIST] VERSION")
	}
	if err := release(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func release(version string) error {
	tracked, err := exec.Command("git", append([]string{"ls-files", "--"}, shipped...)...).Output()
	if err = errors.Join(err, os.MkdirAll(*out, 0o755)); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for platform := range strings.SplitSeq(*platforms, ",") {
		system, processor, _ := strings.Cut(platform, "/")
		name := strings.Join([]string{"feedwire", version, system, processor}, "_")
		binary := filepath.Join(*out, name)
		build := exec.Command("go", "build", "-trimpath", "-o", binary,
			"-ldflags", "-s -w -X github.com/feedwire/feedwire/shared/version.release="+version, "./services/feedwire")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOTOOLCHAIN="+toolchain, "GOOS="+system, "GOARCH="+processor), os.Stderr
		if err := build.Run(); err != nil {
			return fmt.Errorf("build for %s: %w", platform, err)
		}
		archive, err := pack(name, binary, strings.Fields(string(tracked)))
		if err = errors.Join(err, os.Remove(binary), os.WriteFile(binary+".tar.gz", archive, 0o644)); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s.tar.gz\n", sha256.Sum256(archive), name)
		fmt.Println(binary + ".tar.gz")
	}
	return os.WriteFile(filepath.Join(*out, "SHA256SUMS"), checksums.Bytes(), 0o644)
}

// pack leaves out owners and times, so that the same source gives the same archive.
func pack(folder, binary string, files []string) ([]byte, error) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zip)
	add := func(name, source string, mode int64) error {
		data, err := os.ReadFile(source)
		if err == nil {
			err = archive.WriteHeader(&tar.Header{Name: folder + "/" + name, Mode: mode, Size: int64(len(data))})
		}
		if err == nil {
			_, err = archive.Write(data)
		}
		return err
	}
	err := add("feedwire", binary, 0o755)
	for _, file := range files {
		err = errors.Join(err, add(file, file, 0o644))
	}
	err = errors.Join(err, archive.Close(), zip.Close())
	return packed.Bytes(), err
}
