package ui

import (
	"crypto/subtle"
	"net"
	"net/http"
	"slices"
	"strings"
)

// contentPolicy lets the page load only its own files, and turn no text into markup or code.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// requireOwnOrigin refuses requests that another site has caused, whether from its own origin or
// by pointing its name at this machine.
func requireOwnOrigin(address string, next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(address) // it is a listener's
	hosts := []string{address, net.JoinHostPort("localhost", port)}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch origin := r.Header.Get("Origin"); {
		case !slices.Contains(hosts, r.Host):
			refuse(w, http.StatusForbidden, "the dashboard answers only as "+strings.Join(hosts, " or "))
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, http.StatusForbidden, "the dashboard answers only its own page")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// requireToken takes no cookie, which a browser would also send to every other port of this machine.
func requireToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "open the address that lateen printed, with its token")
			return
		}
		next.ServeHTTP(w, r)
	})
}
