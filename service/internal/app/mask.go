package app

import (
	"cmp"
	"context"
	"io"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking"
	"example.com/sigilo.git/service/internal/registry"
)

// A masker lends masking the registry's key and patients. The audit has each
// patient whom it finds before any output does.
type masker struct{ patients *registry.Registry }

func (m masker) with(owners *registry.OwnerFinder) masking.Masker {
	return masking.Masker{Pseudonyms: m.patients.Pseudonyms, Surrogates: m.patients.Surrogates, PatientID: owners.PatientID}
}

func (m masker) mask(ctx context.Context, dst io.Writer, src io.Reader, opts api.MaskOptions) (api.Report, error) {
	owners := m.patients.NewOwnerFinder()
	report, err := m.with(owners).Mask(ctx, writerFunc(func(p []byte) (int, error) {
		if err := owners.Record(ctx); err != nil {
			return 0, err
		}
		return dst.Write(p)
	}), src, opts)
	return report, cmp.Or(err, owners.Record(ctx))
}

func (m masker) maskNames(ctx context.Context, src io.Reader, opts api.NameOptions, emit func(api.MaskedName) error) (api.Report, error) {
	owners := m.patients.NewOwnerFinder()
	return m.with(owners).MaskNames(ctx, src, opts, func(name api.MaskedName) error {
		if err := owners.Record(ctx); err != nil {
			return err
		}
		return emit(name)
	})
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
