package base64

// Encodes a string.
#Encode: {
	#do:       "encode"
	#provider: "base64"
	$params:   string
	$returns?: string
}

// Decodes a string.
#Decode: {
	#do:       "decode"
	#provider: "base64"
	$params:   string
	$returns?: string
}
