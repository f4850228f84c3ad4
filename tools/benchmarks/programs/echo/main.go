package main

import (
	"fmt"
	"net"
)

func echo(client net.Conn) {
	defer client.Close()
	bytes := make([]byte, 1024)
	for {
		count, err := client.Read(bytes)
		if err != nil {
			return
		}
		if _, err = client.Write(bytes[:count]); err != nil {
			return
		}
	}
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	for {
		client, err := listener.Accept()
		if err != nil {
			panic(err)
		}
		go echo(client)
	}
}
