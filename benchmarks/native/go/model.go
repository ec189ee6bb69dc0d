// Package native measures two libraries with the testing package.
package native

import "time"

//msgp:newtime

type Person struct {
	Age       int32
	Birthday  time.Time
	Name      string
	Documents []Document
}

type Document struct {
	ID             int32 `json:"Id" msg:"Id"`
	Name           string
	Content        string
	ExpirationDate time.Time
}

type ColorGroup struct {
	ID     int32    `json:"id" msg:"id"`
	Name   string   `json:"name" msg:"name"`
	Colors []string `json:"colors" msg:"colors"`
}
