import "vela/ql"

query: ql.#CollectServices
if query.err == _|_ {status: services: query.list}
