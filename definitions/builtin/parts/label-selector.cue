#LabelSelector: {
	matchLabels?: [string]: string
	matchExpressions?: [...{
		key:      string
		operator: *"In" | "NotIn" | "Exists" | "DoesNotExist"
		values?: [...string]
	}]
}
