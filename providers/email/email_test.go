package email_test

import (
	"context"
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	"net/mail"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func paramsOf(host string, port uint16, more string) string {
	return fmt.Sprintf(`
		from: {address: "bot@example.test", password: "open sesame", host: %q, port: %d}
		to: *["ops@example.test"] | [...string]
		content: {subject: *"Done" | string, body: *"It is out" | string}
		%s`, host, port, more)
}

func sending(t *testing.T, host string, port uint16, more string) *steptest.Run {
	t.Helper()
	return steptest.Call(t, "email", "#SendEmail", paramsOf(host, port, more), "")
}

func TestAMailIsSentOnceAndItsTextStaysText(t *testing.T) {
	for _, auth := range []string{"PLAIN", "LOGIN"} {
		server := steptest.ServeMail(t, steptest.MailOptions{Auth: auth})
		run := sending(t, server.Host, server.Port, `
			from: alias: "Böt", to: ["Ops <ops@example.test>", "dev@example.test"]
			content: {subject: "Grüße\r\nBcc: x@example.test", body: "<b>né</b>\n.\nend"}`)
		run.Succeed("")
		run.Succeed("")
		if len(server.Mails()) != 1 {
			t.Fatalf("got %+v", server.Mails())
		}
		got := server.Mails()[0]
		steptest.Equal(t, []any{got.User, got.Password, got.From, got.To}, "[bot@example.test, open sesame, bot@example.test, [ops@example.test, dev@example.test]]")

		message, err := mail.ReadMessage(strings.NewReader(got.Text))
		if err != nil {
			t.Fatal(err)
		}
		subject, _ := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
		from, _ := message.Header.AddressList("From")
		body, _ := io.ReadAll(quotedprintable.NewReader(message.Body))
		steptest.Equal(t, []string{from[0].Name, subject, message.Header.Get("Bcc"), message.Header.Get("Content-Type"), string(body)},
			`[Böt, "Grüße\r\nBcc: x@example.test", "", text/html; charset=UTF-8, "<b>né</b>\n.\nend\n"]`)
	}
}

func TestTwoMailsInAStepAreEachSentOnceAcrossARestart(t *testing.T) {
	server := steptest.ServeMail(t, steptest.MailOptions{})
	source := `import "vela/email"
		for name in ["one", "two"] {(name): email.#SendEmail & {$params: {` + paramsOf(server.Host, server.Port, "") + `}}}`
	before, after := steptest.Template(t, source, ""), steptest.Template(t, source, "")
	before.Succeed("")
	public, secret, _ := before.Memory.Snapshot()
	after.Memory = engine.NewMemory(public, secret)
	after.Succeed("")
	steptest.Equal(t, len(server.Mails()), "2")
}

func TestOnlyATemporaryRefusalIsRetried(t *testing.T) {
	server := steptest.ServeMail(t, steptest.MailOptions{Refusals: []string{"451 try later", "550 open sesame is wrong"}})
	run := sending(t, server.Host, server.Port, "")
	run.Expect(engine.Errored, "try later")
	run.Expect(engine.Failed, "[redacted] is wrong")
}

func TestBadAddressesFailAtOnce(t *testing.T) {
	server := steptest.ServeMail(t, steptest.MailOptions{})
	sending(t, server.Host, server.Port, `to: ["a@example.test>\r\nRCPT TO:<b@example.test"]`).Expect(engine.Failed, "to[0]")
	sending(t, server.Host, server.Port, `to: []`).Expect(engine.Failed, "there is no recipient")
}

func TestAServerWithAnUnknownCertificateGetsNothing(t *testing.T) {
	https := httptest.NewTLSServer(nil)
	defer https.Close()
	server := steptest.ServeMail(t, steptest.MailOptions{Auth: "PLAIN", TLS: https.TLS})
	sending(t, server.Host, server.Port, "").Expect(engine.Errored, "unknown authority")
	steptest.Equal(t, server.Mails(), "null")
}

func TestCancellationEndsTheSession(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	host, port := steptest.ServeTCP(t, func(conn net.Conn) {
		cancel()
		_, _ = io.Copy(io.Discard, conn)
	})
	if result := sending(t, host, port, "").Attempt(ctx); result.Outcome != engine.Errored || !strings.Contains(result.Message, "canceled") {
		t.Errorf("got %+v", result)
	}
}

func TestTheGuardApplies(t *testing.T) {
	run := sending(t, "smtp.example.test", 587, "")
	run.Deps.Outbound = steptest.Refusing(t)
	run.Expect(engine.Failed, "outbound calls may not reach it")
}
