// Window runs a sliding window over a simulated network, and prints its log. It implements example:protocols/window
// with W = 2, and its tests hold it to that model. docs/conform.md describes them.
package main

import (
	"flag"
	"fmt"
	"log"
)

var (
	sound = config{window: 2, numbers: 4}
	// planted has the bug of the model's own constant Bug: one sequence number too few.
	planted = config{window: 2, numbers: 3}
)

func main() {
	bug := flag.Bool("bug", false, "use one sequence number too few")
	ticks := flag.Int("ticks", 10_000, "run the network for `N` ticks")
	seed := flag.Uint64("seed", 1, "start its random choices from the number `N`")
	flag.Parse()
	c := sound
	if *bug {
		c = planted
	}
	err := newLink(c, *seed).run(*ticks, func(label string) error {
		_, err := fmt.Println(label)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
