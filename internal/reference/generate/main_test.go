package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func pagesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		pages[entry.Name()] = string(text)
	}
	return pages
}

func TestTheReferencePagesAreCurrent(t *testing.T) {
	fresh := t.TempDir()
	if err := run([]string{fresh}); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(pagesIn(t, "../../../docs/reference"), pagesIn(t, fresh)); diff != "" {
		t.Errorf("docs/reference is stale; run `make reference` (-stored +fresh):\n%s", diff)
	}
}
