import "vela/ql"

query: ql.#GetApplicationTree
if query.err == _|_ {status: resources: query.list}
