package main

import (
	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/services/console/gauges"
	"github.com/feedwire/feedwire/shared/metrics"
)

// mountMetrics serves what this process counts. One that runs the console also speaks for the whole system.
func mountMetrics(w wiring, services []serviceEntry, ready func() bool) {
	var system []prometheus.Collector
	if runsConsole(services) {
		system = append(system, gauges.Collector{Admin: &admin.Admin{Bus: w.Bus, Catalog: w.Catalog}})
	}
	w.http.GET("/metrics", echo.WrapHandler(metrics.Handler(ready, system...)), api.Problems, w.console.Guard.Require)
}
