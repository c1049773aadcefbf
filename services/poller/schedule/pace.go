package schedule

import (
	"cmp"
	"math"
	"time"
)

const (
	// A page that changes once in 12 default periods is fetched once in each. Others go by the
	// square root of their rate, which gives the least mean delay for any number of requests.
	changesPerDefault = 1.0 / 12
	// priorChanges stands in for the changes of a page that has shown none.
	priorChanges = 0.02
	// What was seen fades over this many of the longest periods.
	paceMemory = 28
)

// Pace is what the fetches of one web page have shown of how often it changes.
type Pace struct {
	Fetched Stamp         `cbor:"1,keyasint,omitempty"`
	Period  time.Duration `cbor:"2,keyasint,omitempty"`
	Watched time.Duration `cbor:"3,keyasint,omitempty"` // This and Changes fade.
	Changes float64       `cbor:"4,keyasint,omitempty"`
	Still   time.Duration `cbor:"5,keyasint,omitempty"` // Since the last change.
}

// After returns the pace that a fetch leaves. A change at least halves the period, and nothing else shortens it.
func (p Pace) After(now time.Time, changed bool, terms Terms) Pace {
	if p.Fetched == 0 {
		return Pace{Fetched: StampOf(now)}
	}
	elapsed, period := max(now.Sub(p.Fetched.Time()), 0), p.learnt(terms)
	kept := math.Exp(-elapsed.Seconds() / terms.Max.Seconds() / paceMemory)
	p.Fetched, p.Still = StampOf(now), p.Still+elapsed
	p.Watched, p.Changes = time.Duration(float64(p.Watched)*kept)+elapsed, p.Changes*kept
	if changed {
		p.Changes, p.Still = p.Changes+1, 0
	}
	between := max(p.Watched.Seconds()/(p.Changes+priorChanges), p.Still.Seconds())
	fitting := time.Duration(min(math.Sqrt(between*terms.Default.Seconds()*changesPerDefault), terms.Max.Seconds()) * float64(time.Second))
	if p.Period = max(period, fitting); changed {
		p.Period = max(min(period/2, fitting), terms.Min)
	}
	return p
}

func (p Pace) learnt(terms Terms) time.Duration {
	return min(max(cmp.Or(p.Period, terms.Default), terms.Min), terms.Max)
}

// Wait returns how long after its last fetch the page is due.
func (p Pace) Wait(terms Terms) time.Duration { return cmp.Or(terms.Every, p.learnt(terms)) }

// Retry returns how long a page waits after failures in a row.
func Retry(failures int, terms Terms) time.Duration {
	return doubled(min(terms.Min, cmp.Or(terms.Every, terms.Min)), failures-1, terms.Max)
}
