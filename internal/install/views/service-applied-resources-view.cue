import "vela/ql"

query: ql.#ListAppliedResources
if query.err == _|_ {status: resources: query.list}
