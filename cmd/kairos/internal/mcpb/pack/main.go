// Command pack prints the .mcpb file, for `make dist`: pack VERSION ARM64-FOLDER AMD64-FOLDER
package main

import (
	"log"
	"os"

	"kairos/cmd/kairos/internal/mcpb"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: pack VERSION ARM64-FOLDER AMD64-FOLDER")
	}
	builds := []mcpb.Build{{Processor: "arm64", Folder: os.Args[2]}, {Processor: "amd64", Folder: os.Args[3]}}
	if err := mcpb.Pack(os.Stdout, os.Args[1], builds); err != nil {
		log.Fatal(err)
	}
}
