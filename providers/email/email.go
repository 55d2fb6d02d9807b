// Package email is `vela/email`: it sends mail by SMTP.
package email

import (
	"bytes"
	"context"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"mime"
	"mime/quotedprintable"
	"net/mail"
	"strings"
	"time"

	"github.com/lateen-dev/lateen/providers"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

type mailer struct{ network providers.Network }

// New returns the provider. Its function needs a step; with a nil network it refuses every call.
func New(network providers.Network) providers.Provider {
	provider := providers.Provider{Name: "email", Path: "vela/email", Schema: schema, Functions: map[string]providers.Function{
		"send": providers.Func(mailer{network}.send),
	}}
	if network == nil {
		return provider.Refusing(providers.ErrNoNetwork)
	}
	return provider
}

type account struct {
	Address  string `json:"address"`
	Alias    string `json:"alias"`
	Password string `json:"password"`
	Host     string `json:"host"`
	Port     int    `json:"port"`
}

type content struct {
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

type args struct {
	From    account  `json:"from"`
	To      []string `json:"to"`
	Content content  `json:"content"`
}

type letter struct {
	from *mail.Address
	to   []*mail.Address
	content
}

func (m mailer) send(ctx context.Context, call providers.Call, in args) (providers.Nothing, error) {
	call.Step.Conceal(in.From.Password)
	l, err := letterOf(in)
	if err != nil {
		return providers.Nothing{}, &providers.ArgumentError{Err: err}
	}
	return providers.Once(ctx, call, in.To, func(ctx context.Context, key string) (none providers.Nothing, err error) {
		text, err := l.text(key, call.Step.Now())
		if err == nil {
			err = m.deliver(ctx, in.From, l, text)
		}
		if err != nil {
			return none, fmt.Errorf("mail through %s: %w", in.From.Host, err)
		}
		return none, nil
	})
}

func letterOf(in args) (letter, error) {
	from, err := mail.ParseAddress(in.From.Address)
	if err != nil {
		return letter{}, fmt.Errorf("from.address: %w", err)
	}
	if in.From.Alias != "" {
		from.Name = in.From.Alias
	}
	if len(in.To) == 0 {
		return letter{}, errors.New("to: there is no recipient")
	}
	l := letter{from: from, content: in.Content}
	for i, recipient := range in.To {
		address, err := mail.ParseAddress(recipient)
		if err != nil {
			return letter{}, fmt.Errorf("to[%d]: %w", i, err)
		}
		l.to = append(l.to, address)
	}
	return l, nil
}

// text writes the mail out. Its Message-ID comes from the key, so that a receiver can drop a
// mail that was sent again after a hang-up.
func (l letter) text(key string, now time.Time) ([]byte, error) {
	recipients := make([]string, len(l.to))
	for i, address := range l.to {
		recipients[i] = address.String()
	}
	domain := l.from.Address[strings.LastIndex(l.from.Address, "@")+1:]
	var text bytes.Buffer
	for _, header := range [][2]string{
		{"From", l.from.String()},
		{"To", strings.Join(recipients, ",\r\n ")},
		{"Subject", strings.ReplaceAll(mime.QEncoding.Encode("utf-8", l.Subject), "?= =?", "?=\r\n =?")},
		{"Date", now.Format(time.RFC1123Z)},
		{"Message-ID", "<" + key + "@" + domain + ">"},
		{"MIME-Version", "1.0"},
		{"Content-Type", "text/html; charset=UTF-8"},
		{"Content-Transfer-Encoding", "quoted-printable"},
	} {
		text.WriteString(header[0] + ": " + header[1] + "\r\n")
	}
	text.WriteString("\r\n")
	body := quotedprintable.NewWriter(&text)
	_, err := body.Write([]byte(l.Body))
	err = errors.Join(err, body.Close())
	return text.Bytes(), err
}
