package journal

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"sync/atomic"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
)

const receiptLife = 24 * time.Hour

// lastSweep is when this process last deleted the expired receipts, in seconds since 1970.
var lastSweep atomic.Int64

// A receipt recognises the repeat of a request. A nil receipt recognises none.
//
// Both of its hashes are keyed with the caller's idempotency key, which is not
// stored. If that key is random, as the SDK's are, the database gives no way to
// test a guess at what the request held.
type receipt struct{ digest, fingerprint []byte }

func newReceipt(who caller.Caller, request any) (*receipt, error) {
	if who.IdempotencyKey == "" || request == nil {
		return nil, nil
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	hash := func(text string) []byte {
		mac := hmac.New(sha256.New, []byte(who.IdempotencyKey))
		mac.Write([]byte(text))
		return mac.Sum(nil)
	}
	return &receipt{hash("caller " + who.Name), hash("request " + who.Operation + " " + string(body))}, nil
}

// claim takes the key, or reports that the request was answered before, and with
// what. A repeat that comes while the first is still running waits here.
func (r *receipt) claim(tx *database.Tx, reply any) (repeat bool, err error) {
	if r == nil {
		return false, nil
	}
	claimed, err := database.Value[int](tx, `INSERT INTO idempotency_keys (digest, fingerprint, reply, created_at)
		VALUES ($1, $2, '', $3) ON CONFLICT DO NOTHING RETURNING 1`, r.digest, r.fingerprint, time.Now().UnixNano())
	if claimed == 1 || err != nil {
		return false, err
	}
	type row struct{ fingerprint, reply []byte }
	rows, err := database.Select(tx, func(r *row) []any { return []any{&r.fingerprint, &r.reply} },
		"SELECT fingerprint, reply FROM idempotency_keys WHERE digest = $1", r.digest)
	if len(rows) == 0 {
		return false, cmp.Or(err, database.ErrRaced) // it has just expired
	}
	if !hmac.Equal(rows[0].fingerprint, r.fingerprint) {
		return false, api.Errorf(api.CodeInvalid, "this %s was used for another request; send a new one", api.HeaderIdempotencyKey)
	}
	return true, json.Unmarshal(rows[0].reply, reply)
}

func (r *receipt) save(tx *database.Tx, reply any) error {
	if r == nil {
		return nil
	}
	body, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	if err := tx.Exec("UPDATE idempotency_keys SET reply = $1 WHERE digest = $2", string(body), r.digest); err != nil {
		return err
	}
	// If every write swept, each would wait for the others to delete the same rows.
	now, last := time.Now(), lastSweep.Load()
	if now.Unix() < last+60 || !lastSweep.CompareAndSwap(last, now.Unix()) {
		return nil
	}
	return tx.Exec("DELETE FROM idempotency_keys WHERE created_at < $1", now.Add(-receiptLife).UnixNano())
}
