package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTheGuideToWritingSteps does as a reader would: it saves each block that names its file, runs
// each command, and finds each line that the guide shows in the output.
func TestTheGuideToWritingSteps(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../../docs/writing-steps.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	guide := strings.ReplaceAll(string(text), "http://127.0.0.1:8000", server.URL)
	durations := regexp.MustCompile(`\b[\d.]+[µm]?s\b`)

	var output string
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		if language, body := block[1], block[2]; language != "console" {
			name := "build.json"
			if language != "json" {
				name = strings.Fields(body)[1]
			}
			if err := os.WriteFile(filepath.Join(dir, name), []byte(body), 0o600); err != nil {
				t.Fatal(err)
			}
			continue
		}
		for line := range strings.Lines(block[2]) {
			if args, isCommand := strings.CutPrefix(line, "$ lateen "); isCommand {
				command := exec.CommandContext(t.Context(), "lateen", strings.Fields(args)...)
				command.Dir = dir
				printed, err := command.CombinedOutput()
				if output = string(printed); err != nil {
					t.Fatalf("%s%v\n%s", line, err, output)
				}
			} else if !strings.Contains(durations.ReplaceAllString(output, ""), durations.ReplaceAllString(line, "")) {
				t.Errorf("the guide shows\n%swhich is not in\n%s", line, output)
			}
		}
	}
}
