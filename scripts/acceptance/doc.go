// Package acceptance tests the built binary from outside, on real NATS and Badger.
package acceptance
