// Package e2e tests toolfold's shell calls, gateway and hub as users meet them:
// as processes, driven by a real MCP client. It holds only tests and benchmarks.
package e2e
