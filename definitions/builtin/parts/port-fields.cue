// +usage=Port number
port: int
// +usage=Name of the port; made from its number if not given
name?: string
// +usage=Protocol of the port
protocol: *"TCP" | "UDP" | "SCTP"
