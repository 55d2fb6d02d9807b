package steptest

import (
	"crypto/tls"
	"encoding/base64"
	"net"
	"net/netip"
	"net/textproto"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Mail is what a MailServer has accepted.
type Mail struct {
	User, Password string
	From           string
	To             []string
	Text           string
}

// MailOptions says how a MailServer behaves.
type MailOptions struct {
	// Auth is the mechanism on offer: "PLAIN", "LOGIN" or none.
	Auth string
	// TLS, if set, is offered by STARTTLS.
	TLS *tls.Config
	// Refusals answer the first mails, in turn, such as "451 try later".
	Refusals []string
}

// MailServer is an SMTP server on loopback that records its mails.
type MailServer struct {
	Host string
	Port uint16

	mu      sync.Mutex
	options MailOptions
	mails   []Mail
}

// ServeMail starts a MailServer for the length of a test.
func ServeMail(t testing.TB, options MailOptions) *MailServer {
	t.Helper()
	s := &MailServer{options: options}
	s.Host, s.Port = ServeTCP(t, s.converse)
	return s
}

// ServeTCP hands each connection to a port on loopback to handle, for the length of a test.
func ServeTCP(t testing.TB, handle func(net.Conn)) (host string, port uint16) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				handle(conn)
				_ = conn.Close()
			}()
		}
	}()
	address := netip.MustParseAddrPort(listener.Addr().String())
	return address.Addr().String(), address.Port()
}

// Mails returns the mails so far.
func (s *MailServer) Mails() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

// dialogue ignores errors: a client that has gone shows as an empty line, which ends it.
type dialogue struct{ *textproto.Conn }

func (d dialogue) ask(reply string) string {
	_ = d.PrintfLine("%s", reply)
	line, _ := d.ReadLine()
	return line
}

func decoded(text string) string {
	data, _ := base64.StdEncoding.DecodeString(text)
	return string(data)
}

func (s *MailServer) converse(conn net.Conn) {
	client, mail := dialogue{textproto.NewConn(conn)}, Mail{}
	for reply := "220 ready"; ; {
		verb, argument, _ := strings.Cut(client.ask(reply), " ")
		_, address, _ := strings.Cut(strings.TrimSuffix(argument, ">"), "<")
		switch reply = "250 ok"; verb {
		case "EHLO":
			reply = s.greeting()
		case "STARTTLS":
			_ = client.PrintfLine("220 go on")
			client = dialogue{textproto.NewConn(tls.Server(conn, s.options.TLS))}
			_, _ = client.ReadLine() // the second EHLO
			reply = s.greeting()
		case "AUTH":
			if plain, ok := strings.CutPrefix(argument, "PLAIN "); ok {
				mail.User, mail.Password, _ = strings.Cut(strings.TrimPrefix(decoded(plain), "\x00"), "\x00")
			} else {
				mail.User, mail.Password = decoded(client.ask("334 ")), decoded(client.ask("334 "))
			}
			reply = "235 welcome"
		case "MAIL":
			mail.From = address
		case "RCPT":
			mail.To = append(mail.To, address)
		case "DATA":
			_ = client.PrintfLine("354 go on")
			text, _ := client.ReadDotBytes()
			mail.Text = string(text)
			reply = s.accept(mail)
		default:
			return
		}
	}
}

func (s *MailServer) greeting() string {
	lines := "250-hello\r\n"
	if s.options.TLS != nil {
		lines += "250-STARTTLS\r\n"
	}
	if s.options.Auth != "" {
		lines += "250-AUTH " + s.options.Auth + "\r\n"
	}
	return lines + "250 HELP"
}

func (s *MailServer) accept(mail Mail) (reply string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if refusals := s.options.Refusals; len(refusals) > 0 {
		s.options.Refusals = refusals[1:]
		return refusals[0]
	}
	s.mails = append(s.mails, mail)
	return "250 queued"
}
