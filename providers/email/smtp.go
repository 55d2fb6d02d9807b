package email

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/smtp"
	"net/textproto"
	"slices"
	"strconv"
	"strings"

	"github.com/lateen-dev/lateen/providers"
)

const (
	implicitTLSPort = 465
	// maxReplyBytes bounds all that a server says in one session.
	maxReplyBytes = 1 << 20
	// firstPermanentCode starts the replies by which a server says that a retry is pointless.
	firstPermanentCode = 500
)

// boundedConn reads no more than its reader gives.
type boundedConn struct {
	net.Conn
	reader io.Reader
}

func (c boundedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

func (m mailer) deliver(ctx context.Context, from account, l letter, text []byte) error {
	ctx, cancel := context.WithTimeout(ctx, m.network.MaxTimeout())
	defer cancel()
	conn, err := m.network.DialContext(ctx, "tcp", net.JoinHostPort(from.Host, strconv.Itoa(from.Port)))
	if err != nil {
		return err
	}
	// This also ends the session when deliver returns.
	context.AfterFunc(ctx, func() { _ = conn.Close() })

	err = converse(boundedConn{Conn: conn, reader: io.LimitReader(conn, maxReplyBytes)}, from, l, text)
	if reply, ok := errors.AsType[*textproto.Error](err); ok && reply.Code >= firstPermanentCode {
		return providers.Permanent(err)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func converse(conn net.Conn, from account, l letter, text []byte) error {
	client, err := signIn(conn, from, l.from.Address)
	if err != nil {
		return err
	}
	if err := client.Mail(l.from.Address); err != nil {
		return err
	}
	for _, recipient := range l.to {
		if err := client.Rcpt(recipient.Address); err != nil {
			return err
		}
	}
	body, err := client.Data()
	if err != nil {
		return err
	}
	if _, err := body.Write(text); err != nil {
		return err
	}
	if err := body.Close(); err != nil {
		return err
	}
	_ = client.Quit() // The server has taken the mail, so an error now must not send it again.
	return nil
}

func signIn(conn net.Conn, from account, user string) (*smtp.Client, error) {
	config := &tls.Config{ServerName: from.Host, MinVersion: tls.VersionTLS12}
	if from.Port == implicitTLSPort {
		conn = tls.Client(conn, config)
	}
	client, err := smtp.NewClient(conn, from.Host)
	if err != nil {
		return nil, err
	}
	if offered, _ := client.Extension("STARTTLS"); offered && from.Port != implicitTLSPort {
		if err := client.StartTLS(config); err != nil {
			return nil, err
		}
	}
	offered, list := client.Extension("AUTH")
	if !offered || from.Password == "" {
		return client, nil
	}
	mechanisms := strings.Fields(strings.ToUpper(list))
	_, encrypted := client.TLSConnectionState()
	auth := smtp.PlainAuth("", user, from.Password, from.Host)
	switch {
	case !encrypted && slices.Contains(mechanisms, "CRAM-MD5"):
		auth = smtp.CRAMMD5Auth(user, from.Password)
	case !slices.Contains(mechanisms, "PLAIN") && slices.Contains(mechanisms, "LOGIN"):
		auth = &login{plain: auth, answers: []string{user, from.Password}}
	}
	return client, client.Auth(auth)
}

// login is the LOGIN mechanism, the only one that some large providers offer.
type login struct {
	// plain decides whether the connection may carry a password.
	plain   smtp.Auth
	answers []string
}

func (l *login) Start(server *smtp.ServerInfo) (string, []byte, error) {
	_, _, err := l.plain.Start(server)
	return "LOGIN", nil, err
}

func (l *login) Next(_ []byte, more bool) ([]byte, error) {
	switch {
	case !more:
		return nil, nil
	case len(l.answers) == 0:
		return nil, errors.New("the server asks for more than a name and a password")
	}
	answer := l.answers[0]
	l.answers = l.answers[1:]
	return []byte(answer), nil
}
