package render

import (
	"crypto/sha256"
	"encoding/json"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

// rememberedVerdicts bounds the memory of what status snippets have said.
const rememberedVerdicts = 4096

// verdictKey is a digest of a definition's snippets and of all that they can read.
type verdictKey [sha256.Size]byte

// key reports false if it cannot tell what the snippets read. Most read a few counters, so the
// workloads of a whole fleet pass through the same handful of inputs.
func (s *snippetScope) key(snippets v1beta1.StatusSnippets) (key verdictKey, ok bool) {
	sum := sha256.New()
	inputs := json.NewEncoder(sum)
	for _, source := range []string{snippets.Details, snippets.HealthPolicy, snippets.CustomStatus} {
		read := []any{source, nil, nil, nil}
		if source != "" {
			template, err := s.compiler.Compile(source)
			if err != nil {
				return key, false
			}
			if read[1] = template.Needed(s.context); template.ReadsParameter() {
				read[2] = s.properties
			}
			if template.ReadsContext("parameter") {
				read[3] = s.componentProperties
			}
		}
		if inputs.Encode(read) != nil {
			return key, false
		}
	}
	sum.Sum(key[:0])
	return key, true
}

// judgeOnce runs the snippets, unless they have already run on the same inputs.
func (c healthCheck) judgeOnce(scope *snippetScope, snippets v1beta1.StatusSnippets) verdict {
	key, ok := scope.key(snippets)
	if judged, known := c.verdicts.Get(key); ok && known {
		return judged
	}
	judged, err := c.runWatched(scope, snippets)
	if err != nil {
		return verdict{message: "status: " + err.Error()}
	}
	if ok {
		c.verdicts.Add(key, judged)
	}
	return judged
}
