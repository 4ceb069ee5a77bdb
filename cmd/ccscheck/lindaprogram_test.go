package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"ccscheck/linda"
)

// lindaProgram is the scripts' Linda program. The process NAME runs the lines of the file NAME.do:
// a primitive with its fields, where ? is the formal integer; `exit N`; `hang`; or `byhand PROCESS`,
// which joins as a second program would. It prints each tuple that it gets.
func lindaProgram() {
	name := os.Getenv("LINDA_PROCESS")
	if err := (linda.Program{name: scripted(name)}).Join(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func scripted(name string) linda.Process {
	return func(ctx context.Context, space linda.Space) error {
		script, err := os.ReadFile(name + ".do")
		for line := range strings.Lines(string(script)) {
			if words := strings.Fields(line); err == nil && len(words) > 0 {
				err = obey(ctx, space, words[0], words[1:])
			}
		}
		return err
	}
}

func obey(ctx context.Context, space linda.Space, verb string, words []string) error {
	var fields linda.Tuple
	for _, word := range words {
		field := linda.Str(word)
		if n, err := strconv.Atoi(word); err == nil {
			field = linda.Int(n)
		} else if word == "?" {
			field = linda.AnyInt
		}
		fields = append(fields, field)
	}
	switch verb {
	case "out":
		return space.Out(ctx, fields...)
	case "eval":
		return space.Eval(ctx, words[0])
	case "in":
		got, err := space.In(ctx, fields...)
		if err == nil {
			fmt.Println("took", got)
		}
		return err
	case "byhand":
		client, err := linda.Dial(ctx, os.Getenv("LINDA_SPACE"), words[0])
		if err != nil {
			return err
		}
		return errors.Join(scripted(words[0])(ctx, client), client.Close())
	case "exit":
		os.Exit(fields[0].Int())
	case "hang":
		time.Sleep(time.Hour)
	}
	return fmt.Errorf("no verb %s", verb)
}
