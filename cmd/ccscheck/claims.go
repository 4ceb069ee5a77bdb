package main

import (
	"context"
	"iter"
	"sync"

	"ccscheck/verify"
)

// runClaims is [verify.Run] within the command's patience. After that, each claim gets the verdict that it has so far, if any.
func (a *app) runClaims(ctx context.Context, claims []verify.Claim, opts verify.Options) iter.Seq[verify.Result] {
	return func(yield func(verify.Result) bool) {
		var mutex sync.Mutex
		decided := map[int]verify.Result{}
		opts.Decided = func(claim int, r verify.Result) {
			mutex.Lock()
			defer mutex.Unlock()
			decided[claim] = r
		}
		soFar := func(claim int, stop error) verify.Result {
			mutex.Lock()
			defer mutex.Unlock()
			if r, ok := decided[claim]; ok {
				return r
			}
			return verify.Result{Title: claims[claim].Title, Expected: claims[claim].Expected, Stop: stop}
		}
		next, stop := iter.Pull(verify.Run(ctx, claims, opts))
		defer func() { _ = a.patience.do(ctx, func() error { stop(); return nil }) }() // it only frees memory
		for i := range claims {
			result, err := await(ctx, &a.patience, func() (verify.Result, error) {
				result, _ := next()
				return result, nil
			})
			if err != nil {
				result = soFar(i, err)
			}
			if !yield(result) {
				return
			}
		}
	}
}
