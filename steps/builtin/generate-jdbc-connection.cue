import (
	"encoding/base64"
	"vela/kube"
	"vela/util"
)

"generate-jdbc-connection": {
	type:        "workflow-step"
	description: "Turns a database's connection Secret into the variables url, username and password, in `env`."
	annotations: category: "Terraform"
}

template: {
	parameter: {
		// +usage=The Secret that holds DB_HOST, DB_PORT, DB_NAME, DB_USER and DB_PASSWORD
		name: string
		// +usage=Its namespace
		namespace: *"default" | string
	}

	secret: kube.#Get & {
		$params: resource: {
			apiVersion: "v1"
			kind:       "Secret"
			metadata: {name: parameter.name, namespace: parameter.namespace}
		}
	}

	// Calls, so that a missing key is an error.
	db: {
		for key in ["DB_HOST", "DB_PORT", "DB_NAME", "DB_USER", "DB_PASSWORD"] {
			(key): util.#ConvertString & {$params: bt: base64.Decode(null, secret.$returns.data[key])}
		}
	}

	env: [{
		name:  "url"
		value: "jdbc://\(db.DB_HOST.$returns.str):\(db.DB_PORT.$returns.str)/\(db.DB_NAME.$returns.str)?characterEncoding=utf8&useSSL=false"
	}, {
		name:  "username"
		value: db.DB_USER.$returns.str
	}, {
		name:  "password"
		value: db.DB_PASSWORD.$returns.str
	}]
}
