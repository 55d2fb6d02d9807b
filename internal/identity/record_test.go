package identity_test

import (
	"reflect"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/lateen-dev/lateen/internal/identity"
)

func authority(key string) *identity.Authority {
	a := identity.NewAuthority(identity.User{Name: "nobody"})
	a.SetKey([]byte(key))
	return a
}

func TestARecordVouchesOnlyForWhatItWasMadeFor(t *testing.T) {
	alice, root, unrecorded := identity.User{Name: "alice", Groups: []string{"shop"}}, identity.User{Name: "root", Groups: []string{"shop"}}, identity.User{}
	record := authority("key").Record("home", "spec", identity.Authors{alice})
	for name, c := range map[string]struct {
		key, namespace, subject, value string
		want                           identity.Authors
	}{
		"sound":             {"key", "home", "spec", record, identity.Authors{alice}},
		"a copy":            {"key", "home", identity.AnySubject, record, identity.Authors{alice}},
		"another spec":      {"key", "home", "other", record, identity.Authors{unrecorded, alice}},
		"another namespace": {"key", "away", "spec", record, identity.Authors{unrecorded, alice}},
		"another key":       {"new", "home", "spec", record, identity.Authors{unrecorded, alice}},
		"another user":      {"key", "home", "spec", strings.Replace(record, "alice", "root", 1), identity.Authors{unrecorded, root}},
		"nobody":            {"key", "home", "spec", authority("key").Record("home", "spec", nil), identity.Authors{unrecorded}},
		"not a record":      {"key", "home", "spec", identity.TakeOver, identity.Authors{unrecorded}},
	} {
		if got := authority(c.key).Open(c.namespace, c.subject, c.value); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAUserIsTheSameWhateverTheToken(t *testing.T) {
	got := identity.Requesters(authenticationv1.UserInfo{
		Username: "alice", Groups: []string{"system:authenticated", "b", "a"},
		Extra: map[string]authenticationv1.ExtraValue{"authentication.kubernetes.io/credential-id": {"JTI=1"}, "scopes": {"read"}},
	})
	if want := (identity.Authors{{Name: "alice", Groups: []string{"a", "b"}, Extra: map[string][]string{"scopes": {"read"}}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
