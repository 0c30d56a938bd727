package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// BenchmarkImportScale imports 100,000 rows and a million through a listening
// service, and reports the ratio of their times and the service's peak memory.
func BenchmarkImportScale(b *testing.B) {
	for name, newOperator := range operators {
		b.Run(name, func(b *testing.B) {
			cpfs := startReplica(onSQLite(b)).generate(b, api.KindCPF, 1_000_000)
			run := func(rows int) (seconds, peakMB float64) {
				r, file := startReplica(newOperator(b)), patientSheet(cpfs[:rows])
				defer r.Signal(syscall.SIGTERM)
				start := time.Now()
				totals, err := r.ImportPatients(b.Context(), strings.NewReader(file), api.ImportOptions{}, nil)
				if err != nil || totals.Created != rows {
					b.Fatal(totals, err)
				}
				return time.Since(start).Seconds(), r.PeakMemory()
			}
			small, _ := run(100_000)
			large, peak := run(1_000_000)
			b.ReportMetric(small, "100k-s")
			b.ReportMetric(large, "1M-s")
			b.ReportMetric(large/small, "1M/100k")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

// BenchmarkReplicas has 16 clients look up and register patients, among 10,000,
// on one replica and on two. Clients, replicas and PostgreSQL share the machine.
func BenchmarkReplicas(b *testing.B) {
	const clients, known, requests = 16, 10_000, 4000
	for count := 1; count <= 2; count++ {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			operator := onPostgres(b)
			var replicas []replica
			for range count {
				replicas = append(replicas, startReplica(operator))
			}
			cpfs := replicas[0].generate(b, api.KindCPF, known+requests)
			if _, err := replicas[0].ImportPatients(b.Context(), strings.NewReader(patientSheet(cpfs[:known])), api.ImportOptions{}, nil); err != nil {
				b.Fatal(err)
			}
			load := func(what string, request func(r replica, i int) error) {
				latencies := make([]time.Duration, requests)
				var group sync.WaitGroup
				start := time.Now()
				for client := range clients {
					group.Go(func() {
						for i := client; i < requests; i += clients {
							sent := time.Now()
							if err := request(replicas[client%count], i); err != nil {
								b.Error(err)
								return
							}
							latencies[i] = time.Since(sent)
						}
					})
				}
				group.Wait()
				b.ReportMetric(requests/time.Since(start).Seconds(), what+"/s")
				slices.Sort(latencies)
				b.ReportMetric(latencies[requests*99/100].Seconds()*1e3, what+"-p99-ms")
			}
			load("lookup", func(r replica, i int) error {
				for _, err := range r.ListPatients(b.Context(), api.ListPatientsInput{CPF: cpfs[i]}) {
					return err
				}
				return fmt.Errorf("patient %d was not found", i)
			})
			load("register", func(r replica, i int) error {
				_, err := r.RegisterPatient(b.Context(), api.RegisterPatientInput{Name: "Ana Sintética", CPF: cpfs[known+i]})
				return err
			})
		})
	}
}

// BenchmarkPreviewMemory reports a listening service's peak memory for the preview
// of a million rows and of three million.
func BenchmarkPreviewMemory(b *testing.B) {
	cpfs := startReplica(onSQLite(b)).generate(b, api.KindCPF, 3_000_000)
	for _, millions := range []int{1, 3} {
		r, file := startReplica(onSQLite(b)), patientSheet(cpfs[:millions*1_000_000])
		start := time.Now()
		if totals, err := r.CheckImport(b.Context(), strings.NewReader(file), api.ImportOptions{}, nil); err != nil || totals.Created != millions*1_000_000 {
			b.Fatal(totals, err)
		}
		b.ReportMetric(time.Since(start).Seconds(), fmt.Sprint(millions, "M-s"))
		b.ReportMetric(r.PeakMemory(), fmt.Sprint(millions, "M-peak-MB"))
	}
}
