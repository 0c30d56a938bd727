package e2e

import (
	"io"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

// farPostgres is onPostgres behind a relay that holds back all that the database sends.
func farPostgres(b *testing.B, delay time.Duration) *harness.User {
	database := harness.Database(b)
	config, err := pgconn.ParseConfig(database)
	if err != nil {
		b.Fatal(err)
	}
	network, socket := pgconn.NetworkAddress(config.Host, config.Port)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial(network, socket)
			if err != nil {
				client.Close()
				continue
			}
			go func() { _, _ = io.Copy(server, client); server.Close() }()
			go relayLate(client, server, delay)
		}
	}()
	address, _ := url.Parse(database) // it has been parsed before
	query := address.Query()
	query.Set("host", "127.0.0.1")
	query.Set("port", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	address.RawQuery = query.Encode()
	return onSQLite(b).With("SIGILO_DATABASE_URL=" + address.String())
}

// relayLate adds latency, and takes away no bandwidth.
func relayLate(dst io.WriteCloser, src io.Reader, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 1024)
	defer close(packets)
	go func() {
		defer dst.Close()
		for p := range packets {
			time.Sleep(time.Until(p.due))
			_, _ = dst.Write(p.data) // the other direction sees the failure too
		}
	}()
	for buf := make([]byte, 64<<10); ; {
		n, err := src.Read(buf)
		if err != nil {
			return
		}
		packets <- packet{slices.Clone(buf[:n]), time.Now().Add(delay)}
	}
}

// register returns the seconds that it took.
func (r replica) register(b *testing.B, cpf string) float64 {
	start := time.Now()
	if out, err := r.RegisterPatient(b.Context(), api.RegisterPatientInput{Name: "Ana Sintética", CPF: cpf}); err != nil || !out.Created {
		b.Error(out, err)
	}
	return time.Since(start).Seconds()
}

// BenchmarkParallelWrites registers patients from one client and from 16, with 5 ms
// added to each round trip to the database.
func BenchmarkParallelWrites(b *testing.B) {
	const each = 30
	r := startReplica(farPostgres(b, 5*time.Millisecond))
	cpfs := r.generate(b, api.KindCPF, (16+1+16)*each)
	rate := func(clients int) float64 {
		var group sync.WaitGroup
		start := time.Now()
		for range clients {
			own := cpfs[:each]
			cpfs = cpfs[each:]
			group.Go(func() {
				for _, cpf := range own {
					r.register(b, cpf)
				}
			})
		}
		group.Wait()
		return float64(clients*each) / time.Since(start).Seconds()
	}
	rate(16) // opens the connections
	one, sixteen := rate(1), rate(16)
	b.ReportMetric(one, "1-client/s")
	b.ReportMetric(sixteen, "16-clients/s")
	b.ReportMetric(sixteen/one, "16/1")
}

// BenchmarkWriteBesideImport registers a patient every 20 ms, on an idle service and
// while it imports 400,000 rows.
func BenchmarkWriteBesideImport(b *testing.B) {
	const rows, idleWrites = 400_000, 100
	for name, newOperator := range map[string]func(*testing.B) *harness.User{
		"postgres":     func(b *testing.B) *harness.User { return onPostgres(b) },
		"postgres+5ms": func(b *testing.B) *harness.User { return farPostgres(b, 5*time.Millisecond) },
	} {
		b.Run(name, func(b *testing.B) {
			r := startReplica(newOperator(b))
			cpfs := r.generate(b, api.KindCPF, rows+50_000)
			file, cpfs := patientSheet(cpfs[:rows]), cpfs[rows:]
			write := func() float64 {
				time.Sleep(20 * time.Millisecond)
				cpfs = cpfs[1:]
				return r.register(b, cpfs[0])
			}
			var idle, beside []float64
			for range idleWrites {
				idle = append(idle, write())
			}
			imported := make(chan error, 1)
			go func() {
				_, err := r.ImportPatients(b.Context(), strings.NewReader(file), api.ImportOptions{}, nil)
				imported <- err
			}()
			for len(imported) == 0 {
				beside = append(beside, write())
			}
			if err := <-imported; err != nil {
				b.Fatal(err)
			}
			slices.Sort(idle)
			slices.Sort(beside)
			b.ReportMetric(idle[len(idle)/2]*1e3, "idle-ms")
			b.ReportMetric(beside[len(beside)/2]*1e3, "beside-ms")
			b.ReportMetric(beside[len(beside)*99/100]*1e3, "beside-p99-ms")
			b.ReportMetric(beside[len(beside)/2]/idle[len(idle)/2], "beside/idle")
		})
	}
}
