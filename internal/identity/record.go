package identity

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
)

const (
	// Annotation holds the record of an object's authors. Only admission and the controller can write it.
	Annotation = "lateen.dev/identity"
	// TakeOver is the value of Annotation that asks admission to record the requester alone.
	TakeOver = "me"

	// extraCoauthors goes with an impersonated request, so that what it creates has the same
	// authors as its owner. To forge it would only be to give up rights.
	extraCoauthors = "lateen.dev/coauthors"
	// credentialExtras describe a token or certificate and not its user, and change with each one.
	credentialExtras = "authentication.kubernetes.io/"
	authenticated    = "system:authenticated"
)

// record is the value of Annotation. The seal keeps out what was written while admission was away.
type record struct {
	Authors Authors `json:"authors"`
	// Subject is the digest of what the authors wrote.
	Subject string `json:"subject"`
	Seal    string `json:"seal,omitempty"`
}

// Requesters returns the authors of a request.
func Requesters(info authenticationv1.UserInfo) Authors {
	user := User{Name: info.Username, UID: info.UID}
	user.Groups = slices.Concat(slices.DeleteFunc(slices.Sorted(slices.Values(info.Groups)), func(group string) bool { return group == authenticated }))
	var coauthors Authors
	for key, values := range info.Extra {
		switch {
		case key == extraCoauthors:
			for _, text := range values {
				var coauthor User
				if json.Unmarshal([]byte(text), &coauthor) == nil {
					coauthors = append(coauthors, coauthor)
				}
			}
		case !strings.HasPrefix(key, credentialExtras) && len(values) > 0:
			if user.Extra == nil {
				user.Extra = map[string][]string{}
			}
			user.Extra[key] = values
		}
	}
	return Authors{user}.With(coauthors...)
}

// groups adds the one that a record leaves out, and that impersonation implies.
func (u User) groups() []string {
	if u.Name == "system:anonymous" {
		return u.Groups
	}
	return append(slices.Clone(u.Groups), authenticated)
}

// Subject returns the digest of what an object says: all but its metadata and status.
func Subject(object map[string]any) string {
	content := maps.Clone(object)
	delete(content, "apiVersion")
	delete(content, "metadata")
	delete(content, "status")
	text, _ := json.Marshal(content) // it was decoded from JSON
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// Sign returns a seal over texts, which only a holder of the key can make.
func (a *Authority) Sign(texts ...string) string {
	mac := hmac.New(sha256.New, *a.key.Load())
	_ = json.NewEncoder(mac).Encode(texts) // strings always encode, and a hash takes them
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// Verify reports whether Sign has made seal over texts.
func (a *Authority) Verify(seal string, texts ...string) bool {
	return hmac.Equal([]byte(seal), []byte(a.Sign(texts...)))
}

func (r record) text() string {
	text, _ := json.Marshal(r) // strings always encode
	return string(text)
}

// Record returns the value of Annotation for a subject in a namespace.
func (a *Authority) Record(namespace, subject string, authors Authors) string {
	r := record{Authors: authors, Subject: subject}
	r.Seal = a.Sign(namespace, r.text())
	return r.text()
}

// AnySubject has Open accept a record whatever its subject, as for an object known only by a copy.
const AnySubject = ""

// Open returns the authors in a value of Annotation. Unless it is sound and about this subject,
// an unrecorded author comes first. The rest still count, so that losing the key gives nobody more.
func (a *Authority) Open(namespace, subject, value string) Authors {
	var r record
	if json.Unmarshal([]byte(value), &r) != nil {
		return Authors{{}}
	}
	seal := r.Seal
	r.Seal = ""
	if len(r.Authors) > 0 && (subject == AnySubject || subject == r.Subject) && a.Verify(seal, namespace, r.text()) {
		return r.Authors
	}
	return Authors{{}}.With(r.Authors...)
}
