//go:build !unix || aix

package main

import "os"

const locking = false

func tryLock(*os.File) bool { return true }
