package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// pingTimeout is what the common monitoring services advise for a ping.
const pingTimeout = 10 * time.Second

// monitor is a URL that expects to be fetched now and then. Whoever knows its
// path can silence the alarm, so no message gives more than its host.
type monitor struct{ url *url.URL }

// parseMonitor checks a monitor's URL.
func parseMonitor(text string) (*monitor, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the URL to ping is not valid; it must start with https:// or http:// and name a host")
	}
	return &monitor{u}, nil
}

func (m *monitor) String() string { return m.url.Host }

// Ping sends one GET request, with nothing from the repository in it.
func (m *monitor) Ping(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, m.url.String(), nil)
	if err != nil {
		return m.failure(err)
	}
	request.Close = true // the next ping is too far off to keep a connection for
	request.Header.Set("User-Agent", "agentpack")
	client := http.Client{
		Timeout: pingTimeout,
		// A redirect would hand the URL to another host, as the referrer.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return m.failure(err)
	}
	if code := response.StatusCode; code/100 != 2 {
		err = m.failure(fmt.Errorf("it answered %d %s", code, http.StatusText(code)))
	}
	return errors.Join(err, response.Body.Close())
}

func (m *monitor) failure(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return fmt.Errorf("could not ping %s: %w", m, err)
}
