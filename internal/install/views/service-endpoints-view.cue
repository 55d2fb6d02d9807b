import "vela/ql"

query: ql.#CollectServiceEndpoints
if query.err == _|_ {status: endpoints: query.list}
