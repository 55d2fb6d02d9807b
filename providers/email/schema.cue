package email

// Sends an HTML mail, once. Port 465 means TLS; on others, STARTTLS is used if it is offered.
#SendEmail: {
	#do:       "send"
	#provider: "email"
	$params: {
		from: {
			address:  string
			alias?:   string
			password: string
			host:     string
			port:     int
		}
		to: [...string]
		content: {
			subject: string
			body:    string
		}
	}
	...
}
