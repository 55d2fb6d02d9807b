package http

// Sends a request. No status is an error. In a step, one that may change something is sent once,
// unless an unmet wait reads its reply.
#HTTPDo: {
	#do:       "do"
	#provider: "http"
	$params: {
		method: *"GET" | "POST" | "PUT" | "DELETE" | "PATCH" | "HEAD" | "OPTIONS" | "TRACE" | "CONNECT"
		url:    string
		request?: {
			timeout?: string
			body?:    string
			header?: [string]:  string
			trailer?: [string]: string
			// Allows `limit` requests at once, and one more each `period`.
			ratelimiter?: {
				limit:  int
				period: string
			}
			// Headers whose values are keys of Secrets in the owner's namespace.
			headersFromSecret?: [...{
				header: string
				secret: string
				key:    string
			}]
			...
		}
		// A Secret that holds ca.crt, or client.crt and client.key, or all three.
		tls_config?: {
			secret:     string
			namespace?: string
		}
	}
	$returns?: {
		statusCode: int
		body:       string
		header?: [string]: [...string]
		trailer?: [string]: [...string]
		...
	}
	...
}

#HTTPGet: #HTTPDo & {$params: method: "GET"}
#HTTPPost: #HTTPDo & {$params: method: "POST"}
#HTTPPut: #HTTPDo & {$params: method: "PUT"}
#HTTPDelete: #HTTPDo & {$params: method: "DELETE"}

// The names that components and traits use.
#Do:     #HTTPDo
#Get:    #HTTPGet
#Post:   #HTTPPost
#Put:    #HTTPPut
#Delete: #HTTPDelete
#Patch: #HTTPDo & {$params: method: "PATCH"}
#Connect: #HTTPDo & {$params: method: "CONNECT"}
#OPTIONS: #HTTPDo & {$params: method: "OPTIONS"}
#TRACE: #HTTPDo & {$params: method: "TRACE"}
