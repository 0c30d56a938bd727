package e2e

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// commonNames is the hard case for a search: every word has tens of thousands of
// bearers in a million, and a whole name only a few.
func commonNames(n int) []string {
	first := strings.Fields(`Maria José Ana João Antônio Francisco Carlos Paulo Pedro Lucas Luiz Marcos Luis Gabriel Rafael Francisca Daniel
		Marcelo Bruno Eduardo Felipe Raimundo Rodrigo Antônia Adriana Juliana Márcia Fernanda Patrícia Aline Sandra Camila Amanda Bruna
		Jéssica Letícia Júlia Luciana Vanessa Mariana Tereza Thiago Mateus Helena Walter Kátia Sônia Rita Vera Igor`)
	middle := strings.Fields("Aparecida Cristina Henrique Augusto Lúcia Eduarda Alberto Beatriz Roberto Vitória A. C. L. R.")
	last := strings.Fields(`Silva Santos Oliveira Souza Rodrigues Ferreira Alves Pereira Lima Gomes Costa Ribeiro Martins Carvalho Almeida
		Lopes Soares Fernandes Vieira Barbosa Rocha Dias Nascimento Andrade Moreira Nunes Marques Machado Mendes Freitas Cardoso Ramos
		Gonçalves Santana Teixeira Sousa Araújo Pinto Correia Moura Batista Campos Barros Castro Melo Reis Borges Farias Miranda Duarte`)
	random, names := rand.New(rand.NewPCG(5, 6)), make([]string, n)
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	for i := range names {
		names[i] = pick(first)
		if random.IntN(5) < 2 {
			names[i] += " " + pick(middle)
		}
		names[i] += " " + pick(last) + " " + pick(last)
	}
	return names
}

// BenchmarkSimilar compares the first page of a similar search, on a listening
// service, among a million patients and among the first ten thousand of them.
func BenchmarkSimilar(b *testing.B) {
	names, cpfs := commonNames(1_000_000), startReplica(onSQLite(b)).generate(b, api.KindCPF, 1_000_000)
	for database, newOperator := range operators {
		b.Run(database, func(b *testing.B) {
			var replicas []replica
			for _, size := range []int{10_000, 1_000_000} {
				r, file := startReplica(newOperator(b)), []byte("Nome;CPF\n")
				for i := range size {
					file = append(file, names[i]+";"+cpfs[i]+"\n"...)
				}
				if _, err := r.ImportPatients(b.Context(), strings.NewReader(string(file)), api.ImportOptions{}, nil); err != nil {
					b.Fatal(err)
				}
				replicas = append(replicas, r)
			}
			for what, words := range map[string]int{"1-word": 1, "2-words": 2, "full-name": 4} {
				var seconds [2][]float64
				for _, name := range names[:101] {
					all := strings.Fields(strings.Replace(name, "z", "s", 1))
					in := api.ListPatientsInput{Name: strings.Join(all[:min(words, len(all))], " "), Similar: true, Paging: api.Paging{Limit: 50}}
					for i, r := range replicas {
						start := time.Now()
						if len(drain(b, r.ListPatients(b.Context(), in))) == 0 {
							b.Fatal("found nobody")
						}
						seconds[i] = append(seconds[i], time.Since(start).Seconds())
					}
				}
				slices.Sort(seconds[0])
				slices.Sort(seconds[1])
				b.ReportMetric(seconds[1][50]*1e3, what+"-ms")
				b.ReportMetric(seconds[1][50]/seconds[0][50], what+"-1M/10k")
			}
		})
	}
}
