package linda_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"ccscheck/linda"
	"ccscheck/linda/spec"
)

func ExampleProgram_Run() {
	program := linda.Program{"worker": func(ctx context.Context, space linda.Space) error {
		if err := space.Out(ctx, linda.Str("turn"), linda.Int(4)); err != nil {
			return err
		}
		turn, err := space.In(ctx, linda.Str("turn"), linda.AnyInt)
		if err != nil {
			return err
		}
		return space.Out(ctx, linda.Str("turn"), linda.Int(turn[1].Int()+2))
	}}
	files := fstest.MapFS{"worker.spec": {Data: []byte(`spec Turns;
var N : int;
process worker = out('turn', int). in('turn', ?N). out('turn', N + 1). NIL
endspec`)}} // or os.DirFS("specs")

	ctx := context.Background()
	monitor, err := spec.Load(ctx, files, ".")
	if err != nil {
		log.Fatal(err)
	}
	result, err := program.Run(ctx, "worker", linda.Options{Monitor: monitor})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	// Output:
	// mismatch: worker#1 breaks view Turns (worker.spec:1:6) at line 6 of the history
	//   found     out('turn', 6)
	//   expected  out('turn', 5)  at worker.spec:3:52
	// 1 instance, 6 events, 1 tuple left: 1 mismatch
}
