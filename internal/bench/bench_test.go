package bench_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lateen-dev/lateen/internal/bench"
	"github.com/lateen-dev/lateen/internal/manifest"
)

// inFolder unpacks the definitions of testdata into a new working directory.
func inFolder(t *testing.T) bench.Options {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/definitions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	if err := txtar.Write(archive, "."); err != nil {
		t.Fatal(err)
	}
	given, err := manifest.Read([]string{"package.yaml"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return bench.Options{Given: given}
}

// run returns all that is wrong with the given cases of a definition.
func run(t *testing.T, b *bench.Bench, definition, cases string) string {
	t.Helper()
	file := definition + manifest.CaseSuffix
	if err := os.WriteFile(file, []byte(cases), 0o600); err != nil {
		t.Fatal(err)
	}
	suite := b.RunFile(t.Context(), file)
	if suite.Err != nil {
		return suite.Err.Error()
	}
	var failures []string
	for _, result := range suite.Results {
		failures = append(failures, result.Failures...)
	}
	if suite.Failed() != (len(failures) > 0) {
		t.Errorf("Failed is %t with the failures %q", suite.Failed(), failures)
	}
	return strings.Join(failures, "\n")
}

func TestCases(t *testing.T) {
	const open, approved = "replies: {open: {body: {id: 7}}, ticket: {body: {state: open}}}", "replies: {open: {body: {id: 7}}, ticket: {body: {state: approved}}}"
	b := newBench(t, inFolder(t))
	for _, test := range []struct{ definition, fields, failure string }{
		// Each assertion holds when it should, and fails when it should.
		{"ticket", approved + ", outputs: {id: id}, want: {outputs: {id: 7}, message: '', elapsed: 0s, calls: [{open: {request.body.app: shop}}, ticket]}", ""},
		{"ticket", approved + ", outputs: {id: id}, want: {outputs: {id: '7'}}", "- outputs: {id: \"7\"}\n+ outputs: {id: 7}"},
		{"ticket", approved + ", want: {calls: [open]}", "+ calls: [open, ticket]"},
		{"ticket", approved + ", want: {calls: [ticket, open]}", "+ calls: [open, ticket]"},
		{"ticket", approved + ", context: {name: blog}, want: {calls: [{open: {request.body.app: shop}}, ticket]}", "request.body.app: blog"},
		{"ticket", approved + ", want: {error: ...}", "- error:"},
		{"ticket", approved + ", outputs: {x: nothing}, want: {}", "+ warnings:"},
		{"ticket", approved + ", properties: {ulr: x}, want: {}", "unknown property ulr"},
		{"ticket", "properties: {url: 1}, want: {}", "+ error: 'parameter url: expected string, got 1'"},
		{"ticket", "properties: {url: 1}, want: {error: parameter url...}", ""},
		{"ticket", open + ", want: {}", "+ phase: running\n+ message: Ticket 7 is open"},
		{"ticket", open + ", timeout: 3h, want: {phase: failed, calls: [open]}", "+ - ticket  # "},
		{"ticket", open + ", want: {phase: running, message: Ticket 7}", "+ message: Ticket 7 is open"},
		{"ticket", open + ", want: {phase: running, message: Ticket ... open}", ""},

		// The clock is virtual, and a POST is sent once.
		{"ticket", open + ", timeout: 3h, want: {phase: failed, reason: Timeout, elapsed: 3h}", ""},
		{"ticket", open + ", timeout: 3h, want: {phase: failed, reason: Action, elapsed: 1h}", "+ reason: Timeout\n+ elapsed: 3h0m0s"},
		{"ticket", open + ", timeout: 2500ms, want: {phase: failed, calls: [open, ticket, ticket, ticket]}", ""},
		{"ticket", "replies: {open: {error: reset}}, retry: {limit: 2}, want: {phase: failed, reason: FailedAfterRetries, message: ...reset, calls: [open, open, open]}", ""},
		{"ticket", open + ", attempts: [{want: {calls: [open, ticket]}}, {replies: {ticket: {body: {state: approved}}}, want: {calls: [ticket]}}], want: {}", ""},
		{"ticket", approved + ", attempts: [{want: {phase: running}}], want: {}", "attempts[0].want: not met"},
		{"ticket", approved + ", attempts: [{}, {}], want: {}", "attempts[1]: was never made: the step is succeeded"},
		{"ticket", open + ", attempts: [{}, {resume: true}], want: {}", "attempts[1].resume: the step is running, not suspending"},

		// Nothing is sent, and nothing that is given goes unused.
		{"ticket", "want: {phase: failed}", "the call open sends POST https://example.test, and has no reply"},
		{"ticket", "replies: {open: {returns: {}}}, want: {}", "the call open is answered by a server"},
		{"ticket", "replies: {open: {body: {id: 7}}, ...: {body: {state: approved}}}, want: {}", ""},
		{"ticket", "replies: {open: {body: {id: 7}}, ...: {body: {state: approved}}, tiket: {}}, want: {}", "replies.tiket: no call took this reply"},
		{"ticket", approved + ", live: {Job/x: {}}, want: {}", "live.Job/x: no such object was read"},
		{"greet", "replies: {hi: {body: {text: hello}}}, outputs: {text: hi.$returns.text}, want: {outputs: {text: hello}}", ""},

		// A step's components are rendered and judged for real.
		{"deliver", "application: {components: [{name: db, type: store}]}, want: {phase: running, message: ...Starting, objects: {ConfigMap/db: {data.size: '1'}, Secret/db-key: {}}}", ""},
		{"deliver", "application: {components: [{name: db, type: store}]}, live: {ConfigMap/db: {data: {ready: 'yes'}}}, want: {objects: {ConfigMap/db: {data.ready: null}}}", "Secret/db-key: {}"},

		{"store", "want: {healthy: false, message: Starting, details: {size: '1'}, objects: {Secret/api-key: {}, Service/api: null}}", ""},
		{"store", "want: {healthy: true}", "+ healthy: false"},
		{"store", "live: {ConfigMap/api: {data: {ready: 'yes'}}}, want: {healthy: true}", ""},
		{"store", "want: {objects: {}}", "+ objects: {Secret/api-key: {}}"},
		{"store", "want: {objects: {Secret/api-key: null}}", "+ objects: {Secret/api-key: {}}"},
		{"store", "want: {objects: {Secret/api-key: {}, Service/api: {}}}", "Service/api: null"},
		{"store", "context: {name: db, appName: blog}, want: {objects: {Secret/db-key: {metadata.labels.app.oam.dev/name: blog}}}", ""},
		{"store", "traits: [{type: scalr}], want: {}", `did you mean "scaler"?`},
		{"mark", "component: {type: store}, want: {objects: {ConfigMap/api: {data: {size: '1', mark: x}}, Secret/api-key: {}}}", ""},

		// A case is read strictly.
		{"ticket", "want: {phse: failed}", `ticket_test.yaml:1: want.phse: unknown field; did you mean "phase"?`},
		{"ticket", "want: {phase: done}", "want.phase: must be one of"},
		{"ticket", "want: {elapsed: soon}", "want.elapsed: must be a duration"},
		{"ticket", "want: {calls: [{a: {}, b: {}}]}", "want.calls[0]"},
		{"ticket", "want: {objects: {web: null}}", "name an object as Kind/name"},
		{"ticket", "want: {healthy: true}", "want.healthy: does not apply to a step"},
		{"ticket", "attempts: [{want: {healthy: true}}], want: {}", "attempts[0].want.healthy: does not apply"},
		{"ticket", "replies: {open: {status: 200, error: x}}, want: {}", "replies.open: give status"},
		{"ticket", "replies: {open: {status: 2000}}, want: {}", "2000 is not an HTTP status"},
		{"ticket", "objects: [{kind: Secret}], want: {}", "objects[0]: needs apiVersion"},
		{"ticket", "timeout: 1m", "want: must be given"},
		{"store", "timeout: 1m, want: {}", "timeout: does not apply to a component"},
		{"store", "context: {nme: x}, want: {}", `context.nme: unknown field; did you mean "name"?`},
		{"absent", "want: {}", "there is no absent.cue or absent.yaml beside it"},
	} {
		got := run(t, b, test.definition, "- {name: it, "+test.fields+"}")
		if !strings.Contains(got, test.failure) || test.failure == "" && got != "" {
			t.Errorf("%s: %s\ngot:\n%s\nwant:\n%s", test.definition, test.fields, got, test.failure)
		}
	}
}

func TestFaultsOfAFileHaveTheirLine(t *testing.T) {
	b := newBench(t, inFolder(t))
	for cases, want := range map[string]string{
		"":                                 "store_test.yaml: holds no case",
		"name: a":                          "store_test.yaml:1: must be a list",
		"- want: {}":                       "store_test.yaml:1: name: must be given",
		"- {name: a, want: {}}\n- 7":       "store_test.yaml:2: must be a mapping",
		"- name: a\n\twant: {}":            "store_test.yaml:2: malformed YAML",
		"- name: a\n  name: b":             "store_test.yaml:2: [0].name: duplicate field",
		"- name: a\n  want:\n    error: 1": "store_test.yaml:3: want.error: must be a string",
		"- {name: a, want: {}}\n---\n- {name: a, want: {}}": "store_test.yaml:3: name: an earlier case has this name",
	} {
		if got := run(t, b, "store", cases); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s\nwant %s", cases, got, want)
		}
	}
}

func TestUpdateRewritesOnlyWhatIsNotMet(t *testing.T) {
	const before = `# Kept.
- name: empty
  want: {}
  properties: {size: "on"}

# Also kept.
- name: met
  want: {healthy:   false}
- name: stale
  want:
    message: Old

    objects:
      ConfigMap/api: {data.size: "9"}
`
	const after = `# Kept.
- name: empty
  want:
    healthy: false
    message: Starting
    objects: {ConfigMap/api: {data: {size: "on"}}, Secret/api-key: {}}
  properties: {size: "on"}

# Also kept.
- name: met
  want: {healthy:   false}
- name: stale
  want:
    message: Starting
    objects: {ConfigMap/api: {data.size: "1"}, Secret/api-key: {}}
`
	options := inFolder(t)
	plain := newBench(t, options)
	options.Update = true
	updating := newBench(t, options)
	for _, test := range []struct{ definition, before, after, failure string }{
		{"store", before, after, ""},
		{"store", "- {name: a, want: {healthy: true}}\n", "", "--update needs it to start a line"},
		{"store", "- name: a\n  want: &w {healthy: true}\n- name: b\n  properties: *w\n  want: {warnings: [...]}\n", "", "--update would break the file"},
		{"ticket", "- name: a\n  want: {}\n", "", "has no reply"},
	} {
		got := run(t, updating, test.definition, test.before)
		text, err := os.ReadFile(test.definition + manifest.CaseSuffix)
		if err != nil || !strings.Contains(got, test.failure) {
			t.Errorf("got %s, %v\nwant %s", got, err, test.failure)
		}
		if test.failure != "" {
			test.after = test.before
		} else if failures := got + run(t, plain, test.definition, string(text)); failures != "" {
			t.Errorf("after the update: %s", failures)
		}
		if diff := cmp.Diff(test.after, string(text)); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
}

func TestRunChoosesCases(t *testing.T) {
	options := inFolder(t)
	options.Run = regexp.MustCompile("^store/good")
	if got := run(t, newBench(t, options), "store", "- {name: good, want: {}}\n- {name: bad, want: {healthy: true}}"); got != "" {
		t.Error(got)
	}
}

func TestFind(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte("-- a/x.cue --\n-- a/x_test.yaml --\n-- a/b/y_test.yaml --\n-- a/.git/z_test.yaml --\n-- c/y.cue --\n")), "."); err != nil {
		t.Fatal(err)
	}
	got, err := bench.Find([]string{"a/x.cue", "a/"})
	if diff := cmp.Diff([]string{filepath.Join("a", "x_test.yaml"), filepath.Join("a", "b", "y_test.yaml")}, got); err != nil || diff != "" {
		t.Errorf("%v %s", err, diff)
	}
	for _, path := range []string{"c", "c/y.cue", "d"} {
		if _, err := bench.Find([]string{path}); err == nil {
			t.Errorf("%s has no cases, which must be an error", path)
		}
	}
}
