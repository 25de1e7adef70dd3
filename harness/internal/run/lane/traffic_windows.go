package lane

import "net"

// backlogged finds nothing, as Windows resets the connections of a process that ends.
func backlogged(*net.TCPListener) bool { return false }
