// Package ui serves the dashboard: a page that is embedded in the binary, and the API behind it.
//
// It keeps no state of the cluster. Each open page has watches of its own, made with the user's
// client, and is sent what has changed as lines of JSON.
package ui

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"path"
	"strconv"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/internal/ui/view"
)

//go:embed web
var web embed.FS

// Options say what a dashboard shows, and where.
type Options struct {
	Client client.WithWatch
	// Cluster is what the page calls the cluster.
	Cluster string
	// Namespace is all that is listed for a user who may not list every namespace, or with OnlyNamespace.
	Namespace     string
	OnlyNamespace bool
	// Port is on 127.0.0.1; 0 picks a free one.
	Port int
}

// Server is a dashboard that is being served.
type Server struct {
	options Options
	address string
	token   string
	masker  view.Masker
	http    *http.Server
	// served waits for the listener to be closed, and may be called again.
	served func() error
}

// Start serves a dashboard until Close.
func Start(options Options) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(options.Port)))
	if err != nil {
		return nil, fmt.Errorf("serve the dashboard: %w", err)
	}
	s := &Server{options: options, address: listener.Addr().String(), token: rand.Text(), masker: view.NewMasker()}
	s.http = &http.Server{Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second}
	s.served = sync.OnceValue(func() error { return s.http.Serve(listener) })
	go s.served() //nolint:errcheck // Close gets the same result
	return s, nil
}

// URL opens the page. The token is in its fragment, which a browser sends to nobody.
func (s *Server) URL() string { return "http://" + s.address + "/#token=" + s.token }

// Close ends all connections.
func (s *Server) Close() error {
	err := s.http.Close()
	if ended := s.served(); !errors.Is(ended, http.ErrServerClosed) {
		return ended
	}
	return err
}

func (s *Server) routes() http.Handler {
	const owner = "/api/owners/{kind}/{namespace}/{name}"
	api := http.NewServeMux()
	api.HandleFunc("GET /api/owners", s.streamList)
	api.HandleFunc("GET "+owner, s.streamOwner)
	api.Handle("GET "+owner+"/diff", s.aboutOwner(s.diff))
	api.Handle("POST "+owner+"/{action}", s.aboutOwner(s.act))

	all := http.NewServeMux()
	all.Handle("/api/", requireToken(s.token, api))
	all.HandleFunc("/", serveFile)
	return requireOwnOrigin(s.address, all)
}

// serveFile needs no token, since the files are the same for everyone.
func serveFile(w http.ResponseWriter, r *http.Request) {
	name := path.Join("web", r.URL.Path)
	if r.URL.Path == "/" {
		name = "web/index.html"
	}
	content, err := fs.ReadFile(web, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// The system's own table of types may be wrong about scripts, which a browser then refuses.
	mediaType, known := map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}[path.Ext(name)]
	if !known {
		mediaType = "text/plain"
	}
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	_, _ = w.Write(content) // the browser has gone
}

// aboutOwner answers a request with what handle makes of the owner that it names.
func (s *Server) aboutOwner(handle func(context.Context, *http.Request, client.Object) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		kind, key, err := ownerIn(r)
		var answer any
		if err == nil {
			owner := kind.newObject()
			if err = s.options.Client.Get(r.Context(), key, owner); err == nil {
				answer, err = handle(r.Context(), r, owner)
			}
		}
		if err != nil {
			refuse(w, statusOf(err), err.Error())
			return
		}
		reply(w, http.StatusOK, answer)
	}
}

// statusOf never gives 401, which tells the page that its token is wrong.
func statusOf(err error) int {
	switch {
	case apierrors.IsForbidden(err), apierrors.IsUnauthorized(err):
		return http.StatusForbidden
	case apierrors.IsNotFound(err):
		return http.StatusNotFound
	case apierrors.IsBadRequest(err):
		return http.StatusBadRequest
	case errors.As(err, new(net.Error)):
		return http.StatusBadGateway
	default:
		return http.StatusConflict
	}
}

// message is an answer for the user to read.
type message struct {
	Message string `json:"message"`
}

func refuse(w http.ResponseWriter, status int, why string) { reply(w, status, message{why}) }

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the browser has gone
}
