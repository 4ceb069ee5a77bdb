package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/models"
	"ccscheck/verify"
)

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// isStored reports whether an argument names a stored LTS.
func isStored(arg string) bool { return extension(arg) == ".aut" }

// withAgent adds the default agent after a file that is named alone, if it has one.
func withAgent(args []string) []string {
	if len(args) != 1 {
		return args
	}
	agent := ccs.DefaultAgent(fullName(args[0]))
	if agent == "" {
		return args
	}
	return []string{args[0], agent}
}

// fullName gives a file's name with the extension that an example's may leave out.
func fullName(name string) string {
	if example, err := models.Find(name); err == nil && strings.HasPrefix(name, models.Prefix) {
		return example.Name
	}
	return name
}

// loadModel reads a model. One of many need not have each constant that -D names.
func (a *app) loadModel(ctx context.Context, name string, oneOfMany bool) (*ccs.Model, error) {
	model, err := ccs.Load(ctx, name, ccs.Options{Constants: a.flags.constants, SpareConstants: oneOfMany})
	if err == nil {
		a.ShowWarnings(model.Warnings())
	}
	return model, err
}

func (a *app) readStored(ctx context.Context, name string) (*lts.LTS, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	return lts.ReadAut(ctx, f, a.flags.silent.options(name))
}

// subject reads an argument that is an .aut file or, given a model, a process expression.
func (a *app) subject(ctx context.Context, model *ccs.Model, arg string) (s verify.Subject, err error) {
	if isStored(arg) {
		s.Stored, err = a.readStored(ctx, arg)
	} else {
		s.Agent, err = model.Agent(ctx, arg)
	}
	return s, err
}
