package ident

import (
	"slices"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

func TestValidate(t *testing.T) {
	for _, c := range []struct {
		value    string
		as, kind api.Kind
		reason   api.Reason
	}{
		{"529.982.247-25", "", "cpf", ""},
		{" 529 982/247–25\r", "", "cpf", ""},
		{"\ufeff529.982.247\u201125", "", "cpf", ""},
		{"529\xa0982\xa0247\x9625", "", "cpf", ""},
		{"529.982.247-26", "", "cpf", "check_digits"},
		{"529.982.247-15", "", "cpf", "check_digits"},
		{"111.111.111-11", "", "cpf", "repeated_digits"},
		{"529.982.247-2x", "", "cpf", "characters"},
		{"123456797", "cpf", "cpf", "length"},
		{"700 0000 0000 0005", "", "cns", ""},
		{"100000000000007", "", "cns", ""},
		{"100000000060018", "", "cns", ""},
		{"100000000000015", "", "cns", "check_digits"},
		{"100000000000104", "", "cns", "check_digits"},
		{"300000000000018", "", "cns", "prefix"},
		{"7,0E+14", "", "cns", "digits_lost"},
		{"5.29982e10", "", "cpf", "digits_lost"},
		{"5.2998224725E+10", "", "cpf", "characters"},
		{"11.222.333/0001-81", "", "cnpj", ""},
		{"12.abc.345/01DE-35", "", "cnpj", ""},
		{"12.ABC.345/01DE-3A", "", "cnpj", "characters"},
		{"00.000.000/0000-00", "", "cnpj", "repeated_digits"},
		{"120.37567.08-3", "pis", "pis", ""},
		{"120.37567.08-3", "", "cpf", "check_digits"},
		{"52998224725", "cns", "cns", "length"},
		{"12345", "", "unknown", "length"},
		{"", "", "unknown", "length"},
		{"nenhum", "", "unknown", "characters"},
	} {
		want := api.Verdict{Kind: c.kind, Valid: c.reason == "", Reason: c.reason}
		if got := Validate(c.value, c.as); got != want {
			t.Errorf("Validate(%q, %q) = %+v, want %+v", c.value, c.as, got, want)
		}
	}
}

func TestReadCell(t *testing.T) {
	for _, c := range []struct {
		cell   string
		named  Kinds
		value  string
		kind   api.Kind
		reason api.Reason
	}{
		{"529.982.247-25", CPF, "52998224725", "cpf", ""},
		{"123456797", CPF, "00123456797", "cpf", ""},
		{"191", CPF, "00000000191", "cpf", ""},
		{"123456797.0", CPF, "00123456797", "cpf", ""},
		{"123456797,00", CPF, "00123456797", "cpf", ""},
		{"280462344.00", CPF, "28046234400", "cpf", ""},
		{"1.234.567-97", CPF, "00123456797", "cpf", ""},
		{`="00123456797"`, CPF, "00123456797", "cpf", ""},
		{"'00123456797", CPF, "00123456797", "cpf", ""},
		{"5.2998224725E10", CPF, "52998224725", "cpf", ""},
		{"1.234567970000000000e+08", CPF, "00123456797", "cpf", ""},
		{"2.80462344E10", CPF, "28046234400", "cpf", ""},
		{"5,29982E+10", CPF, "", "cpf", "digits_lost"},
		{"7,00000E+14", CPF | CNS, "", "cns", "digits_lost"},
		{"700123000000000", CNS, "", "cns", "digits_lost"},
		{"123456797", CPF | CNS, "00123456797", "cpf", ""},
		{"700000000000005", CPF | CNS, "700000000000005", "cns", ""},
		{"70000000000005", CPF | CNS, "70000000000005", "cns", "length"},
		{"191", CNPJ, "00000000000191", "cnpj", ""},
		{"12345678900.0", CPF, "12345678900", "cpf", "check_digits"},
		{"0", CPF, "0", "cpf", "length"},
		{"", CPF, "", "cpf", "length"},
		{"52998224725", Phone, "52998224725", "unknown", "length"},
	} {
		value, got := ReadCell([]byte("kept"), []byte(c.cell), c.named)
		if want := (api.Verdict{Kind: c.kind, Valid: c.reason == "", Reason: c.reason}); got != want || string(value) != "kept"+c.value {
			t.Errorf("ReadCell(%q) = %s, %+v; want %s, %+v", c.cell, value, got, c.value, want)
		}
	}
}

func FuzzValidate(f *testing.F) {
	for _, seed := range []string{"529.982.247-25", "12.abc.345/01DE-35", "7,0E+14", "123456797.0", `="191"`} {
		f.Add(seed, uint8(Checked))
	}
	f.Fuzz(func(t *testing.T, value string, named uint8) {
		if v := Validate(value, ""); v.Valid && Validate(Canonical(value), v.Kind) != v {
			t.Error("the canonical value is not valid")
		}
		if restored, v := ReadCell(nil, []byte(value), Kinds(named)); v.Valid && Validate(string(restored), v.Kind) != v {
			t.Error("the restored value is not valid")
		}
		if (Named(value)|Labelled([]byte(value)))&^all != 0 {
			t.Error("named for an unknown kind")
		}
	})
}

func TestNamed(t *testing.T) {
	for want, names := range map[Kinds][]string{
		CPF: {"cpf", "nu_cpf_cidadao", "cpfCidadao", "CPF DO PACIENTE", "C.P.F.", "NUMCPF", "CPFTitular", "cpf2", "\ufeffCPF ",
			"paciente.cpf", "Qual o seu CPF?", "CPF (se não tem, deixe em branco)", "Cadastro de Pessoa Física", "co_cpf",
			"cpf_origem", "CPF do emissor", "CPF com pontos"},
		CNS: {"nu_cns", "ID_CNS_SUS", "NUMSUS", "numeroCNS", "Cartão SUS", "CART\xc3O DO SUS", "Carta\u0303o SUS", "cartaosus",
			"Cartão Nacional de Saúde", "Nº SUS", "nr_sus", "SUS", "cartao_sus_mae", "CNS_PAC", "Cartão Nacional"},
		CPF | CNS:  {"CPF/CNS", "cpf_cns", "CNS ou CPF", "nuCpfCns"},
		CPF | CNPJ: {"CPF/CNPJ", "cpfcnpj"},
		PIS:        {"PIS/PASEP", "nu_nis"},
		Phone:      {"Telefone celular", "nu_fone"},
		Email:      {"E-mail", "ds_email"},
		0: {"", "Tem CPF?", "CPF?", "possui_cns", "hasCpf", "st_cpf", "tipo_cpf_cns", "cpf_valido", "data_emissao_cpf", "sem_cpf",
			"cadastros com CPF", "CNES", "nome", "prontuario", "Jesus", "suspeito", "leitos_sus", "Unidade de Saúde", "atividade física", "hotel",
			strings.Repeat("o CPF é pedido ", 20)},
	} {
		for _, name := range names {
			if got := Named(name); got != want {
				t.Errorf("Named(%q) = %v, want %v", name, got.List(), want.List())
			}
		}
	}
	if n := testing.AllocsPerRun(10, func() { Named("Cartão Nacional de Saúde") }); n > 0 {
		t.Errorf("Named allocates %v times", n)
	}
}

func TestKindOptions(t *testing.T) {
	for _, c := range []struct{ in, want []api.Kind }{
		{nil, []api.Kind{"cpf", "cns"}},
		{[]api.Kind{"email", "cpf", "cpf"}, []api.Kind{"cpf", "email"}},
		{[]api.Kind{"cpf", "all"}, []api.Kind{"cpf", "cns", "cnpj", "pis", "phone", "email"}},
		{[]api.Kind{"name", "all"}, []api.Kind{"cpf", "cns", "cnpj", "pis", "phone", "email", "name"}},
		{[]api.Kind{"personal"}, kindNames},
	} {
		if got, err := ParseKinds(c.in); err != nil || !slices.Equal(got.List(), c.want) {
			t.Errorf("ParseKinds(%v) = %v, %v; want %v", c.in, got.List(), err, c.want)
		}
	}
	const secret = "52998224725" // as when a value is typed in an option's place
	_, parseErr := ParseKinds([]api.Kind{secret})
	for _, err := range []error{parseErr, CheckKind(secret), CheckKind(api.KindPhone), CheckKind(api.KindAll)} {
		if api.CodeOf(err) != api.CodeInvalid || strings.Contains(err.Error(), secret) {
			t.Errorf("got %v, want a refusal that quotes nothing", err)
		}
	}
}
