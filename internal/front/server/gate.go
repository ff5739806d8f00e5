package server

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"tandem/internal/front/server/wire"
)

// gate decides which requests get in.
type gate struct {
	token string
	// names are the hosts that a request may name, beside IP addresses.
	names        []string
	loopbackOnly bool
}

func newGate(token, listensOn string, loopbackOnly bool) gate {
	g := gate{token: token, names: []string{"localhost", strings.ToLower(listensOn)}, loopbackOnly: loopbackOnly}
	if own, err := os.Hostname(); err == nil && !loopbackOnly {
		g.names = append(g.names, strings.ToLower(own))
	}
	return g
}

// checkPlace refuses what a browser sends for another site: directly, which shows in Origin, or through a
// name of that site's which leads here, which shows in Host. Any port passes, since a tunnel may have another.
func (g gate) checkPlace(r *http.Request) error {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	ip := net.ParseIP(host)
	if !slices.Contains(g.names, host) && (ip == nil || g.loopbackOnly && !ip.IsLoopback()) {
		return wire.Refuse(http.StatusForbidden, "Use the address that Tandem has printed, or give that name to --listen.", "this server is not %.80q", host)
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return wire.Refuse(http.StatusForbidden, "Only Tandem's own page may ask from a browser.", "the request comes from another site")
		}
	}
	return nil
}

// protocolHeader is where a browser, which can set no other header on a WebSocket, has the token.
const protocolHeader = "Sec-WebSocket-Protocol"

// checkToken also takes the token out of a request that it lets pass, so that it goes no further.
func (g gate) checkToken(r *http.Request) error {
	given := ""
	if scheme, rest, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = strings.TrimSpace(rest)
	}
	var protocols []string
	for protocol := range strings.SplitSeq(strings.Join(r.Header.Values(protocolHeader), ","), ",") {
		protocol = strings.TrimSpace(protocol)
		if token, isToken := strings.CutPrefix(protocol, "token."); isToken {
			given = token
		} else if protocol != "" {
			protocols = append(protocols, protocol)
		}
	}
	if subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) != 1 {
		return wire.Refuse(http.StatusUnauthorized, "Send `Authorization: Bearer TOKEN`, with the token of the address that Tandem has printed. It is new at each start.", "the token is missing or wrong")
	}
	r.Header.Del("Authorization")
	r.Header[http.CanonicalHeaderKey(protocolHeader)] = protocols
	return nil
}
