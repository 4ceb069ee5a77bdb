// Matrix multiplies two matrices. The master puts the rows of one, the columns of the other and the
// number of the next cell. Each worker takes that number, puts back its successor and computes the cell.
//
// With -bug a worker's sum starts one field too early, at the numbers of the row and the column.
package main

import (
	"context"
	"embed"
	"flag"
	"fmt"

	"ccscheck/linda"
	"ccscheck/linda/examples/internal/example"
)

//go:embed *.spec
var specs embed.FS

var bug = flag.Bool("bug", false, "add a term too many to each cell")

const size, workers = 2, 2 // the product has size × size cells

func main() {
	example.Main(linda.Program{"master": master, "worker": worker}, specs)
}

func master(ctx context.Context, space linda.Space) error {
	for _, t := range []linda.Tuple{
		vector("row", 0, 1, 2, 3), vector("row", 1, 4, 5, 6),
		vector("column", 0, 7, 9, 11), vector("column", 1, 8, 10, 12),
		{linda.Str("next"), linda.Int(0)},
	} {
		if err := space.Out(ctx, t...); err != nil {
			return err
		}
	}
	for range workers {
		if err := space.Eval(ctx, "worker"); err != nil {
			return err
		}
	}
	for i := range size {
		var row []int
		for j := range size {
			cell, err := space.In(ctx, linda.Str("cell"), linda.Int(i), linda.Int(j), linda.AnyInt)
			if err != nil {
				return err
			}
			row = append(row, cell[3].Int())
		}
		fmt.Println(row)
	}
	return nil
}

func vector(kind string, index, x, y, z int) linda.Tuple {
	return linda.Tuple{linda.Str(kind), linda.Int(index), linda.Int(x), linda.Int(y), linda.Int(z)}
}

func worker(ctx context.Context, space linda.Space) error {
	for {
		next, err := space.In(ctx, linda.Str("next"), linda.AnyInt)
		if err != nil {
			return err
		}
		n := next[1].Int()
		if err := space.Out(ctx, linda.Str("next"), linda.Int(n+1)); err != nil {
			return err
		}
		if n >= size*size {
			return nil
		}
		if err := compute(ctx, space, linda.Int(n/size), linda.Int(n%size)); err != nil {
			return err
		}
	}
}

func compute(ctx context.Context, space linda.Space, i, j linda.Field) error {
	row, err := space.Read(ctx, linda.Str("row"), i, linda.AnyInt, linda.AnyInt, linda.AnyInt)
	if err != nil {
		return err
	}
	column, err := space.Read(ctx, linda.Str("column"), j, linda.AnyInt, linda.AnyInt, linda.AnyInt)
	if err != nil {
		return err
	}
	first := 2
	if *bug {
		first = 1
	}
	sum := 0
	for k := first; k < len(row); k++ {
		sum += row[k].Int() * column[k].Int()
	}
	return space.Out(ctx, linda.Str("cell"), i, j, linda.Int(sum))
}
