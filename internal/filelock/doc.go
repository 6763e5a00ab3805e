// Package filelock locks a file for as long as this process keeps it open.
package filelock
