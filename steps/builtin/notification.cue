import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"vela/email"
	"vela/http"
	"vela/kube"
)

notification: {
	type:        "workflow-step"
	description: "Sends a message to DingTalk, Lark, Slack or by mail, once to each."
	annotations: category: "External Integration"
}

template: {
	parameter: {
		// +usage=A message to a DingTalk robot
		dingding?: {
			// +usage=The robot's webhook
			url: #Source
			// +usage=The message, as DingTalk's API takes it
			message: {
				// +usage=The sort of message; the field of that name holds it
				msgtype: *"text" | "link" | "markdown" | "actionCard" | "feedCard"
				...
			}
		}
		// +usage=A message to a Lark bot
		lark?: {
			// +usage=The bot's webhook
			url: #Source
			// +usage=The message, as Lark's API takes it
			message: {
				// +usage=The sort of message, such as text or post
				msg_type: string
				// +usage=Its content, as JSON text
				content: string
				...
			}
		}
		// +usage=A message to Slack
		slack?: {
			// +usage=The incoming webhook
			url: #Source
			// +usage=The message, as Slack's API takes it
			message: {
				// +usage=The text, which is also what a notification shows for blocks
				text: string
				...
			}
		}
		// +usage=A mail
		email?: {
			// +usage=The sender, and the SMTP server to sign in to
			from: {
				// +usage=The sender's address, which is also the user's name
				address: string
				// +usage=The sender's name
				alias?: string
				// +usage=The user's password
				password: #Source
				// +usage=The server
				host: string
				// +usage=Its port
				port: *587 | int
			}
			// +usage=The recipients
			to: [...string]
			// +usage=The mail
			content: {
				// +usage=Its subject
				subject: string
				// +usage=Its body, in HTML
				body: string
			}
		}
	}

	@include(text)

	#Chat: {
		to: {...}
		address: #Text & {from: to.url}
		req: http.#HTTPDo & {$params: {method: "POST", url: address.text, request: body: json.Marshal(to.message)}}
	}

	ding: {
		if parameter.dingding != _|_ {
			#Chat & {to: parameter.dingding}
		}
	}
	lark: {
		if parameter.lark != _|_ {
			#Chat & {to: parameter.lark}
		}
	}
	slack: {
		if parameter.slack != _|_ {
			#Chat & {to: parameter.slack}
		}
	}
	email0: {
		if parameter.email != _|_ {
			let sender = parameter.email.from
			key: #Text & {from: sender.password}
			send: email.#SendEmail & {
				$params: {
					from: {
						address:  sender.address
						password: key.text
						host:     sender.host
						port:     sender.port
						if sender.alias != _|_ {
							alias: sender.alias
						}
					}
					to: parameter.email.to
					content: {subject: parameter.email.content.subject, body: parameter.email.content.body}
				}
			}
		}
	}
}
