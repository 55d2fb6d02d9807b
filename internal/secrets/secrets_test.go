package secrets_test

import (
	"slices"
	"testing"

	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/parser"

	"github.com/lateen-dev/lateen/internal/secrets"
)

func TestMask(t *testing.T) {
	var masker secrets.Masker
	masker.Add("p@ss \"word\" <1>\n", "abcd", "cdef", "acted", "on", "", "a-long-access-token")
	for text, want := range map[string]string{
		"nothing here, on or off":           "nothing here, on or off",
		`login p@ss "word" <1> failed`:      "login [redacted] failed",
		`quoted "p@ss \"word\" <1>\n"`:      `quoted "[redacted]"`,
		`JSON p@ss \"word\" \u003c1\u003e`:  "JSON [redacted]",
		"?q=p%40ss+%22word%22+%3C1%3E&next": "?q=[redacted]&next",
		"base64 YWJjZA==":                   "base64 [redacted]",
		"overlapping abcdef!":               "overlapping [redacted]!",
		"cut a-long-acce...":                "cut [redacted]...",
		"only alike: a-long-access-road":    "only alike: a-long-access-road",
	} {
		if got := masker.Mask(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := []string{masker.MaskValue("on"), masker.MaskValue(""), masker.MaskValue("xabcd")}; !slices.Equal(got, []string{secrets.Hidden, "", "x" + secrets.Hidden}) {
		t.Errorf("whole values: got %q", got)
	}
}

func TestMaskSyntaxChangesOnlyValues(t *testing.T) {
	file, err := parser.ParseFile("", `"token": ["token", 'token', "a token\n", 1]`)
	if err != nil {
		t.Fatal(err)
	}
	var masker secrets.Masker
	masker.Add("token")
	masker.MaskSyntax(file)
	if got, err := format.Node(file); string(got) != `"token": ["[redacted]", '[redacted]', "a [redacted]\n", 1]`+"\n" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestOnlyTheValuesOfASecretAreSecret(t *testing.T) {
	secret := map[string]any{
		"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": "db"},
		"data": map[string]any{"a": "aGk="}, "stringData": map[string]any{"b": "plain"},
	}
	if got := secrets.Texts([]any{"loose", int64(1), secret}); !slices.Equal(got, []string{"loose", "plain", "aGk=", "hi"}) {
		t.Errorf("got %q", got)
	}
	secret["kind"] = "ConfigMap"
	if got, isSecret := secrets.Of(secret); isSecret || got != nil {
		t.Errorf("got %q, %t", got, isSecret)
	}
}
