package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
)

// apiListener is the API server's socket. Unlike the server, it can hang up on
// clients, so that no open watch or slow request delays Stop.
type apiListener struct {
	net.Listener
	serving context.Context
	hangUp  context.CancelFunc
}

// listen opens port on loopback. For port 0 it tries the preferred one first.
func listen(port, preferred int) (*apiListener, error) {
	if port == 0 && preferred != 0 {
		if listener, err := listen(preferred, 0); err == nil {
			return listener, nil
		}
	}
	socket, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: loopback(), Port: port})
	if err != nil {
		return nil, fmt.Errorf("open port %d: %w", port, err)
	}
	serving, hangUp := context.WithCancel(context.Background())
	return &apiListener{Listener: socket, serving: serving, hangUp: hangUp}, nil
}

func loopback() net.IP {
	return net.IPv4(127, 0, 0, 1)
}

func (l *apiListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	forget := context.AfterFunc(l.serving, func() { _ = conn.Close() })
	return &apiConn{Conn: conn, forget: forget}, nil
}

// release frees the port, unless the API server has done so.
func (l *apiListener) release() error {
	l.hangUp()
	if err := l.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

type apiConn struct {
	net.Conn
	forget func() bool
}

func (c *apiConn) Close() error {
	c.forget()
	return c.Conn.Close()
}
