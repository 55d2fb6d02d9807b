// +usage=Paths, and the port that each leads to
http: [string]: int
// +usage=How paths are matched
pathType: *"ImplementationSpecific" | "Prefix" | "Exact"
