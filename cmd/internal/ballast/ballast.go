// Package ballast spares a small heap its garbage collections. Initialising the Kubernetes
// packages alone would cause three, before main could change any setting. This package imports
// nothing, so Go initialises it ahead of those.
package ballast

// Ballast counts towards the heap at which the collector starts. It is never touched, and so takes no memory.
var Ballast = make([]byte, 16<<20)
