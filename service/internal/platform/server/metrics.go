package server

import (
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics take their labels from the contract alone, never from a request.
type metrics struct {
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	handler  echo.HandlerFunc
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return &metrics{
		requests: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "sigilo_requests_total", Help: "Requests, by operation and outcome: ok, or an error code.",
		}, []string{"operation", "outcome"}),
		seconds: promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
			Name: "sigilo_request_duration_seconds", Help: "How long requests took, by operation.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, 1, 5, 30, 300},
		}, []string{"operation"}),
		handler: echo.WrapHandler(promhttp.HandlerFor(registry, promhttp.HandlerOpts{})),
	}
}

func (m *metrics) observe(operation, outcome string, took time.Duration) {
	if m != nil {
		m.requests.WithLabelValues(operation, outcome).Inc()
		m.seconds.WithLabelValues(operation).Observe(took.Seconds())
	}
}
