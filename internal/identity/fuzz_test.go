package identity_test

import (
	"reflect"
	"testing"

	"github.com/lateen-dev/lateen/internal/identity"
)

// However a record is edited, it names either its true authors or an unrecorded one first.
func FuzzOpen(f *testing.F) {
	a, authors := authority("key"), identity.Authors{{Name: "alice", Groups: []string{"shop"}, Extra: map[string][]string{"scopes": {"read"}}}}
	record := a.Record("home", "spec", authors)
	f.Add(record)
	f.Add(record[:len(record)-1] + `,"AUTHORS":[{"name":"root"}]}`)
	f.Add(a.Record("away", "spec", identity.Authors{{Name: "root"}}))
	f.Add(`{"authors":[null],"subject":"spec"}`)
	f.Add("null")
	f.Fuzz(func(t *testing.T, value string) {
		got := a.Open("home", "spec", value)
		if len(got) == 0 || !reflect.DeepEqual(got, authors) && !reflect.DeepEqual(got[0], identity.User{}) {
			t.Fatalf("got %+v", got)
		}
	})
}
