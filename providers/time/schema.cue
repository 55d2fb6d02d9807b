package time

// Reads a date as Unix seconds. `layout` is a Go time layout; blank means RFC 3339.
#DateToTimestamp: {
	#do:       "timestamp"
	#provider: "time"
	$params: {
		date:   string
		layout: *"" | string
	}
	$returns?: timestamp: int64
	...
}

// Writes Unix seconds as a date in UTC.
#TimestampToDate: {
	#do:       "date"
	#provider: "time"
	$params: {
		timestamp: int64
		layout:    *"" | string
	}
	$returns?: date: string
	...
}

// The time of this attempt, in Unix seconds.
#Now: {
	#do:       "now"
	#provider: "time"
	$returns?: timestamp: int64
}
